#include "realtime/broad_phase/bvh_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <tuple>

namespace pleat::realtime {
namespace {

struct Item {
  std::array<double, 3> key;
  Triangle element;
};

/// Axes along the first face's shortest side and its normal, so that a grid is cut along its rows however it
/// has been turned.
Transform ownFrame(const Particles& particles, const Part& part) {
  Transform frame;
  const Triangle& face = part.elements.front();
  std::array<Vec3d, 3> sides;
  for (int k = 0; k < 3; ++k) sides[k] = toVec3d(particles.rest[face[k]] - particles.rest[face[(k + 1) % 3]]);
  frame.translation = toVec3d(particles.rest[face[0]]);
  const Vec3d normal = cross(sides[0], sides[1]);
  if (norm(normal) == 0) return frame;
  const Vec3d shortest = std::ranges::min(sides, {}, [](const Vec3d& side) { return norm(side); });
  frame.axes[0] = shortest / norm(shortest);
  frame.axes[1] = normal / norm(normal);
  frame.axes[2] = cross(frame.axes[0], frame.axes[1]);
  return frame;
}

/// Cuts across the longest side, where a power of two of the items lies before the cut.
void split(std::span<Item> items) {
  if (items.size() < 2) return;
  std::array<double, 3> extent{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(items, {}, [&](const Item& item) { return item.key[axis]; });
    extent[axis] = high.key[axis] - low.key[axis];
  }
  const auto axis = std::ranges::max_element(extent) - extent.begin();
  const std::size_t before = std::bit_floor(items.size() - 1);
  // The order is total, so both halves hold the same items with any standard library.
  std::ranges::nth_element(
      items, items.begin() + static_cast<std::ptrdiff_t>(before), {}, [&](const Item& item) {
        return std::tie(item.key[axis], item.key[(axis + 1) % 3], item.key[(axis + 2) % 3], item.element);
      });
  split(items.first(before));
  split(items.subspan(before));
}

}  // namespace

void sortForTree(const Particles& particles, const Part& part, std::vector<Triangle>& elements) {
  if (elements.size() < 2) return;
  const Transform frame = ownFrame(particles, part);
  const double grain = part.meanEdge / 8;  // Keys are rounded, so that the elements of a row tie.
  std::vector<Item> items;
  for (const Triangle& element : elements) {
    Item& item = items.emplace_back(Item{{1e300, 1e300, 1e300}, element});
    for (const int i : element) {
      const Vec3d p = frame.applyInverse(toVec3d(particles.rest[i]));
      for (int axis = 0; axis < 3; ++axis)
        item.key[axis] = std::min(item.key[axis], std::round(p[axis] / grain));
    }
  }
  split(items);
  std::ranges::transform(items, elements.begin(), &Item::element);
}

int alignedStart(int used, int added) {
  int run = 4;
  while (run * 4 <= added) run *= 4;
  return (used + run - 1) / run * run;
}

}  // namespace pleat::realtime
