#include "scene/panel_placement.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "base/disjoint_sets.hpp"
#include "base/trig.hpp"
#include "geometry/bounds.hpp"
#include "geometry/closest.hpp"
#include "geometry/exact/edge_triangle.hpp"
#include "model/crossings.hpp"
#include "model/solids.hpp"
#include "scene/fitting_room.hpp"

namespace pleat {
namespace {

// Distances are in steps of a hundredth of the pattern's size.
constexpr int kMaxShifts = 20;  // Of a panel or a pattern.
constexpr int kMaxDetour = 12;  // A stitch that has to go further round has no way through.
constexpr int kLimbDetour = 3;  // A stitch that has to go this far round passes through a limb.
constexpr int kTubeSeam =
    10;  // A shorter seam may only reach round a corner, as from a sleeve to the other side of the body.
constexpr double kTurnStep = 5;    // Degrees.
constexpr int kMaxTurns = 14;      // A sleeve may start level for an arm that hangs, or the reverse.
constexpr double kFacingUp = 0.8;  // The cosine of the steepest slope that a shoulder has.

/// m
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

Vec3d faceNormalOf(const Triangle& face, std::span<const Vec3d> x) {
  return unitOrZero(cross(x[face[1]] - x[face[0]], x[face[2]] - x[face[0]]));
}

/// For each side of a face: the way out of that face in its plane, as long as the side.
std::map<Edge, Vec3d> outwardsOfSides(const Mesh& mesh) {
  std::map<Edge, Vec3d> outwards;
  for (const Triangle& face : mesh.triangles) {
    const Vec3d normal = faceNormalOf(face, mesh.positions);
    for (int k = 0; k < 3; ++k) {
      const auto [a, b] = std::pair(face[k], face[(k + 1) % 3]);
      outwards[{std::min(a, b), std::max(a, b)}] = cross(mesh.positions[b] - mesh.positions[a], normal);
    }
  }
  return outwards;
}

/// Of the piece of a seam that ends at its pair `k`, in the panel on that `side`.
Vec3d outwardsOfPiece(const std::map<Edge, Vec3d>& outwards, const Seam& seam, size_t k, int side) {
  const auto [a, b] = std::minmax(seam.pairs[k - 1][side], seam.pairs[k][side]);
  return outwards.at({a, b});
}

/// Tells which straight ways are clear of a room's obstacles.
class Clearances {
 public:
  explicit Clearances(const Model& room) {
    for (const Obstacle& obstacle : room.obstacles) {
      const int first = static_cast<int>(meshes_.positions.size());
      for (const Vec3d& p : obstacle.mesh.positions) meshes_.positions.push_back(obstacle.placement.apply(p));
      for (const auto [a, b, c] : obstacle.mesh.triangles)
        meshes_.triangles.push_back({first + a, first + b, first + c});
      if (obstacle.shape != Shape::Mesh) solids_.push_back(&obstacle);
    }
    surface_.emplace(meshes_.positions, meshes_.triangles);
  }

  [[nodiscard]] bool isClear(const Vec3d& from, const Vec3d& to) const {
    bool isMet = std::ranges::any_of(solids_, [&](const Obstacle* solid) {
      const Vec3d end = solid->placement.applyInverse(to);
      return exact::reachesInto(*solid, solid->placement.applyInverse(from), end, end);
    });
    Bounds way;
    way.add(from);
    way.add(to);
    surface_->forElements([&](const Bounds& box) { return !isMet && box.overlaps(way); },
                          [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
                            isMet = exact::meet(from, to, a, b, c) != exact::Meeting::Apart;
                          });
    return !isMet;
  }

