#include "textbook/untanglers/tangles.hpp"

#include <algorithm>
#include <random>

#include "base/trace.hpp"

namespace pleat {
namespace {

/// In regular meshes, edges pass exactly through edges, and a contour falls apart. So contours are traced on
/// a copy that is shaken by far less than any thickness, and in the same way each time.
Vectors shaken(Vectors x) {
  constexpr double kShake = 1e-8;  // m
  std::minstd_rand random;
  for (Vec3d& p : x) {
    for (int axis = 0; axis < 3; ++axis) p[axis] += kShake * (static_cast<double>(random()) * 0x1p-30 - 1);
  }
  return x;
}

std::vector<Curve> curvesOf(const Contours& contours) {
  const auto& points = contours.points;
  std::vector<std::vector<int>> neighbours(points.size());
  for (const auto& [a, b] : contours.segments) {
    if (a == b) continue;
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  std::vector<Curve> curves;
  std::vector<int> sides(points.size(), -1);
  for (int start = 0; start < std::ssize(points); ++start) {
    if (sides[start] >= 0) continue;
    Curve& curve = curves.emplace_back();
    sides[start] = 0;
    for (std::vector<int> open{start}; !open.empty();) {
      const int i = open.back();
      open.pop_back();
      curve.points.push_back({points[i], sides[i]});
      curve.closed = curve.closed && neighbours[i].size() == 2;
      for (const int j : neighbours[i]) {
        if (sides[j] >= 0) continue;
        // Both lie in one pair of triangles. If they pierce the same one, their edges are in the other.
        sides[j] = points[j].face == points[i].face ? sides[i] : 1 - sides[i];
        open.push_back(j);
      }
    }
  }
  return curves;
}

/// Shifts that share vertices would add up, so each moves only as far as the others have left it to.
bool carryOut(std::span<const Shift> shifts, const Mobility& mobility, Vectors& x) {
  constexpr double kMinLever = 0.01;
  const Vectors before = x;
  for (const auto& [count, vertices, weights, move] : shifts) {
    const Vec3d direction = unitOrZero(move);
    double left = norm(move);
    PerParticle<Vec3d> pushes{};
    for (int k = 0; k < count; ++k) {
      left -= weights[k] * dot(direction, x[vertices[k]] - before[vertices[k]]);
      pushes[k] = direction * weights[k];
    }
    const auto [inverseMass, lever] = mobility.effectiveMass(std::span(vertices).first(count), pushes);
    if (left <= 0 || lever < kMinLever) continue;
    for (Vec3d& push : pushes) push = push * (std::min(left, norm(move)) / inverseMass);
    mobility.apply(std::span(vertices).first(count), pushes, x);
  }
  return x != before;
}

double thicknessOf(const Curve& curve, const CollisionMesh& mesh) {
  const Curve::Point& point = curve.points[0];
  return mesh.radii[point.edge[0]] + mesh.radii[mesh.primitives[point.face].vertices[0]];
}

}  // namespace

std::vector<Parameter> ContourUntangler::parametersWith(std::vector<Parameter> others) {
  others.insert(others.begin(),
                {{"stride", 0.5, "The longest move of an iteration, in thicknesses.", "", 1e-3, 1e3},
                 countParameter("maxIterations", 50, 0, 100000, "In one step.")});
  return others;
}

// Both papers turn their moves into forces or constraints of the simulation. Here they move the vertices, and
// give them no velocity, so that untangling adds no kinetic energy and suits every response.
Correction ContourUntangler::untangle(const Mobility& mobility, Detector& detector, Vectors& x) {
  const CollisionMesh& mesh = detector.mesh();
  Correction result;
  for (;; ++result.iterations) {
    const Vectors seen = shaken(x);
    const Contours contours =
        traceContours(mesh, detector.intersections(seen, Intersection::Kind::EdgeTriangle), seen);
    result.contacts = static_cast<int>(contours.points.size());
    result.residual = contours.length();
    result.resolved = contours.points.empty();
    std::vector<Shift> shifts;
    for (const Curve& curve : curvesOf(contours)) {
      const std::string_view why = plan(curve, mesh, seen, stride_ * thicknessOf(curve, mesh), shifts);
      if (!why.empty()) result.warning = why;
    }
    trace::number("contour length", result.residual);
    trace::iteration("untangle", x, result.residual);
    if (result.iterations == maxIterations_ || !carryOut(shifts, mobility, x)) break;
  }
  if (result.resolved) {
    result.warning = {};
  } else if (result.warning.empty()) {
    result.warning = "solver.untangle: it left intersections at the end of a step";
  }
  return result;
}

}  // namespace pleat
