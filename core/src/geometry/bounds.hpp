#pragma once

#include <algorithm>
#include <limits>

#include "base/vec3.hpp"

namespace pleat {

/// An axis-aligned box, its faces included. It starts empty.
struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3d low{kFar, kFar, kFar};
  Vec3d high{-kFar, -kFar, -kFar};

  void add(const Bounds& b) {
    low = {std::min(low.x, b.low.x), std::min(low.y, b.low.y), std::min(low.z, b.low.z)};
    high = {std::max(high.x, b.high.x), std::max(high.y, b.high.y), std::max(high.z, b.high.z)};
  }
  void add(const Vec3d& point) { add(Bounds{point, point}); }

  [[nodiscard]] bool overlaps(const Bounds& b) const {
    return low.x <= b.high.x && b.low.x <= high.x && low.z <= b.high.z && b.low.z <= high.z &&
           low.y <= b.high.y && b.low.y <= high.y;
  }
  [[nodiscard]] bool contains(const Vec3d& point) const { return overlaps({point, point}); }

  [[nodiscard]] Vec3d centre() const { return (low + high) / 2; }
  [[nodiscard]] Vec3d size() const { return high - low; }
  [[nodiscard]] int longestAxis() const {
    const Vec3d s = size();
    return s.x >= s.y && s.x >= s.z ? 0 : s.y >= s.z ? 1 : 2;
  }
  [[nodiscard]] double longestSide() const { return size()[longestAxis()]; }
};

inline Bounds padded(const Bounds& bounds, double margin) {
  return {bounds.low - Vec3d{margin, margin, margin}, bounds.high + Vec3d{margin, margin, margin}};
}

}  // namespace pleat