 private:
  Mesh meshes_;
  std::optional<exact::Surface> surface_;
  std::vector<const Obstacle*> solids_;
};

/// A stitch between two panels that lie on opposite sides of the figure.
struct Crossway {
  Edge ends;
  Vec3d outwards;  // A unit vector away from both panels, along which it can slip round what is in its way.
  int panel = 0;
};

class Placer {
 public:
  Placer(PatternPieces& pieces, const Vec3d& up, const Model& room)
      : pieces_(pieces),
        x_(pieces.mesh.positions),
        up_(up),
        step_(shiftStepOf(x_)),
        clearances_(room),
        tubes_(pieces.firstVertices.size() - 1) {
    for (size_t panel = 0; panel + 1 < pieces.firstVertices.size(); ++panel) {
      const Mesh mesh = panelOf(pieces, panel);
      normals_.push_back(faceNormalOf(mesh.triangles.front(), mesh.positions));
    }
    const std::map<Edge, Vec3d> outwards = outwardsOfSides(pieces.mesh);
    for (const Seam& seam : pieces.seams) {
      const auto [panel, other] = std::pair(seam.stitch[0].panel, seam.stitch[1].panel);
      if (dot(normals_[panel], normals_[other]) > -0.5) continue;
      if (norm(x_[seam.pairs.front()[0]] - x_[seam.pairs.back()[0]]) > kTubeSeam * step_)
        tubes_.unite(panel, other);
      for (size_t k = 0; k < seam.pairs.size(); ++k) {
        const size_t piece = std::max<size_t>(k, 1);
        const Vec3d way =
            outwardsOfPiece(outwards, seam, piece, 0) + outwardsOfPiece(outwards, seam, piece, 1);
        crossways_.push_back({seam.pairs[k], unitOrZero(way), panel});
      }
    }
  }

  /// A shoulder seam that starts too low would close under the arm, and a side seam that starts too high over
  /// it. So the pattern is raised to where the stitches of the tubes with `shoulders` have the least way to
  /// go round.
  void raiseOverShoulders(const std::vector<Edge>& shoulders) {
    std::vector<bool> hasShoulder(normals_.size());
    for (const Crossway& way : crossways_) {
      if (std::ranges::find(shoulders, way.ends) != shoulders.end())
        hasShoulder[tubes_.find(way.panel)] = true;
    }
    std::vector<Crossway> ways = crossways_;
    std::erase_if(ways, [&](const Crossway& way) { return !hasShoulder[tubes_.find(way.panel)]; });
    std::pair best{detoursOf(ways, {}), 0};
    for (int steps = 1; steps <= kMaxShifts && best.first > 0; ++steps)
      best = std::min(best, {detoursOf(ways, {.translation = up_ * (steps * step_)}), steps});
    for (Vec3d& p : x_) p += up_ * (best.second * step_);
  }

  /// The inner seams of trousers cannot pass where the thighs touch. So the pattern is lowered until they
  /// can.
  void lowerBelowCrotch() {
    for (int steps = 0; steps <= kMaxShifts; ++steps) {
      const Transform shift{.translation = up_ * (-steps * step_)};
      const auto isTrapped = [&](const Crossway& way) { return detourOf(way, shift) == kMaxDetour; };
      if (std::ranges::any_of(crossways_, isTrapped)) continue;
      for (Vec3d& p : x_) p = shift.apply(p);
      return;
    }
  }

  /// A seam that runs across an arm would close over it at one end and under it at the other. So each tube of
  /// panels is hung from the top of its seams to the larger ones, and turned until it lies along its limb.
  void turnTubesAlongLimbs() {
    std::vector<std::vector<int>> tubes = tubes_.all();
    std::ranges::stable_sort(tubes, {}, [&](const std::vector<int>& tube) { return -vertexCountOf(tube); });
    std::vector<bool> isFixed(normals_.size());
    for (const std::vector<int>& tube : tubes) {
      turnAlongLimb(tube.front(), isFixed);
      for (const int panel : tube) isFixed[panel] = true;
    }
  }

 private:
  [[nodiscard]] int vertexCountOf(const std::vector<int>& panels) const {
    int count = 0;
    for (const int panel : panels) count += pieces_.firstVertices[panel + 1] - pieces_.firstVertices[panel];
    return count;
  }

  /// How many steps outwards a stitch must go to find a way that is a step wide, once it has been moved.
  [[nodiscard]] int detourOf(const Crossway& way, const Transform& move) const {
    const auto isClearAt = [&](int steps) {
      const Vec3d shift = way.outwards * (steps * step_);
      return clearances_.isClear(move.apply(x_[way.ends[0]] + shift), move.apply(x_[way.ends[1]] + shift));
    };
    int steps = 0;
    while (steps < kMaxDetour && !(isClearAt(steps) && isClearAt(steps + 1))) ++steps;
    return steps;
  }

  [[nodiscard]] int detoursOf(const std::vector<Crossway>& ways, const Transform& move) const {
    int sum = 0;
    for (const Crossway& way : ways) sum += detourOf(way, move);
    return sum;
  }

