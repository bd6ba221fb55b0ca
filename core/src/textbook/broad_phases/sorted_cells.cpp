// A sorted list of cells (Wang 2021, GAMES103 lecture 9).
// Lists (cell, primitive) entries and sorts them by the Morton code of the cell. No empty cell takes memory
// and neighbours in space stay near in the list, but the sort is paid for at every query.
#include <algorithm>

#include "textbook/broad_phases/grid.hpp"

namespace pleat {
namespace {

class SortedCells final : public GridPhase {
 public:
  SortedCells(const Options& options, const CollisionMesh& /*mesh*/) : GridPhase(options) {}

  std::vector<int> gather(std::vector<CellEntry>& entries) const override {
    std::vector<std::pair<std::uint64_t, int>> keys;
    keys.reserve(entries.size());
    for (int i = 0; i < std::ssize(entries); ++i) {
      const Cell& cell = entries[i].cell;
      keys.emplace_back(static_cast<std::uint64_t>(cell.level) << 60U | mortonCode(cell.index), i);
    }
    std::ranges::sort(keys);

    std::vector<CellEntry> sorted(entries.size());
    std::vector<int> ends;
    for (int i = 0; i < std::ssize(keys); ++i) {
      sorted[i] = entries[keys[i].second];
      if (i + 1 == std::ssize(keys) || keys[i + 1].first != keys[i].first) {
        ends.push_back(i + 1);
      }
    }
    entries = std::move(sorted);
    return ends;
  }
};

}  // namespace

Method sortedCellsMethod() {
  return {.id = "sorted-cells",
          .source = "Wang 2021, GAMES103 lecture 9",
          .summary = "Primitives that share a grid cell, found by sorting in Morton order.",
          .role = BroadPhaseRole{construct<BroadPhase, SortedCells, CollisionMesh>},
          .parameters = {cellSizeParameter()},
          .claims = {Claim::Complete}};
}

}  // namespace pleat
