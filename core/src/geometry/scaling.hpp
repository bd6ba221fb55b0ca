// A scale with a factor for each axis, as scenes give to bodies and obstacles.
#pragma once

#include "base/vec3.hpp"

namespace pleat {

constexpr Vec3d scaledBy(const Vec3d& p, const Vec3d& scale) {
  return {p.x * scale.x, p.y * scale.y, p.z * scale.z};
}

/// Whether it turns a closed surface inside out.
constexpr bool mirrors(const Vec3d& scale) { return scale.x * scale.y * scale.z < 0; }

}  // namespace pleat
