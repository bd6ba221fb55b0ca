#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "geometry/transform.hpp"

namespace pleat {

/// The rotation of the quaternion x, y, z, w, which need not be of unit length. None if it is zero or not
/// finite.
inline std::optional<Transform> fromQuaternion(const std::array<double, 4>& q) {
  const Vec3d u{q[0], q[1], q[2]};
  const double square = dot(u, u) + q[3] * q[3];
  if (!std::isnormal(square)) return std::nullopt;
  Transform transform;
  for (Vec3d& axis : transform.axes) axis += cross(u, cross(u, axis) + axis * q[3]) * (2 / square);
  return transform;
}

}  // namespace pleat
