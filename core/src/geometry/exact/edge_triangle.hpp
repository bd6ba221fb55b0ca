#pragma once

#include "base/vec3.hpp"

namespace pleat::exact {

enum class Meeting {
  Apart,
  Touching,  // They share a point, and an end of the edge lies in the triangle's plane.
  Crossing,  // The ends lie on opposite sides, and the edge passes through the triangle or its border.
};

/// How the edge pq meets the triangle abc, with no rounding error. A triangle without area meets nothing.
Meeting meet(const Vec3d& p, const Vec3d& q, const Vec3d& a, const Vec3d& b, const Vec3d& c);

}  // namespace pleat::exact
