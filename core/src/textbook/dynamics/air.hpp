// Air that presses on a triangle along its normal.
#pragma once

#include "geometry/mesh.hpp"
#include "linalg/mat3.hpp"

namespace pleat {

/// What each of a triangle's corners feels.
struct AirLoad {
  Vec3d force;
  Mat3 byVelocity;  // Of any one corner.
};

/// A face that meets the air at the normal speed u feels ½ ρ C A u |u|. One edge-on to it feels nothing.
AirLoad airLoad(const Triangle& face, const Vec3d& airVelocity, const Vectors& x, const Vectors& v);

}  // namespace pleat
