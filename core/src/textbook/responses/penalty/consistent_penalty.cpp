// Consistent penetration depth (Heidelberger et al. 2004, as told by Zachmann 2013).
// The way out is the way in. Points on an edge that pierces the other body's surface take their depth and
// direction from there, and hand them on, layer by layer, to the points further in. So all are pushed the
// same way, however deep they are: compare "penalty" on scenes/thin-slab.json.
//
// It needs an edge that pierces the surface. A body that is wholly inside gets no force (see
// scenes/swallowed.json), and one that comes out of the far side is pushed both ways. It has no friction.
//
// Two departures are marked below: the normals are those of faces, and a body with a skin spreads its depth
// over that skin.
#include <algorithm>
#include <map>

#include "base/trace.hpp"
#include "geometry/topology.hpp"
#include "textbook/responses/penalty/penalty_springs.hpp"

namespace pleat {
namespace {

/// A weighted mean of what the neighbours say about one point.
struct Estimate {
  double total = 0;
  double depth = 0;
  Vec3d direction;
  double heaviest = 0;
  TetrahedralVolumes::SurfacePoint
      entry;  // Of the nearest neighbour. The slides have no reaction; this face takes it.

  /// The weight is 1 / distance. `offset` leads to a point that is `itsDepth` deep along `way.normal`.
  void add(const Vec3d& offset, double itsDepth, const TetrahedralVolumes::SurfacePoint& way) {
    const double weight = 1 / std::max(norm(offset), 1e-12);
    total += weight;
    depth += weight * (dot(offset, way.normal) + itsDepth);
    direction += way.normal * weight;
    if (weight > heaviest) entry = way;
    heaviest = std::max(heaviest, weight);
  }

  // The slides leave the direction unnormalised, and in phase 4 divide by the weights of phase 3.
  void finish() {
    depth /= total;
    entry.normal = unitOrZero(direction);
  }
};

using Estimates = std::map<int, Estimate>;

class ConsistentPenalty final : public PenaltySprings {
 public:
  ConsistentPenalty(const Options& options, const Model& model)
      : PenaltySprings(options, model), neighbours_(model.positions.size()) {
    for (const Body& body : model.bodies) {
      // The tetrahedra round a skin stand out of it, and would touch too soon. So the skin is what collides,
      // and the depth spreads over its edges.
      std::vector<Edge> edges = distinctEdges(body.triangles);
      if (body.skin.empty() && body.kind == BodyKind::Soft) {
        edges.clear();
        for (int i = 0; i < std::ssize(body.springs) - body.strutCount; ++i)
          edges.push_back(body.springs[i].ends);
      }
      edges.insert(edges.end(), body.looseEdges.begin(), body.looseEdges.end());
      for (const auto& [a, b] : edges) {
        neighbours_[a].push_back(b);
        neighbours_[b].push_back(a);
      }
    }
  }

 private:
  // Phase 1 has found the points `inside`.
  std::vector<Penetration> measure(const TetrahedralVolumes& volumes, int group, std::span<const int> inside,
                                   const Vectors& x) override {
    std::vector<Penetration> all;
    Estimates known;
    for (Estimates front = border(volumes, group, inside, x); !front.empty();
         front = nextLayer(front, known, inside, x)) {
      std::vector<int> layer;
      for (auto& [vertex, estimate] : front) {
        estimate.finish();
        known.emplace(vertex, estimate);
        all.push_back({volumes.contactOf(vertex, estimate.entry), estimate.depth});
        layer.push_back(vertex);
      }
      trace::cluster(layer);
    }
    return all;
  }

  // Phases 2 and 3. The normal is the pierced face's. The slides suggest interpolated vertex normals, which
  // on a box point towards its corners.
  [[nodiscard]] Estimates border(const TetrahedralVolumes& volumes, int group, std::span<const int> inside,
                                 const Vectors& x) const {
    Estimates front;
    for (const int point : inside) {
      for (const int outer : neighbours_[point]) {
        if (std::ranges::binary_search(inside, outer)) continue;
        const std::vector<TetrahedralVolumes::SurfacePoint> piercings =
            volumes.piercings(group, x[outer], x[point]);
        if (!piercings.empty()) front[point].add(piercings[0].place - x[point], 0, piercings[0]);
      }
    }
    return front;
  }

  // Phase 4.
  [[nodiscard]] Estimates nextLayer(const Estimates& front, const Estimates& known,
                                    std::span<const int> inside, const Vectors& x) const {
    Estimates next;
    for (const auto& [from, estimate] : front) {
      for (const int point : neighbours_[from]) {
        if (std::ranges::binary_search(inside, point) && !known.contains(point))
          next[point].add(x[from] - x[point], estimate.depth, estimate.entry);
      }
    }
    return next;
  }

  std::vector<std::vector<int>> neighbours_;
};

std::optional<std::string> refusesWithoutSoftBody(const Model& model) {
  if (std::ranges::count(model.bodies, BodyKind::Soft, &Body::kind) > 0) return std::nullopt;
  return "it spreads depths through a soft body's tetrahedra, and there is no soft body";
}

}  // namespace

Method consistentPenaltyMethod() {
  return {
      .id = "consistent-penalty",
      .source = "Heidelberger et al. 2004, as told by Zachmann 2013",
      .summary = "A penalty whose depth and direction spread inwards from where a soft body entered.",
      .role = ResponseRole{.couple = construct<Coupling, ConsistentPenalty, Model>, .needsTetrahedra = true},
      .parameters = PenaltySprings::parameters(),
      .claims = {Claim::KeepsMomentum},
      .refuses = refusesWithoutSoftBody};
}

}  // namespace pleat
