#include "scene/panel_placement.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "geometry/bounds.hpp"
#include "geometry/closest.hpp"
#include "model/crossings.hpp"
#include "scene/fitting_room.hpp"

namespace pleat {
namespace {

constexpr int kMaxShifts = 20;     // Of a panel or a pattern.
constexpr double kFacingUp = 0.8;  // The cosine of the steepest slope that a shoulder has.

/// m: a hundredth of the pattern's size.
double shiftStepOf(std::span<const Vec3d> positions) {
  Bounds bounds;
  for (const Vec3d& p : positions) bounds.add(p);
  return bounds.longestSide() / 100;
}

Mesh panelOf(const PatternPieces& pieces, size_t panel) {
  const int first = pieces.firstVertices[panel];
  const int end = pieces.firstVertices[panel + 1];
  Mesh mesh{{pieces.mesh.positions.begin() + first, pieces.mesh.positions.begin() + end}, {}};
  for (const auto [a, b, c] : pieces.mesh.triangles) {
    if (a >= first && a < end) mesh.triangles.push_back({a - first, b - first, c - first});
  }
  return mesh;
}

/// A shoulder seam that starts too low would close under the arm, and the garment would fall off. So the
/// pattern is raised to where the straight ways between the ends of such stitches are clearest.
void raiseOverShoulders(const std::vector<Edge>& stitches, const Vec3d& up, Model room,
                        std::vector<Vec3d>& x) {
  if (stitches.empty()) return;
  room.positions = x;
  room.bodies.push_back({.particleCount = static_cast<int>(x.size()), .looseEdges = stitches});
  const Vec3d step = up * shiftStepOf(x);
  CrossingTest test(room);
  State state{.positions = x, .obstaclePoses = std::vector<Pose>(room.obstacles.size())};
  long long fewest = std::numeric_limits<long long>::max();
  for (int steps = 0; steps <= kMaxShifts && fewest > 0; ++steps) {
    long long crossings = 0;
    for (int k = 0; k < std::ssize(room.obstacles); ++k) crossings += test.between(0, 1 + k, state).crossing;
    if (crossings < fewest) x = state.positions;
    fewest = std::min(fewest, crossings);
    for (Vec3d& p : state.positions) p += step;
  }
}

/// A pattern is placed for one body, and may cut through a stouter one, or through a garment under it. Such a
/// panel starts further out, if it is clear there.
std::vector<Vec3d> clearStart(const PatternPieces& pieces, Model room) {
  for (size_t panel = 0; panel + 1 < pieces.firstVertices.size(); ++panel)
    addFittedCloth(panelOf(pieces, panel), {}, false, room);
  CrossingTest test(room);
  State state{.positions = room.positions, .obstaclePoses = std::vector<Pose>(room.obstacles.size())};
  const int panels = static_cast<int>(room.bodies.size());
  for (int panel = 0; panel < panels; ++panel) {
    const Body& body = room.bodies[panel];
    const auto [a, b, c] = body.triangles.front();
    const std::vector<Vec3d>& x = room.positions;
    const Vec3d step = unitOrZero(cross(x[b] - x[a], x[c] - x[a])) * shiftStepOf(x);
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

}  // namespace

std::vector<Edge> topStitches(const PatternPieces& pieces, const Vec3d& up) {
  const std::vector<Vec3d>& x = pieces.mesh.positions;
  std::map<Edge, Vec3d> outwards;  // Of each side of a face, as long as the side.
  for (const Triangle& face : pieces.mesh.triangles) {
    const Vec3d normal = unitOrZero(cross(x[face[1]] - x[face[0]], x[face[2]] - x[face[0]]));
    for (int k = 0; k < 3; ++k) {
      const auto [a, b] = std::pair(face[k], face[(k + 1) % 3]);
      outwards[{std::min(a, b), std::max(a, b)}] = cross(x[b] - x[a], normal);
    }
  }
  const auto facesUp = [&](const Seam& seam, int side) {
    Vec3d sum;
    for (size_t k = 1; k < seam.pairs.size(); ++k) {
      const auto [a, b] = std::minmax(seam.pairs[k - 1][side], seam.pairs[k][side]);
      sum += outwards[{a, b}];
    }
    return dot(unitOrZero(sum), up) > kFacingUp;
  };
  std::vector<Edge> stitches;
  for (const Seam& seam : pieces.seams) {
    if (facesUp(seam, 0) && facesUp(seam, 1))
      stitches.insert(stitches.end(), seam.pairs.begin(), seam.pairs.end());
  }
  return stitches;
}

std::vector<Vec3d> placePanels(PatternPieces pieces, const Vec3d& up, const Model& room) {
  raiseOverShoulders(topStitches(pieces, up), up, room, pieces.mesh.positions);
  return clearStart(pieces, room);
}

}  // namespace pleat
