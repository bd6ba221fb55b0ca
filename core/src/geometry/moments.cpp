#include "geometry/moments.hpp"

#include <numbers>

namespace pleat {
namespace {

/// Adds weight · v vᵀ.
void addSquare(Columns& matrix, const Vec3d& v, double weight) {
  for (int k = 0; k < 3; ++k) matrix[k] += v * v[k] * weight;
}

}  // namespace

Vec3d solve(const Columns& columns, const Vec3d& sum) {
  const auto& [a, b, c] = columns;
  return Vec3d{dot(cross(b, c), sum), dot(cross(c, a), sum), dot(cross(a, b), sum)} / dot(cross(a, b), c);
}

void Moments::add(const Vec3d& point, double more) {
  if (more == 0) return;
  amount += more;
  const double share = more / amount;
  addSquare(spread, point - centre, share);
  for (Vec3d& column : spread) column = column * (1 - share);
  centre += (point - centre) * share;
}

Columns Moments::inertia() const {
  const double trace = spread[0].x + spread[1].y + spread[2].z;
  Columns result;
  for (int k = 0; k < 3; ++k) {
    result[k] = spread[k] * -amount;
    result[k][k] += trace * amount;
  }
  return result;
}

// Each triangle spans a signed tetrahedron with one fixed point (Tonon 2004).
Moments solidMoments(const Mesh& mesh) {
  const Vec3d origin = mesh.positions[mesh.triangles[0][0]];
  Moments sum;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Vec3d a = mesh.positions[i] - origin, b = mesh.positions[j] - origin,
                c = mesh.positions[k] - origin;
    const double volume = dot(cross(a, b), c) / 6;
    sum.amount += volume;
    sum.centre += (a + b + c) * (volume / 4);
    for (const Vec3d& v : {a, b, c, a + b + c}) addSquare(sum.spread, v, volume / 20);
  }
  if (sum.amount == 0) return {};
  sum.centre = sum.centre / sum.amount;
  for (Vec3d& column : sum.spread) column = column / sum.amount;
  addSquare(sum.spread, sum.centre, -1);
  sum.centre += origin;
  return sum;
}

Moments ellipsoidMoments(const Vec3d& radii, const Transform& placement) {
  Moments moments{4 * std::numbers::pi / 3 * radii.x * radii.y * radii.z, placement.translation};
  for (int k = 0; k < 3; ++k) addSquare(moments.spread, placement.axes[k] * radii[k], 0.2);
  return moments;
}

Moments pointMoments(std::span<const Vec3d> points, std::span<const double> masses) {
  Moments moments;
  for (size_t i = 0; i < points.size(); ++i) moments.add(points[i], masses[i]);
  return moments;
}

}  // namespace pleat
