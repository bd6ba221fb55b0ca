#include "scene/sewing.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "base/disjoint_sets.hpp"
#include "geometry/closest.hpp"
#include "model/crossings.hpp"
#include "model/editing.hpp"
#include "realtime/solver.hpp"
#include "scene/fitting_room.hpp"
#include "scene/panel_placement.hpp"

namespace pleat {
namespace {

constexpr int kSpareFrames = 20;  // Beyond those that the widest seam needs, at the joins' 1 m/s.
constexpr int kMaxFrames = 240;
constexpr int kSettlingFrames = 4;  // After the seams have closed.
/// In the solver's units, of about a nanosecond. A garment that jams is given up after this much.
constexpr long long kWorkPerVertex = 2'500'000;
constexpr int kMaxJammedFrames = 2;  // In a row. Each costs as much as many that are not.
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

class Sewing {
 public:
  Sewing(const PatternPieces& pieces, const Model& scene)
      : seams_(pieces.seams),
        up_(scene.gravity == Vec3d{} ? Vec3d{0, 1, 0} : -unitOrZero(scene.gravity)),
        room_(emptyFittingRoom(scene)) {
    for (const Body& body : scene.bodies) {
      if (!body.triangles.empty())
        room_.obstacles.push_back({.shape = Shape::Mesh, .mesh = surfaceOfBody(body, scene)});
    }
    addFittedCloth({placePanels(pieces, up_, room_), pieces.mesh.triangles}, {}, true, room_);
    // The other seams would drag those on the shoulders down. Without gravity, a weight there resists that,
    // and unlike a pin it can still give.
    const std::vector<Edge> shoulders = topStitches(pieces, up_);
    const double mass = std::accumulate(room_.masses.begin(), room_.masses.end(), 0.0);
    for (const Edge& pair : shoulders) {
      for (const int end : pair) room_.masses[end] += mass / static_cast<double>(shoulders.size());
    }
    extendState(room_, state_);
    closest_ = state_;
    workLeft_ = kWorkPerVertex * std::max<long long>(std::ssize(room_.positions), 1000);
  }

  SewnGarment sew() {
    if (seams_.empty()) return {state_.positions};
    pull(seams_, framesToClose(seams_));
    if (!areWithin(kWidestWeld) && workLeft_ > 0) zipOpenSeams();
    if (!areClosed()) state_ = closest_;  // A stitch that has caught can fling its vertex away.
    State welded = state_;
    welded.positions = weldedAlong(seamsWithin(kWidestWeld), state_.positions);
    const double widest = areClosed() || CrossingTest(room_).count(welded).total() > 0 ? 1 : kWidestWeld;
    SewnGarment garment{weldedAlong(seamsWithin(widest), state_.positions)};
    for (const Seam& seam : seams_) {
      const double gap = gapOf(seam, garment.positions);
      if (gap > 0) garment.openSeams.push_back({seam.stitch, gap});
    }
    return garment;
  }

 private:
  /// The seams, without the stitches that are open wider.
  [[nodiscard]] std::vector<Seam> seamsWithin(double thicknesses) const {
    const std::vector<Vec3d>& x = state_.positions;
    std::vector<Seam> near = seams_;
    for (Seam& seam : near) {
      std::erase_if(seam.pairs, [&](const Edge& pair) {
        return norm(x[pair[0]] - x[pair[1]]) > thicknesses * room_.thickness;
      });
    }
    return near;
  }

  [[nodiscard]] bool areWithin(double thicknesses) const {
    return std::ranges::all_of(seams_, [&](const Seam& seam) {
      return gapOf(seam, state_.positions) <= thicknesses * room_.thickness;
    });
  }

  /// Welding then moves each end by no more than the gap that it keeps from an obstacle.
  [[nodiscard]] bool areClosed() const { return areWithin(1); }

  /// Joins `seams` alone, and runs for `frames` or until all is sewn.
  void pull(std::span<const Seam> seams, int frames) {
    room_.joins.clear();
    // Elements that meet at a join ignore each other, just as they will once they share a vertex.
    for (const std::vector<int>& knot : knotsOf(seams, room_.positions.size())) {
      const auto pointAt = [&](size_t k) { return SurfacePoint{{knot[k], knot[k], knot[k]}, {1, 0, 0}}; };
      for (size_t a = 0; a < knot.size(); ++a) {
        for (size_t b = 0; b < a; ++b) room_.joins.push_back({.ends = {pointAt(a), pointAt(b)}});
      }
    }
    const std::unique_ptr<Solver> solver = makeRealtimeSolver(room_, state_);
    int jammed = 0;
    for (int frame = 0, settled = 0; frame < frames && settled < kSettlingFrames && workLeft_ > 0; ++frame) {
      const FrameReport report = solver->step({});
      if (!report.divergence.empty()) return;
      jammed = report.unresolved ? jammed + 1 : 0;
      workLeft_ = jammed < kMaxJammedFrames ? workLeft_ - report.work : 0;
      state_ = solver->state();
      if (widestGap(seams_, state_) <= widestGap(seams_, closest_)) closest_ = state_;
      settled = areClosed() ? settled + 1 : 0;
    }
  }

  [[nodiscard]] int framesToClose(std::span<const Seam> seams) const {
    const double widest = widestGap(seams, state_);
    return kSpareFrames + static_cast<int>(std::min<double>(widest * room_.fps, kMaxFrames));
  }

  /// A seam can close over a limb at one end and under it at the other. So sewing starts again, and each seam
  /// that stayed open is closed like a zip from its upper end, which keeps it to one side.
  void zipOpenSeams() {
    const std::vector<Vec3d>& x = room_.positions;
    std::vector<size_t> open;
    for (size_t k = 0; k < seams_.size(); ++k) {
      std::vector<Edge>& pairs = seams_[k].pairs;
      if (gapOf(seams_[k], state_.positions) <= kWidestWeld * room_.thickness) continue;
      open.push_back(k);
      if (dot(x[pairs.back()[0]] - x[pairs.front()[0]], up_) > 0) std::ranges::reverse(pairs);
    }
    state_ = {};
    extendState(room_, state_);
    for (int stage = 0; stage < kZipStages && workLeft_ > 0; ++stage) {
      std::vector<Seam> partly = seams_;
      for (const size_t k : open) partly[k].pairs.resize(1 + partly[k].pairs.size() * stage / kZipStages);
      pull(partly, stage == 0 ? framesToClose(partly) - kSpareFrames : kFramesPerZipStage);
    }
    pull(seams_, framesToClose(seams_));
  }

  std::vector<Seam> seams_;
  Vec3d up_;
  Model room_;
  State state_;
  State closest_;  // Of all so far, the one whose widest gap is least.
  long long workLeft_ = 0;
};

}  // namespace

SewnGarment sew(const PatternPieces& pieces, const Model& scene) { return Sewing(pieces, scene).sew(); }

}  // namespace pleat
