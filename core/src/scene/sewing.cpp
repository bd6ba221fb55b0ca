#include "scene/sewing.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "base/disjoint_sets.hpp"
#include "geometry/bounds.hpp"
#include "geometry/closest.hpp"
#include "model/crossings.hpp"
#include "realtime/solver.hpp"
#include "scene/fitting_room.hpp"

namespace pleat {
namespace {

constexpr int kMaxFrames = 120;     // Joins close at 1 m/s, so this is enough for panels 2 m apart.
constexpr int kSettlingFrames = 4;  // After the seams have closed.
constexpr int kMaxShifts = 20;      // Of a panel, each by a hundredth of the pattern's size.

Mesh panelOf(const PatternPieces& pieces, size_t panel) {
  const int first = pieces.firstVertices[panel];
  const int end = pieces.firstVertices[panel + 1];
  Mesh mesh{{pieces.mesh.positions.begin() + first, pieces.mesh.positions.begin() + end}, {}};
  for (const auto [a, b, c] : pieces.mesh.triangles) {
    if (a >= first && a < end) mesh.triangles.push_back({a - first, b - first, c - first});
  }
  return mesh;
}

/// A pattern is placed for one body, and may cut through a stouter one, or through a garment under it. Such a
/// panel starts further out, if it is clear there.
std::vector<Vec3d> clearStart(const PatternPieces& pieces, Model room) {
  for (size_t panel = 0; panel + 1 < pieces.firstVertices.size(); ++panel)
    addFittedCloth(panelOf(pieces, panel), {}, false, room);
  Bounds bounds;
  for (const Vec3d& p : room.positions) bounds.add(p);
  CrossingTest test(room);
  State state{.positions = room.positions, .obstaclePoses = std::vector<Pose>(room.obstacles.size())};
  const int panels = static_cast<int>(room.bodies.size());
  for (int panel = 0; panel < panels; ++panel) {
    const Body& body = room.bodies[panel];
    const auto [a, b, c] = body.triangles.front();
    const std::vector<Vec3d>& x = room.positions;
    const Vec3d step = unitOrZero(cross(x[b] - x[a], x[c] - x[a])) * (bounds.longestSide() / 100);
    const auto isClearAt = [&](int steps) {
      for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i)
        state.positions[i] = x[i] + step * steps;
      for (int k = 0; k < std::ssize(room.obstacles); ++k) {
        const exact::Tally tally = test.between(panel, panels + k, state);
        if (tally.crossing > 0 || tally.touching > 0) return false;
      }
      return true;
    };
    int steps = 0;
    while (steps <= kMaxShifts && !isClearAt(steps)) ++steps;
    if (steps > kMaxShifts) isClearAt(0);
  }
  return state.positions;
}

/// The vertices that become one: two along a seam, and more where seams meet.
std::vector<std::vector<int>> knotsOf(std::span<const Seam> seams, size_t vertexCount) {
  DisjointSets sets(vertexCount);
  for (const Seam& seam : seams) {
    for (const auto [a, b] : seam.pairs) sets.unite(a, b);
  }
  std::vector<std::vector<int>> knots(vertexCount);
  for (int vertex = 0; vertex < std::ssize(knots); ++vertex) knots[sets.find(vertex)].push_back(vertex);
  std::erase_if(knots, [](const std::vector<int>& knot) { return knot.size() < 2; });
  return knots;
}

double gapOf(const Seam& seam, std::span<const Vec3d> x) {
  double gap = 0;
  for (const auto [a, b] : seam.pairs) gap = std::max(gap, norm(x[a] - x[b]));
  return gap;
}

}  // namespace

SewnGarment sew(const PatternPieces& pieces, const Model& scene) {
  Model room = emptyFittingRoom(scene);
  for (const Body& body : scene.bodies) {
    if (!body.triangles.empty())
      room.obstacles.push_back({.shape = Shape::Mesh, .mesh = surfaceOfBody(body, scene)});
  }
  addFittedCloth({clearStart(pieces, room), pieces.mesh.triangles}, {}, true, room);
  // Elements that meet at a join ignore each other, just as they will once they share a vertex.
  for (const std::vector<int>& knot : knotsOf(pieces.seams, room.positions.size())) {
    const auto pointAt = [&](size_t k) { return SurfacePoint{{knot[k], knot[k], knot[k]}, {1, 0, 0}}; };
    for (size_t a = 0; a < knot.size(); ++a) {
      for (size_t b = 0; b < a; ++b) room.joins.push_back({.ends = {pointAt(a), pointAt(b)}});
    }
  }

  const std::unique_ptr<Solver> solver = makeRealtimeSolver(room);
  // Each end then moves by no more than the gap that it keeps from an obstacle.
  const auto isClosed = [&](const Seam& seam) {
    return gapOf(seam, solver->state().positions) <= room.thickness;
  };
  for (int frame = 0, settled = 0; frame < kMaxFrames && settled < kSettlingFrames; ++frame) {
    if (pieces.seams.empty() || !solver->step({}).divergence.empty()) break;
    settled = std::ranges::all_of(pieces.seams, isClosed) ? settled + 1 : 0;
  }

  SewnGarment garment{solver->state().positions};
  std::vector<Seam> closed;
  for (const Seam& seam : pieces.seams) {
    if (isClosed(seam)) closed.push_back(seam);
    if (!isClosed(seam)) garment.openSeams.push_back({seam.stitch, gapOf(seam, garment.positions)});
  }
  for (const std::vector<int>& knot : knotsOf(closed, room.positions.size())) {
    Vec3d mean;
    for (const int vertex : knot) mean += garment.positions[vertex] / static_cast<double>(knot.size());
    for (const int vertex : knot) garment.positions[vertex] = mean;
  }
  return garment;
}

}  // namespace pleat
