#include "geometry/transform.hpp"

#include "base/trig.hpp"

namespace pleat {

Transform Transform::fromDegrees(const Vec3d& rotation, const Vec3d& translation) {
  Transform result{.translation = translation};
  for (int about = 0; about < 3; ++about) {
    if (rotation[about] == 0) continue;
    const auto [s, c] = sinCosDegrees(rotation[about]);
    const int u = (about + 1) % 3;
    const int v = (about + 2) % 3;
    for (Vec3d& axis : result.axes) {
      const Vec3d before = axis;
      axis[u] = c * before[u] - s * before[v];
      axis[v] = s * before[u] + c * before[v];
    }
  }
  return result;
}

}  // namespace pleat
