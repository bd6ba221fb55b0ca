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

/// Shepperd's method: the row of the products 4 qᵢ qⱼ with the largest square is the best conditioned.
inline std::array<double, 4> quaternionOf(const Transform& turn) {
  const auto& [x, y, z] = turn.axes;
  const std::array<std::array<double, 4>, 4> products{
      {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
       {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
       {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
       {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  int best = 3;
  for (int i = 0; i < 3; ++i) {
    if (products[i][i] > products[best][best]) best = i;
  }
  std::array<double, 4> q = products[best];
  const double length = 2 * std::sqrt(q[best]);
  for (double& part : q) part /= length;
  return q;
}

}  // namespace pleat
