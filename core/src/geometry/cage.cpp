#include "geometry/cage.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/exact/surface.hpp"
#include "geometry/shapes.hpp"

namespace pleat {
namespace {

using Weights = std::array<double, 4>;

constexpr double kMinFill = 1e-9;

Bounds boundsOf(const Corners& corners, const std::vector<Vec3d>& nodes) {
  Bounds box;
  for (const int node : corners) box.add(nodes[node]);
  return box;
}

/// Cuts a polygon, in barycentric coordinates, down to its part inside the tetrahedron.
void clip(std::vector<Weights>& polygon, std::vector<Weights>& scratch) {
  for (int k = 0; k < 4; ++k) {
    scratch.clear();
    for (size_t i = 0; i < polygon.size(); ++i) {
      const Weights& from = polygon[i];
      const Weights& to = polygon[(i + 1) % polygon.size()];
      if (from[k] >= 0) scratch.push_back(from);
      if ((from[k] >= 0) == (to[k] >= 0)) continue;
      Weights& cut = scratch.emplace_back();
      for (int j = 0; j < 4; ++j) cut[j] = from[j] + (to[j] - from[j]) * (from[k] / (from[k] - to[k]));
    }
    polygon.swap(scratch);
  }
}

/// The fraction of the tetrahedron that a polygon hides from corner 0; negative if it faces that corner.
double shadow(const std::vector<Weights>& polygon) {
  double sum = 0;
  for (size_t i = 2; i < polygon.size(); ++i) {
    const Weights &a = polygon[0], &b = polygon[i - 1], &c = polygon[i];
    const double cone = dot(cross(Vec3d{a[1], a[2], a[3]}, {b[1], b[2], b[3]}), {c[1], c[2], c[3]});
    // Drawn out to the far face, each edge of the cone grows by 1 / (1 − w₀).
    if (cone != 0) sum += cone / ((1 - a[0]) * (1 - b[0]) * (1 - c[0])) - cone;
  }
  return sum;
}

/// All is on the same side as corner 0, except what the surface hides from it. Sampling would miss thin
/// parts.
double fillOf(const Corners& corners, const std::vector<Vec3d>& nodes, const exact::Surface& surface,
              int windingAtCorner) {
  double fill = windingAtCorner;
  std::vector<Weights> polygon, scratch;
  surface.forElements([box = boundsOf(corners, nodes)](const Bounds& other) { return box.overlaps(other); },
                      [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
                        polygon = {barycentric(a, corners, nodes), barycentric(b, corners, nodes),
                                   barycentric(c, corners, nodes)};
                        clip(polygon, scratch);
                        fill -= shadow(polygon);
                      });
  return std::min(std::abs(fill), 1.0);
}

/// Each vertex goes to the tetrahedron in which it lies deepest. An empty one is the last resort, since it
/// may hang from the others by a corner and spin.
std::vector<Cage::Place> placeVertices(const Mesh& surface, const TetMesh& lattice,
                                       const std::vector<double>& fills) {
  constexpr double kHandicap = 0.01;
  std::vector<Vec3d> centres;
  for (const Corners& corners : lattice.tetrahedra)
    centres.push_back(boundsOf(corners, lattice.nodes).centre());
  exact::Bvh tree(centres);
  tree.refit([&](int t) {
    Bounds box = boundsOf(lattice.tetrahedra[t], lattice.nodes);
    const Vec3d margin = box.size() * kHandicap;
    box.add(box.low - margin);
    box.add(box.high + margin);
    return box;
  });

  std::vector<bool> used(surface.positions.size());
  for (const auto& [a, b, c] : surface.triangles) used[a] = used[b] = used[c] = true;
  std::vector<Cage::Place> places;
  for (int vertex = 0; vertex < std::ssize(used); ++vertex) {
    if (!used[vertex]) continue;
    const Vec3d& point = surface.positions[vertex];
    Cage::Place best;
    double deepest = -Bounds::kFar;
    tree.forItems([&](const Bounds& box) { return box.contains(point); },
                  [&](int t) {
                    const Weights weights = barycentric(point, lattice.tetrahedra[t], lattice.nodes);
                    const double depth = std::ranges::min(weights) - (fills[t] < kMinFill ? kHandicap : 0);
                    if (depth <= deepest) return;
                    deepest = depth;
                    best = {vertex, t, weights};
                  });
    places.push_back(best);
  }
  return places;
}

}  // namespace

Vec3d cageCells(const Mesh& surface, double cell) {
  // Half a cell is spare on each side, where the lattice's tetrahedra are of a worse shape.
  const Vec3d size = boundsOfFaces(surface).size() / cell;
  const auto count = [](double cells) { return std::ceil(cells + 1 - 1e-6); };
  return {count(size.x), count(size.y), count(size.z)};
}

Cage buildCage(const Mesh& surface, double cell) {
  const Vec3d cells = cageCells(surface, cell);
  TetMesh lattice = boxTetrahedra(
      cells * cell, {static_cast<int>(cells.x), static_cast<int>(cells.y), static_cast<int>(cells.z)});
  // The odd shift keeps nodes off the flat faces of regular meshes, where they would be neither in nor out.
  const Vec3d centre =
      boundsOfFaces(surface).centre() + Vec3d{1.41421356, 3.14159265, 2.23606797} * (1e-6 * cell);
  for (Vec3d& node : lattice.nodes) node += centre;

  const exact::Surface solid(surface.positions, surface.triangles);
  std::vector<int> windings;
  for (const Vec3d& node : lattice.nodes) windings.push_back(solid.windingNumber(node));

  std::vector<double> fills;
  for (const Corners& corners : lattice.tetrahedra)
    fills.push_back(fillOf(corners, lattice.nodes, solid, windings[corners[0]]));

  Cage cage{{lattice.nodes, {}}, {}, placeVertices(surface, lattice, fills)};
  std::vector<bool> holdsVertex(lattice.tetrahedra.size());
  for (const Cage::Place& place : cage.places) holdsVertex[place.tetrahedron] = true;
  std::vector<int> renumbered;
  for (size_t t = 0; t < lattice.tetrahedra.size(); ++t) {
    renumbered.push_back(static_cast<int>(cage.fills.size()));
    if (fills[t] < kMinFill && !holdsVertex[t]) continue;
    cage.mesh.tetrahedra.push_back(lattice.tetrahedra[t]);
    cage.fills.push_back(fills[t]);
  }
  for (Cage::Place& place : cage.places) place.tetrahedron = renumbered[place.tetrahedron];
  cage.mesh = withBoundaryFirst(cage.mesh);
  return cage;
}

}  // namespace pleat
