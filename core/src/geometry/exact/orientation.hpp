// Signs of determinants, with no rounding error (after Shewchuk 1997).
#pragma once

#include <cmath>

#include "base/vec3.hpp"

namespace pleat::exact {

/// 1 if `p` is in front of the triangle abc (which runs anticlockwise seen from there), -1 if behind, and 0
/// if in its plane. Exact unless a product of three coordinates overflows or underflows.
int orientation(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& p);

/// Relative to the sum of a determinant's terms. Shewchuk's bound is just over 7 * 2^-53.
constexpr double kWorstRounding = 8e-16;

/// `orientation` where plain doubles settle it, and 0 where they do not.
inline int clearOrientation(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& p) {
  const Vec3d u = b - a;
  const Vec3d v = c - a;
  const Vec3d w = p - a;
  const double volume = dot(cross(u, v), w);
  const double doubt = kWorstRounding * ((std::abs(u.y * v.z) + std::abs(u.z * v.y)) * std::abs(w.x) +
                                         (std::abs(u.z * v.x) + std::abs(u.x * v.z)) * std::abs(w.y) +
                                         (std::abs(u.x * v.y) + std::abs(u.y * v.x)) * std::abs(w.z));
  return volume > doubt ? 1 : volume < -doubt ? -1 : 0;
}

}  // namespace pleat::exact
