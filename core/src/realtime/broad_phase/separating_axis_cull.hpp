// The separating-axis cull. A pair cannot touch on a straight path if, along one axis, there is a gap between
// its two sides at both ends of the path (see gapAlong). Pairs of triangles are tested first, then the
// vertex-face and edge-edge pairs of those that remain. They pass through a few dozen at a time, so only the
// survivors are stored.
#pragma once

#include <span>

#include "realtime/broad_phase/pair.hpp"
#include "realtime/broad_phase/surface.hpp"
#include "realtime/support/ordered_query.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {

class SeparatingAxisCull {
 public:
  /// `reach` is in metres, per particle.
  SeparatingAxisCull(const Surface& surface, std::span<const float> reach, const Points& start,
                     const Points& end, Worklist<Pair>& kept, WorkBudget& budget)
      : surface_(surface),
        reach_(reach.data()),
        start_(start.data()),
        end_(end.data()),
        kept_(kept),
        budget_(budget) {}

  /// `pairs` has bit 4 i + j for element i of leaf `a` and element j of leaf `b`.
  void addElements(int a, int b, unsigned pairs) {
    for (int i = 0; i < 4; ++i) {
      elements_.pushLanes(pairs >> (4 * i) & kAllLanes, [=](int j) { return Edge{4 * a + i, 4 * b + j}; });
    }
    if (elements_.size() >= kChunkSize) cullElements();
  }

  /// For two elements that are known to be close.
  void addFeatures(int a, int b);

  /// Call last.
  void finish();

 private:
  [[nodiscard]] unsigned unseparatedElements(const Edge* four) const;
  template <PairKind Kind>
  [[nodiscard]] unsigned unseparatedFeatures(const Quad* four) const;
  void cullElements();
  void cullFeatures();

  const Surface& surface_;
  const float* reach_;
  const Point* start_;
  const Point* end_;
  Worklist<Pair>& kept_;
  WorkBudget& budget_;
  ShortList<Edge, kChunkSize + 16> elements_;
  ShortList<Quad, kChunkSize + 9> vertexFace_, edgeEdge_;
};

}  // namespace pleat::realtime
