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

Mat3& LinearSystem::insert(int row, int column) {
  std::vector<Block>& blocks = rows[row];
  return blocks.insert(std::ranges::lower_bound(blocks, column, {}, &Block::column), {column, {}})->value;
}

}  // namespace pleat
