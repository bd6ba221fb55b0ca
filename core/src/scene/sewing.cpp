#include "scene/sewing.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>

#include "base/disjoint_sets.hpp"
#include "geometry/closest.hpp"
#include "model/crossings.hpp"
#include "model/editing.hpp"
#include "realtime/solver.hpp"
#include "scene/fitting_room.hpp"
#include "scene/panel_placement.hpp"

namespace pleat {
namespace {

constexpr int kMaxFrames = 240;
constexpr int kPatience =
    8;  // Frames in which the widest gap has not shrunk by a thickness. The seams have then caught.
/// N/m. It is soft, so that a tight garment takes few substeps.
constexpr double kStretch = 100;
/// The bending stiffness over stretch × edge². A panel then curves over several cells, and its corners do not
/// curl into a seam.
constexpr double kRelativeBend = 0.025;
constexpr int kZipStages = 16;
constexpr int kFramesPerZipStage = 4;
/// Thicknesses. Layers that meet at a seam can hold it this far open, though nothing is between its sides.
constexpr double kWidestWeld = 5;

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

double widestGap(std::span<const Seam> seams, const State& state) {
  double widest = 0;
  for (const Seam& seam : seams) widest = std::max(widest, gapOf(seam, state.positions));
  return widest;
}

std::vector<Vec3d> weldedAlong(std::span<const Seam> seams, std::vector<Vec3d> x) {
  for (const std::vector<int>& knot : knotsOf(seams, x.size())) {
    Vec3d mean;
    for (const int vertex : knot) mean += x[vertex] / static_cast<double>(knot.size());
    for (const int vertex : knot) x[vertex] = mean;
  }
  return x;
}

/// Elements that meet at a join ignore each other, just as they will once they share a vertex.
std::vector<Join> joinsOf(std::span<const Seam> seams, size_t vertexCount) {
  std::vector<Join> joins;
  for (const std::vector<int>& knot : knotsOf(seams, vertexCount)) {
    const auto pointAt = [&](size_t k) { return SurfacePoint{{knot[k], knot[k], knot[k]}, {1, 0, 0}}; };
    for (size_t a = 0; a < knot.size(); ++a) {
      for (size_t b = 0; b < a; ++b) joins.push_back({.ends = {pointAt(a), pointAt(b)}});
    }
  }
  return joins;
}

double meanSquareSideOf(const Mesh& mesh) {
  double sum = 0;
  for (const Triangle& face : mesh.triangles) {
    const Vec3d side = mesh.positions[face[1]] - mesh.positions[face[0]];
    sum += dot(side, side);
  }
  return sum / static_cast<double>(mesh.triangles.size());
}

class Sewing {
 public:
  Sewing(PatternPieces pieces, const Model& scene)
      : seams_(pieces.seams),
        up_(scene.gravity == Vec3d{} ? Vec3d{0, 1, 0} : -unitOrZero(scene.gravity)),
        room_(emptyFittingRoom(scene)) {
    for (const Body& body : scene.bodies) {
      if (!body.triangles.empty())
        room_.obstacles.push_back({.shape = Shape::Mesh, .mesh = surfaceOfBody(body, scene)});
    }
    pieces.mesh.positions = placePanels(pieces, up_, room_);
    addFittedCloth(pieces.mesh, {}, true, room_);
    room_.bodies[0].material.stretch = kStretch;
    room_.bodies[0].material.bend = kRelativeBend * kStretch * meanSquareSideOf(pieces.mesh);
    // The other seams would drag those on the shoulders down. Without gravity, a weight there resists that,
    // and unlike a pin it can still give.
    const std::vector<Edge> shoulders = topStitches(pieces, up_);
    const double mass = std::accumulate(room_.masses.begin(), room_.masses.end(), 0.0);
    for (const Edge& pair : shoulders) {
      for (const int end : pair) room_.masses[end] += mass / static_cast<double>(shoulders.size());
    }
    extendState(room_, state_);
    closest_ = state_;
    room_.joins = joinsOf(seams_, room_.positions.size());
    test_.emplace(room_);
  }

  SewnGarment sew() {
    if (seams_.empty()) return {state_.positions};
    pull(seams_, kMaxFrames);
    if (!welded_) zipOpenSeams();
    SewnGarment garment{welded_ ? *welded_ : partlyWelded()};
    for (const Seam& seam : seams_) {
      const double gap = gapOf(seam, garment.positions);
      if (gap > 0) garment.openSeams.push_back({seam.stitch, gap});
    }
    return garment;
  }

