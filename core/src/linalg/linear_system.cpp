#include "linalg/linear_system.hpp"

#include <algorithm>

namespace pleat {

void LinearSystem::reset(int size) {
  rows.resize(size);
  for (std::vector<Block>& row : rows) {
    for (Block& block : row) block.value = {};
  }
  rightSide.assign(size, {});
}

void LinearSystem::dropZeros() {
  for (std::vector<Block>& row : rows)
    std::erase_if(row, [](const Block& block) { return block.value == Mat3{}; });
}

void LinearSystem::add(int row, int column, const Mat3& value) {
  std::vector<Block>& blocks = rows[row];
  const auto place = std::ranges::find_if(blocks, [&](const Block& block) { return block.column >= column; });
  if (place != blocks.end() && place->column == column) {
    place->value += value;
  } else {
    blocks.insert(place, {column, value});
  }
}

}  // namespace pleat
