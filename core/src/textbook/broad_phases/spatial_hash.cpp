// Spatial hashing (Teschner et al. 2003; Wang 2021, GAMES103 lecture 9; Zachmann).
// Enters each swept box into the cells that it covers, and finds a cell by hashing its index, so space has no
// bounds. Cells much larger than the primitives bring back the quadratic cost of brute force.
#include <numeric>

#include "textbook/broad_phases/grid.hpp"

namespace pleat {
namespace {

std::size_t hashOf(const Cell& cell) {
  const auto times = [](int index, std::uint32_t prime) { return static_cast<std::uint32_t>(index) * prime; };
  return times(cell.index[0], 73856093) ^ times(cell.index[1], 19349663) ^ times(cell.index[2], 83492791) ^
         times(cell.level, 67867979);
}

class SpatialHash final : public GridPhase {
 public:
  SpatialHash(const Options& options, const CollisionMesh& /*mesh*/) : GridPhase(options) {}

  // The table is one array. Counting the entries of each bucket first tells where each begins.
  std::vector<int> gather(std::vector<CellEntry>& entries) const override {
    std::vector<int> next(entries.size() | 1U);
    for (const CellEntry& entry : entries) {
      ++next[hashOf(entry.cell) % next.size()];
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    std::vector<CellEntry> table(entries.size());
    for (const CellEntry& entry : entries) {
      table[next[hashOf(entry.cell) % next.size()]++] = entry;
    }
    entries = std::move(table);
    return next;
  }
};

}  // namespace

Method spatialHashMethod() {
  return {.id = "spatial-hash",
          .source = "Teschner et al. 2003; Wang 2021, GAMES103 lecture 9",
          .summary = "Primitives that share a grid cell, found through a hash table.",
          .role = BroadPhaseRole{construct<BroadPhase, SpatialHash, CollisionMesh>},
          .parameters = {cellSizeParameter()},
          .claims = {Claim::Complete}};
}

}  // namespace pleat
