#include "geometry/exact/bvh.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace pleat::exact {

Bvh::Bvh(std::span<const Vec3d> centres) {
  std::vector<int> items(centres.size());
  std::iota(items.begin(), items.end(), 0);
  nodes_.reserve(2 * items.size());
  if (!items.empty()) build(items, centres);
}

void Bvh::build(std::span<int> items, std::span<const Vec3d> centres) {
  const size_t self = nodes_.size();
  nodes_.emplace_back();
  if (items.size() == 1) {
    nodes_[self].item = items[0];
    return;
  }
  Bounds spread;
  for (const int item : items) spread.add(centres[item]);
  const int axis = spread.longestAxis();
  const int half = static_cast<int>(items.size() / 2);
  std::nth_element(items.begin(), items.begin() + half, items.end(), [&](int a, int b) {
    return std::pair(centres[a][axis], a) < std::pair(centres[b][axis], b);
  });
  build(items.first(half), centres);
  nodes_[self].second = static_cast<int>(nodes_.size());
  build(items.subspan(half), centres);
}

}  // namespace pleat::exact
