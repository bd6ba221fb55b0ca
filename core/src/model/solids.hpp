// The crossing test's view of the obstacles that have a formula. Points are in the obstacle's own space.
#pragma once

#include "model/model.hpp"

namespace pleat::exact {

/// Never more than the distance from `point` to the solid.
double leastDistance(const Obstacle& solid, const Vec3d& point);

/// Whether any part of the triangle is inside the solid by more than a nanometre, which allows for rounding.
bool reachesInto(const Obstacle& solid, const Vec3d& a, const Vec3d& b, const Vec3d& c);

}  // namespace pleat::exact
