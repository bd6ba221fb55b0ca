// A uniform grid as a list of (cell, primitive) entries (Wang 2021, GAMES103 lecture 9). The methods differ
// in how they bring one cell's entries together.
//
// One huge triangle would fill a fine grid, so there are coarser grids above it, which the lecture does not
// have. A primitive lives in the finest one where it spans at most three cells a side, and visits the coarser
// ones in which something lives.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "textbook/detection/broad_phase.hpp"
#include "textbook/method.hpp"

namespace pleat {

struct Cell {
  int level = 0;
  std::array<int, 3> index{};

  friend bool operator==(const Cell&, const Cell&) = default;
};

struct CellEntry {
  Cell cell;
  int primitive = 0;
  bool visitor = false;
  /// Bit `axis` is set if this is the primitive's first cell along that axis.
  std::uint8_t first = 0b111;
};

Parameter cellSizeParameter();

/// With a `cellSize` of zero, cells are as wide as the median box.
std::vector<CellEntry> enterCells(std::span<const AlignedBox> boxes, double cellSize);

/// Calls `visit(a, b)` for the primitives that share a cell in `bucket`, which may mix several cells. A pair
/// that shares many cells is visited only in the first of them.
template <class Visit>
void visitCellmates(std::span<const CellEntry> bucket, const Visit& visit) {
  for (std::size_t i = 0; i < bucket.size(); ++i) {
    const CellEntry& resident = bucket[i];
    for (std::size_t j = 0; j < bucket.size() && !resident.visitor; ++j) {
      const CellEntry& other = bucket[j];
      if ((j > i || other.visitor) && (resident.first | other.first) == 0b111 &&
          resident.cell == other.cell) {
        visit(resident.primitive, other.primitive);
      }
    }
  }
}

/// Interleaves the bits of two or three coordinates, with the first in the lowest bit. Cells that are near
/// in space are then mostly near in order.
std::uint64_t mortonCode(std::span<const int> coordinates);

/// What the grid methods share: all but `gather`.
class GridPhase : public BroadPhase {
 public:
  explicit GridPhase(const Options& options) : cellSize_(options.number("cellSize")) {}

  std::vector<Pair> findPairs(const Sweep& sweep) final;
  std::vector<Region> regions(const Sweep& sweep) final;

  /// Reorders `entries` so that each cell lies within one bucket, and returns where each bucket ends.
  virtual std::vector<int> gather(std::vector<CellEntry>& entries) const = 0;

 private:
  double cellSize_;
};

}  // namespace pleat
