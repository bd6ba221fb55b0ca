// Intersection elimination for volumes (Wang, GAMES103, lecture 9).
// Whatever is inside a volume is put back on its nearest surface. It needs no history, so it recovers from
// any failure of the step before, and may start inside an obstacle.
//
// It needs an inside, so cloth goes through cloth and through open meshes: see scenes/push-out.json. The
// nearest way out may not be the way in. It has no friction.
#include <algorithm>
#include <map>

#include "base/trace.hpp"
#include "textbook/detection/contours.hpp"
#include "textbook/detection/tetrahedral_volumes.hpp"
#include "textbook/method.hpp"
#include "textbook/response.hpp"

namespace pleat {
namespace {

/// One look at what is inside. Each way out is an element that rests where it is out by its thickness.
class WaysOut {
 public:
  WaysOut(TetrahedralVolumes& volumes, Detector& detector, const Vectors& x)
      : volumes_(volumes), mesh_(detector.mesh()), x_(x) {
    volumes.moveTo(x);
    inside_ = volumes.verticesInside(detector);
    for (const auto& [group, vertex] : inside_) addPoint(group, {vertex, vertex}, 0);
    const std::vector<Intersection> crossings = detector.intersections(x, Intersection::Kind::EdgeTriangle);
    isClear = inside_.empty() && crossings.empty();
    addEdges(crossings);
    addCorners(crossings);
    deep = static_cast<int>(elements.size());

    std::vector<Contact> near = detector.proximities(x);
    volumes.orient(inside_, near);
    for (const Contact& contact : near) {
      if (contact.onPlane || volumes.isVolume(mesh_.groupOfVertex[contact.vertices[0]]) ||
          volumes.isVolume(mesh_.groupOfVertex[contact.vertices[3]]))
        elements.push_back(contactSpring(contact, contact.thickness, 0));
    }
  }

  std::vector<Element> elements;
  int deep = 0;  // How many of them are not merely near.
  bool isClear = true;

 private:
  [[nodiscard]] bool anyInside(int group, std::span<const int> vertices) const {
    return std::ranges::any_of(vertices,
                               [&](int i) { return std::ranges::binary_search(inside_, Pair{group, i}); });
  }

  void markInside(const std::vector<Pair>& more) {
    inside_.insert(inside_.end(), more.begin(), more.end());
    std::ranges::sort(inside_);
  }

  /// The point `t` of the way along an edge.
  void addPoint(int group, const Edge& edge, double t) {
    const TetrahedralVolumes::SurfacePoint surface =
        volumes_.nearest(group, x_[edge[0]] * (1 - t) + x_[edge[1]] * t);
    const auto [a, b, c] = surface.face;
    const auto [wa, wb, wc] = surface.weights;
    elements.push_back({Along{{-wa, -wb, -wc, 1 - t, t}, surface.normal},
                        t == 0 ? 4 : 5,
                        {a, b, c, edge[0], edge[1]},
                        mesh_.radii[edge[0]] + mesh_.radii[a]});
  }

  /// An edge can cut through a volume with both ends outside. The middle of its cut is pushed out.
  void addEdges(const std::vector<Intersection>& crossings) {
    std::vector<Pair> cut;
    for (const auto& [kind, edge, face] : crossings) {
      const int group = mesh_.groupOf(face);
      const int own = mesh_.groupOfVertex[edge[0]];
      if (!volumes_.isVolume(group) || own == group || mesh_.groups[own].obstacle || anyInside(group, edge))
        continue;
      const std::vector<TetrahedralVolumes::SurfacePoint> ends =
          volumes_.piercings(group, x_[edge[0]], x_[edge[1]]);
      if (ends.size() < 2) continue;
      const Vec3d middle = (ends[0].place + ends[1].place) / 2;
      addPoint(group, edge, norm(middle - x_[edge[0]]) / norm(x_[edge[1]] - x_[edge[0]]));
      cut.insert(cut.end(), {{group, edge[0]}, {group, edge[1]}});
    }
    markInside(cut);
  }

