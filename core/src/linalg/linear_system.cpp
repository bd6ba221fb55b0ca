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
  if (!keeps(row, column)) return;
  std::vector<Block>& blocks = rows[row];
  // From the end, where a lower half has its diagonal, which is asked for most.
  const auto before = std::find_if(blocks.rbegin(), blocks.rend(),
                                   [&](const Block& block) { return block.column <= column; });
  if (before != blocks.rend() && before->column == column) {
    before->value += value;
  } else {
    blocks.insert(before.base(), {column, value});
  }
}

}  // namespace pleat
