#include "realtime/broad_phase/separating_axis_cull.hpp"

#include <algorithm>

namespace pleat::realtime {
namespace {

Edge sideOf(const Triangle& element, int side) {
  const int a = element[side];
  const int b = element[side == 2 ? 0 : side + 1];
  return {std::min(a, b), std::max(a, b)};
}

}  // namespace

// Neither normal nor the line of centres separates them.
inline unsigned SeparatingAxisCull::unseparatedElements(const Edge* four) const {
  std::array<const Triangle*, 4> a{};
  std::array<const Triangle*, 4> b{};
  for (int lane = 0; lane < 4; ++lane) {
    a[lane] = &surface_.elements[four[lane][0]];
    b[lane] = &surface_.elements[four[lane][1]];
  }
  const auto reachOf = [&](int lane) { return reach_[(*a[lane])[0]] + reach_[(*b[lane])[0]]; };
  const Float4 reach(reachOf(0), reachOf(1), reachOf(2), reachOf(3));
  struct Corners {
    Lanes a1, a2, b0, b1, b2;  // Relative to the first corner of a.

    [[nodiscard]] Float4 gapAlong(const Lanes& axis) const {
      return min(min(dot(b0, axis), dot(b1, axis)), dot(b2, axis)) -
             max(max(dot(a1, axis), dot(a2, axis)), 0.0F);
    }
  };
  const auto cornersAt = [&](const Point* x) {
    const auto corner = [&](const std::array<const Triangle*, 4>& of, int k) {
      return toLanes(x[(*of[0])[k]] - x[(*a[0])[0]], x[(*of[1])[k]] - x[(*a[1])[0]],
                     x[(*of[2])[k]] - x[(*a[2])[0]], x[(*of[3])[k]] - x[(*a[3])[0]]);
    };
    return Corners{corner(a, 1), corner(a, 2), corner(b, 0), corner(b, 1), corner(b, 2)};
  };
  const Corners p = cornersAt(start_);
  const Corners q = cornersAt(end_);
  const Lanes centres = p.b0 + p.b1 + p.b2 - p.a1 - p.a2;
  const auto separatedBy = [&](const Lanes& direction) {
    const Lanes axis = normalized(direction) * select(dot(direction, centres) < 0.0F, -1.0F, 1.0F);
    return (min(p.gapAlong(axis), q.gapAlong(axis)) > reach).bits();
  };
  // Most pairs lie side by side in one sheet, or else face to face in two.
  const bool oneSheet = surface_.leaves[four[0][0] >> 2].part == surface_.leaves[four[0][1] >> 2].part;
  const Lanes normal = cross(p.a1, p.a2);
  unsigned separated = separatedBy(oneSheet ? centres : normal);
  if (separated != kAllLanes) separated |= separatedBy(oneSheet ? normal : centres);
  if (separated != kAllLanes) separated |= separatedBy(cross(p.b1 - p.b0, p.b2 - p.b0));
  return separated ^ kAllLanes;
}

// The slab between their closest points at the start does not separate them.
template <PairKind Kind>
unsigned SeparatingAxisCull::unseparatedFeatures(const Quad* four) const {
  const Offsets<Float4> start = gatherOffsets(start_, four);
  const Offsets<Float4> end = gatherOffsets(end_, four);
  const Lanes axis = normalized(closestPoints<Kind>(start).separation);
  const auto reachOf = [&](int lane) { return reach_[four[lane][0]] + reach_[four[lane][3]]; };
  const Float4 reach(reachOf(0), reachOf(1), reachOf(2), reachOf(3));
  return (min(gapAlong<Kind>(start, axis), gapAlong<Kind>(end, axis)) > reach).bits() ^ kAllLanes;
}

void SeparatingAxisCull::cullElements() {
  budget_.add(elements_.size() * cost::kElementPair);
  ShortList<Edge, kChunkSize + 16> close;
  elements_.drainInFours([&](const Edge* four) { return unseparatedElements(four); },
                         [&](const Edge& pair) { close.pushIf(true, pair); });
  for (const auto [a, b] : close.items()) addFeatures(a, b);
}

void SeparatingAxisCull::addFeatures(int a, int b) {
  for (const auto& [from, to] : {Edge{a, b}, Edge{b, a}}) {
    const Triangle& face = surface_.elements[to];
    // An edge meets a vertex by that vertex's own edges, unless it has none.
    if (!isFace(face) && (!isPoint(surface_.elements[from]) || (isPoint(face) && from > to))) continue;
    forEachBit(surface_.owned[from].corners, [&, from = from](int corner) {
      const int v = surface_.elements[from][corner];
      vertexFace_.pushIf(v != face[0] && v != face[1] && v != face[2], {v, face[0], face[1], face[2]});
    });
  }
  forEachBit(surface_.owned[a].sides, [&](int i) {
    const Edge p = sideOf(surface_.elements[a], i);
    forEachBit(surface_.owned[b].sides, [&](int j) {
      const Edge q = sideOf(surface_.elements[b], j);
      edgeEdge_.pushIf(p[0] != q[0] && p[0] != q[1] && p[1] != q[0] && p[1] != q[1],
                       p[0] < q[0] ? Quad{p[0], p[1], q[0], q[1]} : Quad{q[0], q[1], p[0], p[1]});
    });
  });
  if (std::max(vertexFace_.size(), edgeEdge_.size()) >= kChunkSize) cullFeatures();
}

void SeparatingAxisCull::cullFeatures() {
  budget_.add((vertexFace_.size() + edgeEdge_.size()) * cost::kFeaturePair);
  vertexFace_.drainInFours([&](const Quad* four) { return unseparatedFeatures<PairKind::VertexFace>(four); },
                           [&](const Quad& q) { kept_.push({PairKind::VertexFace, q}); });
  edgeEdge_.drainInFours([&](const Quad* four) { return unseparatedFeatures<PairKind::EdgeEdge>(four); },
                         [&](const Quad& q) { kept_.push({PairKind::EdgeEdge, q}); });
}

void SeparatingAxisCull::finish() {
  cullElements();
  cullFeatures();
}

}  // namespace pleat::realtime
