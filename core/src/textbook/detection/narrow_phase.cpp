#include "textbook/detection/narrow_phase.hpp"

#include <algorithm>
#include <cmath>

namespace pleat {

FourPoints Query::at(double t) const {
  FourPoints p;
  for (int i = 0; i < 4; ++i) {
    p[i] = start[i] * (1 - t) + end[i] * t;
  }
  return p;
}

Query Query::relative() const {
  Query query = *this;
  for (int i = 0; i < 4; ++i) {
    query.start[i] -= start[0];
    query.end[i] -= end[0];
  }
  return query;
}

double Query::size() const {
  double size = 0;
  for (int i = 1; i < 4; ++i) {
    for (const Vec3d& p : {start[i] - start[0], end[i] - end[0]}) {
      size = std::max({size, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
    }
  }
  return size;
}

Impact impactAt(const Query& query, double time, const Vec3d& normal) {
  Closest nearest = closest(query.features, query.at(time));
  if (normal != Vec3d{}) nearest.normal = unitOrZero(normal);
  return impactAt(query, time, nearest);
}

Impact impactAt(const Query& query, double time, const Closest& nearest) {
  Impact impact{time, nearest.weights, nearest.normal};
  const Vec3d before = combine(impact.weights, query.start);
  const double side = dot(impact.normal, before);
  if (std::abs(side) < 1e-6 * norm(before)) {
    impact.normal = unitOrZero(before);  // They met border to border, within their common plane.
  } else if (side < 0) {
    impact.normal = -impact.normal;
  }
  return impact;
}

std::array<double, 4> coplanarity(const FourPoints& a, const FourPoints& b) {
  const auto volume = [](const FourPoints& u, const FourPoints& v, const FourPoints& w) {
    return dot(cross(u[1] - u[0], v[2] - v[0]), w[3] - w[0]);
  };
  return {volume(a, a, a), (volume(b, a, a) + volume(a, b, a) + volume(a, a, b)) / 3,
          (volume(a, b, b) + volume(b, a, b) + volume(b, b, a)) / 3, volume(b, b, b)};
}

}  // namespace pleat
