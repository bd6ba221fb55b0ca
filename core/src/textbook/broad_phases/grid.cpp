#include "textbook/broad_phases/grid.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace pleat {
namespace {

double medianWidth(std::span<const AlignedBox> boxes) {
  std::vector<double> widths(boxes.size());
  std::ranges::transform(boxes, widths.begin(), &AlignedBox::widest);
  const auto middle = widths.begin() + std::ssize(widths) / 2;
  std::ranges::nth_element(widths, middle);
  return *middle;
}

/// Each level's cells are four times as wide as the last one's.
double cellWidth(double finest, int level) { return std::ldexp(finest, 2 * level); }

int cellIndex(double coordinate, double width) {
  constexpr double kFarthest = 1e9;  // Beyond it cells merge, which costs time and loses nothing.
  return static_cast<int>(std::clamp(std::floor(coordinate / width), -kFarthest, kFarthest));
}

void enter(const AlignedBox& box, double width, CellEntry entry, std::vector<CellEntry>& entries) {
  std::array<int, 3> low{};
  std::array<int, 3> high{};
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = cellIndex(box.intervals[axis].low, width);
    high[axis] = cellIndex(box.intervals[axis].high, width);
  }
  for (int z = low[2]; z <= high[2]; ++z) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int x = low[0]; x <= high[0]; ++x) {
        entry.cell.index = {x, y, z};
        entry.first = (x == low[0] ? 1 : 0) + (y == low[1] ? 2 : 0) + (z == low[2] ? 4 : 0);
        entries.push_back(entry);
      }
    }
  }
}

}  // namespace

Parameter cellSizeParameter() {
  return {"cellSize", 0.0, "The width of the finest cells; 0 takes the median primitive's.", "m", 0, 1e6};
}

std::vector<CellEntry> enterCells(std::span<const AlignedBox> boxes, double cellSize) {
  if (boxes.empty()) {
    return {};
  }
  const double finest = cellSize > 0 ? cellSize : medianWidth(boxes);
  std::vector<int> homes(boxes.size());
  std::set<int> levels;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    while (boxes[i].widest() > 2 * cellWidth(finest, homes[i])) {
      ++homes[i];
    }
    levels.insert(homes[i]);
  }

  std::vector<CellEntry> entries;
  for (int i = 0; i < std::ssize(boxes); ++i) {
    for (const int level : levels) {
      if (level >= homes[i]) {
        enter(boxes[i], cellWidth(finest, level), {{level}, i, level > homes[i]}, entries);
      }
    }
  }
  return entries;
}

std::uint64_t mortonCode(std::span<const int> coordinates) {
  constexpr std::size_t kBits = 20;  // Farther cells share codes, and are told apart by their indices.
  std::uint64_t code = 0;
  for (std::size_t bit = 0; bit < kBits; ++bit) {
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
      code |= ((static_cast<std::uint64_t>(coordinates[axis]) >> bit) & 1U)
              << (bit * coordinates.size() + axis);
    }
  }
  return code;
}

std::vector<Pair> GridPhase::findPairs(const Sweep& sweep) {
  const std::vector<AlignedBox> boxes = sweep.boundAll();
  std::vector<CellEntry> entries = enterCells(boxes, cellSize_);
  counts.stored = std::ssize(entries);
  counts.updates += counts.stored;

  std::vector<Pair> pairs;
  int begin = 0;
  for (const int end : gather(entries)) {
    visitCellmates(std::span(entries).subspan(begin, end - begin), [&](int a, int b) {
      if (sweep.mesh.mayCollide(a, b)) {
        ++counts.tests;
        if (boxes[a].overlaps(boxes[b])) {
          pairs.emplace_back(a, b);
        }
      }
    });
    begin = end;
  }
  return pairs;
}

std::vector<Region> GridPhase::regions(const Sweep& sweep) {
  const std::vector<AlignedBox> boxes = sweep.boundAll();
  if (boxes.empty()) return {};
  const double finest = cellSize_ > 0 ? cellSize_ : medianWidth(boxes);
  std::set<std::pair<int, std::array<int, 3>>> occupied;
  for (const CellEntry& entry : enterCells(boxes, finest)) {
    if (!entry.visitor) occupied.emplace(entry.cell.level, entry.cell.index);
  }
  std::vector<Region> cells;
  for (const auto& [level, index] : occupied) {
    Region& cell = cells.emplace_back(Region{.level = level});
    const double width = cellWidth(finest, level);
    for (int axis = 0; axis < 3; ++axis) {
      cell.bounds.intervals[axis] = {index[axis] * width, (index[axis] + 1) * width};
    }
  }
  return cells;
}

}  // namespace pleat
