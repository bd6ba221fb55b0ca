#pragma once

#include <array>

#include "base/vec3.hpp"

namespace pleat {

/// A rotation followed by a translation.
struct Transform {
  std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // Where x, y and z go.
  Vec3d translation;

  /// Turns about the fixed x, then y, then z axis, and then moves by `translation`.
  static Transform fromDegrees(const Vec3d& rotation, const Vec3d& translation = {});

  [[nodiscard]] Vec3d turn(const Vec3d& v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  [[nodiscard]] Vec3d turnBack(const Vec3d& v) const {
    return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)};
  }
  [[nodiscard]] Vec3d apply(const Vec3d& p) const { return turn(p) + translation; }
  [[nodiscard]] Vec3d applyInverse(const Vec3d& p) const { return turnBack(p - translation); }

  /// `first`, then `second`.
  friend Transform operator*(const Transform& second, const Transform& first) {
    return {{second.turn(first.axes[0]), second.turn(first.axes[1]), second.turn(first.axes[2])},
            second.apply(first.translation)};
  }
};

}  // namespace pleat
