#include "textbook/dynamics/air.hpp"

#include <cmath>

#include "geometry/closest.hpp"
#include "model/conditions.hpp"

namespace pleat {

AirLoad airLoad(const Triangle& face, const Vec3d& airVelocity, const Vectors& x, const Vectors& v) {
  const auto [a, b, c] = face;
  const Vec3d twiceArea = cross(x[b] - x[a], x[c] - x[a]);
  const Vec3d normal = unitOrZero(twiceArea);
  const double u = dot(airVelocity - (v[a] + v[b] + v[c]) / 3, normal);
  const double perSpeed =
      0.5 * Wind::kAirDensity * Wind::kDragCoefficient * (norm(twiceArea) / 2) * std::abs(u) / 3;
  return {normal * (perSpeed * u), Mat3::outer(normal, normal) * (-2 * perSpeed / 3)};
}

}  // namespace pleat