 private:
  /// None if that would make a crossing.
  std::optional<std::vector<Vec3d>> cleanlyWelded(std::span<const Seam> seams, State state) {
    state.positions = weldedAlong(seams, std::move(state.positions));
    if (test_->count(state).total() > 0) return std::nullopt;
    return std::move(state.positions);
  }

  /// The closest state, with as many stitches welded as can be.
  std::vector<Vec3d> partlyWelded() {
    const std::vector<Vec3d>& x = closest_.positions;
    std::vector<Seam> near = seams_;
    for (const double thicknesses : {kWidestWeld, 1.0}) {
      for (Seam& seam : near) {
        std::erase_if(seam.pairs, [&](const Edge& pair) {
          return norm(x[pair[0]] - x[pair[1]]) > thicknesses * room_.thickness;
        });
      }
      if (std::optional<std::vector<Vec3d>> welded = cleanlyWelded(near, closest_)) return std::move(*welded);
    }
    return weldedAlong(near, x);  // The scene then warns of an unclean start.
  }

  /// Joins `seams` alone, and runs for `frames`, or until they catch or all is sewn. False after a jam, which
  /// ends it at once, since such a frame costs as much as many others.
  bool pull(std::span<const Seam> seams, int frames) {
    room_.joins = joinsOf(seams, room_.positions.size());
    const std::unique_ptr<Solver> solver = makeRealtimeSolver(room_, state_);
    double mark = widestGap(seams, state_);
    for (int frame = 0, idle = 0; frame < frames && idle < kPatience; ++frame, ++idle) {
      const FrameReport report = solver->step({});
      if (!report.divergence.empty()) return false;
      state_ = solver->state();
      if (keepIfBest()) break;
      if (report.unresolved) return false;
      if (const double gap = widestGap(seams, state_); gap < mark - room_.thickness) {
        mark = gap;
        idle = 0;
      }
    }
    return true;
  }

  /// True once a weld moves each end by less than the gap that it keeps from an obstacle.
  bool keepIfBest() {
    const double gap = widestGap(seams_, state_);
    if (gap <= widestGap(seams_, closest_)) closest_ = state_;
    if (gap > weldedGap_ * room_.thickness) return false;
    std::optional<std::vector<Vec3d>> welded = cleanlyWelded(seams_, state_);
    if (!welded) return false;
    welded_ = std::move(welded);
    weldedGap_ = gap / room_.thickness;
    return weldedGap_ <= 1;
  }

  /// A seam can close over a limb at one end and under it at the other. So sewing starts again, and each seam
  /// that stayed open is closed like a zip from its upper end, which keeps it to one side.
  void zipOpenSeams() {
    const std::vector<Vec3d>& x = room_.positions;
    std::vector<size_t> open;
    for (size_t k = 0; k < seams_.size(); ++k) {
      std::vector<Edge>& pairs = seams_[k].pairs;
      if (gapOf(seams_[k], closest_.positions) <= kWidestWeld * room_.thickness) continue;
      open.push_back(k);
      if (dot(x[pairs.back()[0]] - x[pairs.front()[0]], up_) > 0) std::ranges::reverse(pairs);
    }
    if (open.empty()) return;
    state_ = {};
    extendState(room_, state_);
    for (int stage = 0; stage < kZipStages; ++stage) {
      std::vector<Seam> partly = seams_;
      for (const size_t k : open) partly[k].pairs.resize(1 + partly[k].pairs.size() * stage / kZipStages);
      if (!pull(partly, stage == 0 ? kMaxFrames : kFramesPerZipStage)) return;
    }
    pull(seams_, kMaxFrames);
  }

  std::vector<Seam> seams_;
  Vec3d up_;
  Model room_;
  State state_;
  State closest_;                     // Of all so far, the one whose widest gap is least.
  std::optional<CrossingTest> test_;  // Of the garment with all its seams.
  std::optional<std::vector<Vec3d>>
      welded_;                      // The closest state that could be welded whole without a crossing.
  double weldedGap_ = kWidestWeld;  // Thicknesses: how wide that was open.
};

}  // namespace

SewnGarment sew(const PatternPieces& pieces, const Model& scene) { return Sewing(pieces, scene).sew(); }

}  // namespace pleat