  /// Whatever hangs from the tube of this panel, such as a cuff, turns with it.
  void turnAlongLimb(int panel, const std::vector<bool>& isFixed) {
    DisjointSets branches(normals_.size());
    for (const Seam& seam : pieces_.seams) {
      const auto [a, b] = std::pair(seam.stitch[0].panel, seam.stitch[1].panel);
      if (!isFixed[a] && !isFixed[b]) branches.unite(a, b);
    }
    const auto turns = [&](int other) { return branches.find(other) == branches.find(panel); };
    // Half of a bodice is no sleeve, nor is the skirt of a dress.
    std::vector<int> branch(normals_.size());
    std::iota(branch.begin(), branch.end(), 0);
    std::erase_if(branch, std::not_fn(turns));
    if (3 * vertexCountOf(branch) > std::ssize(x_)) return;
    std::vector<Edge> hinges;  // A vertex that turns, and the fixed one that it is sewn to.
    for (const Seam& seam : pieces_.seams) {
      for (const int side : {0, 1}) {
        if (!turns(seam.stitch[side].panel) || !isFixed[seam.stitch[1 - side].panel]) continue;
        for (const Edge& pair : seam.pairs) hinges.push_back({pair[side], pair[1 - side]});
      }
    }
    if (hinges.empty()) return;
    const auto [own, fixed] =
        std::ranges::max(hinges, {}, [&](const Edge& ends) { return dot(x_[ends[1]], up_); });
    const std::optional<Transform> turn = clearestTurn(panel, x_[own], up_ * dot(x_[fixed] - x_[own], up_));
    if (!turn) return;
    for (const int other : branch) {
      // It steps out of its plane, in which it may now overlap its neighbour.
      for (int i = pieces_.firstVertices[other]; i < pieces_.firstVertices[other + 1]; ++i)
        x_[i] = turn->apply(x_[i] + normals_[other] * step_);
    }
    for (Crossway& way : crossways_) {
      if (turns(way.panel)) way.outwards = turn->turn(way.outwards);
    }
  }

  /// A turn about `pivot`, and then the `lift`. None if no seam of the lifted tube passes through a limb, or
  /// if no turn takes it mostly clear.
  std::optional<Transform> clearestTurn(int panel, const Vec3d& pivot, const Vec3d& lift) {
    const Transform lifted{.translation = lift};
    std::vector<Crossway> ways = crossways_;
    std::erase_if(ways, [&](const Crossway& way) { return tubes_.find(way.panel) != tubes_.find(panel); });
    if (std::ranges::none_of(ways, [&](const Crossway& way) { return detourOf(way, lifted) >= kLimbDetour; }))
      return std::nullopt;

    const Vec3d& axis = normals_[panel];
    std::optional<Transform> best;
    int least = detoursOf(ways, lifted) / 2;
    for (int k = 2; k <= 2 * kMaxTurns + 1 && least > 0; ++k) {
      const int turns = k % 2 == 0 ? k / 2 : -(k / 2);
      const auto [sine, cosine] = sinCosDegrees(turns * kTurnStep);
      Transform move;
      for (Vec3d& v : move.axes)
        v = v * cosine + cross(axis, v) * sine + axis * (dot(axis, v) * (1 - cosine));
      move.translation = pivot + lift - move.turn(pivot);
      if (const int cost = detoursOf(ways, move); cost < least) std::tie(least, best) = std::pair(cost, move);
    }
    return best;
  }

  const PatternPieces& pieces_;
  std::vector<Vec3d>& x_;
  Vec3d up_;
  double step_;  // m
  Clearances clearances_;
  std::vector<Vec3d> normals_;  // Per panel, as it was given.
  DisjointSets tubes_;          // Panels that are sewn together across the figure.
  std::vector<Crossway> crossways_;
};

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
  const std::map<Edge, Vec3d> outwards = outwardsOfSides(pieces.mesh);
  const auto facesUp = [&](const Seam& seam, int side) {
    Vec3d sum;
    for (size_t k = 1; k < seam.pairs.size(); ++k) sum += outwardsOfPiece(outwards, seam, k, side);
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
  const std::vector<Edge> shoulders = topStitches(pieces, up);
  Placer placer(pieces, up, room);
  if (shoulders.empty())
    placer.lowerBelowCrotch();
  else
    placer.raiseOverShoulders(shoulders);
  placer.turnTubesAlongLimbs();
  return clearStart(pieces, room);
}

}  // namespace pleat
