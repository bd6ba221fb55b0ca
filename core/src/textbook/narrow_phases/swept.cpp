// Swept volumes (Huh, Metaxas and Badler 2001, section 2.1).
// Joins each feature's start and end into a volume, and reports volumes that come within the thickness.
// It forgets time: two features that pass through one place at different moments are a hit, and it cannot say
// when, so it answers 0. The volume's sides are twisted quadrilaterals, cut here into two triangles each, so
// a strong rotation can slip between them.
#include <algorithm>
#include <array>
#include <limits>

#include "textbook/detection/narrow_phase.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

using Facet = std::array<Vec3d, 3>;
using Segment = std::array<Vec3d, 2>;

/// The surface that the edge from point `i` to point `j` sweeps.
std::array<Facet, 2> sweptSide(const Query& q, int i, int j) {
  return {{{q.start[i], q.start[j], q.end[j]}, {q.start[i], q.end[j], q.end[i]}}};
}

class Swept final : public NarrowPhase {
 public:
  [[nodiscard]] bool usesThickness() const override { return true; }

  std::optional<Impact> test(const Query& query) override {
    const double margin = query.thickness + 1e-12 * query.size();
    const Closest atStart = closest(query.features, query.start);
    if (atStart.distance <= margin) return impactAt(query, 0, atStart);
    if (spaceBetweenHulls(query, atStart.normal) > 1.001 * margin) return std::nullopt;
    const Closest atEnd = closest(query.features, query.end);
    if (spaceBetweenHulls(query, atEnd.normal) > 1.001 * margin) return std::nullopt;
    const bool hit =
        atEnd.distance <= margin ||
        (query.features == Features::VertexFace ? pathMeetsPrism(query, margin) : sidesMeet(query, margin));
    return hit ? std::optional(impactAt(query, 0, atStart)) : std::nullopt;
  }

 private:
  /// Along one direction. Each volume lies within the hull of its corners, so this clears
  /// most pairs without the many tests of their sides.
  static double spaceBetweenHulls(const Query& q, const Vec3d& normal) {
    double first = std::numeric_limits<double>::infinity();
    double second = -first;
    for (int i = 0; i < 4; ++i) {
      const double from = dot(normal, q.start[i] - q.start[0]);
      const double to = dot(normal, q.end[i] - q.start[0]);
      if (i < firstCount(q.features)) {
        first = std::min({first, from, to});
      } else {
        second = std::max({second, from, to});
      }
    }
    return first - second;
  }

  bool pathMeetsPrism(const Query& q, double margin) {
    const auto& [p0, a0, b0, c0] = q.start;
    const auto& [p1, a1, b1, c1] = q.end;
    std::array<Facet, 8> prism{{{a0, b0, c0}, {a1, b1, c1}}};
    auto next = prism.begin() + 2;
    for (const auto& [i, j] : {std::pair{1, 2}, {2, 3}, {1, 3}})
      next = std::ranges::copy(sweptSide(q, i, j), next).out;
    const Segment path{p0, p1};
    // A path that meets no facet is all inside or all outside. These three tetrahedra fill the prism.
    return std::ranges::any_of(prism, [&](const Facet& facet) { return meets(path, facet, margin); }) ||
           insideTetrahedron(p0, {a0, b0, c0, c1}) || insideTetrahedron(p0, {a0, b0, b1, c1}) ||
           insideTetrahedron(p0, {a0, a1, b1, c1});
  }

  bool sidesMeet(const Query& q, double margin) {
    for (const Facet& a : sweptSide(q, 0, 1)) {
      for (const Facet& b : sweptSide(q, 2, 3)) {
        for (int k = 0; k < 3; ++k) {
          if (meets({a[k], a[(k + 1) % 3]}, b, margin) || meets({b[k], b[(k + 1) % 3]}, a, margin)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /// The edge-polygon test, with a margin round the polygon.
  bool meets(const Segment& s, const Facet& f, double margin) {
    ++operations;
    const auto near = [&](Features features, const FourPoints& p) {
      return closest(features, p).distance <= margin;
    };
    return segmentThroughTriangle(s[0], s[1], f[0], f[1], f[2]) ||
           near(Features::VertexFace, {s[0], f[0], f[1], f[2]}) ||
           near(Features::VertexFace, {s[1], f[0], f[1], f[2]}) ||
           near(Features::EdgeEdge, {s[0], s[1], f[0], f[1]}) ||
           near(Features::EdgeEdge, {s[0], s[1], f[1], f[2]}) ||
           near(Features::EdgeEdge, {s[0], s[1], f[2], f[0]});
  }
};

}  // namespace

Method sweptMethod() {
  return {.id = "swept",
          .source = "Huh, Metaxas and Badler 2001, section 2.1",
          .summary = "Overlap of the volumes that features sweep. Flags near misses, and gives no time.",
          .role = NarrowPhaseRole{construct<NarrowPhase, Swept>}};
}

}  // namespace pleat