  /// Not in the slides: a volume's corner can pierce a face whose edges are all outside. The face is lifted
  /// over the end of the piercing edge that is nearer to it.
  void addCorners(const std::vector<Intersection>& crossings) {
    std::vector<Pair> pierced;
    for (const auto& [kind, edge, face] : crossings) {
      const int group = mesh_.groupOfVertex[edge[0]];
      const std::span<const int> corners = mesh_.primitives[face].corners();
      if (!volumes_.isVolume(group) || mesh_.groupOf(face) == group || anyInside(group, corners) ||
          anyInside(mesh_.groupOf(face), edge) || mesh_.groups[mesh_.groupOf(face)].obstacle)
        continue;
      const FourPoints p = pointsOf(mesh_.primitives[face].vertices, x_);
      const RayHit hit = *segmentThroughTriangle(x_[edge[0]], x_[edge[1]], p[0], p[1], p[2]);
      const int tip = edge[hit.t < 0.5 ? 0 : 1];
      const Vec3d normal = unitOrZero(cross(p[1] - p[0], p[2] - p[0]));
      const Contact contact{.vertices = {tip, corners[0], corners[1], corners[2]},
                            .weights = {1, hit.u + hit.v - 1, -hit.u, -hit.v},
                            .normal = dot(normal, x_[tip] - p[0]) > 0 ? -normal : normal};
      elements.push_back(contactSpring(contact, mesh_.radii[tip] + mesh_.radii[corners[0]], 0));
      for (const int corner : corners) pierced.emplace_back(group, corner);
    }
    markInside(pierced);
  }

  const TetrahedralVolumes& volumes_;
  const CollisionMesh& mesh_;
  const Vectors& x_;
  std::vector<Pair> inside_;  // TetrahedralVolumes, and the vertices of the features that are partly in them.
};

class PushOut final : public Corrector {
 public:
  PushOut(const Options& options, const Model& model)
      : model_(model), maxRounds_(options.count("maxRounds")) {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    if (!volumes_) volumes_.emplace(model_, detector.mesh());
    Correction result;
    for (bool pushedDeep = true; pushedDeep; ++result.iterations) {
      const WaysOut ways(*volumes_, detector, motion.x1);
      result.contacts = std::max(result.contacts, static_cast<int>(ways.elements.size()));
      result.resolved = ways.isClear;
      if (result.iterations < maxRounds_) {
        for (const Element& way : ways.elements) eject(way, step.mobility, motion);
      }
      result.residual = 0;
      for (const Element& way : ways.elements)
        result.residual = std::max(result.residual, -measure(way, motion.x1).excess);
      trace::iteration("push out", motion.x1, result.residual);
      pushedDeep = ways.deep > 0 && result.iterations < maxRounds_;
    }
    return result;
  }

 private:
  // The move gives no velocity, or a deep start would be a launch. Only the approach is stopped.
  static void eject(const Element& way, const Mobility& mobility, Motion& motion) {
    constexpr double kMinLever = 1e-4;  // Beside a pin, the free corners would have to fly.
    const Strain strain = measure(way, motion.x1);
    const auto [inverseMass, lever] =
        mobility.effectiveMass(std::span(way.particles).first(way.count), strain.gradient);
    if (strain.excess >= 0 || lever < kMinLever) return;
    displace(way, strain, mobility, -strain.excess / inverseMass, motion.x1);
    displace(way, strain, mobility, std::max(-rate(way, strain, motion.v1), 0.0) / inverseMass, motion.v1);
  }

  const Model& model_;
  int maxRounds_;
  std::optional<TetrahedralVolumes> volumes_;
};

}  // namespace

Method pushOutMethod() {
  return {.id = "push-out",
          .source = "Wang, GAMES103, lecture 9",
          .summary = "Puts what is inside a volume on its surface. Needs no history; cloth passes cloth.",
          .role = ResponseRole{construct<Corrector, PushOut, Model>},
          .parameters = {countParameter("maxRounds", 20, 1, 100000, "Of looking and pushing, in one step.")}};
}

}  // namespace pleat
