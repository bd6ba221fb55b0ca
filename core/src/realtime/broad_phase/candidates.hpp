// The broad phase of CCD: every vertex-face and edge-edge pair that may come within reach on the straight
// path between two states. The BVH finds triangles that are near, the normal-cone cull clears those that
// share a vertex, and the separating-axis cull most of the rest. Unlike the contact search, it misses none.
#pragma once

#include <vector>

#include "realtime/broad_phase/bvh.hpp"
#include "realtime/broad_phase/normal_cone_cull.hpp"
#include "realtime/broad_phase/pair.hpp"
#include "realtime/broad_phase/separating_axis_cull.hpp"
#include "realtime/broad_phase/surface.hpp"

namespace pleat::realtime {

class Candidates {
 public:
  /// Whether to list the features of elements that have a particle in common.
  enum class Neighbours : bool { LeftOut, Listed };

  /// `reach` is in metres, per particle.
  Candidates(const Particles& particles, const Surface& surface, std::vector<float> reach,
             Neighbours neighbours);

  /// Only pairs with a marked particle are listed, so that a second look at a few repairs is cheap.
  void markParticle(int i);
  void markPart(int part);
  /// For a part that has moved, even if by too little to mark it.
  void outdatePart(int part);
  void clearMarks() { tree_.clearMarks(); }

  /// Returns false, with no pairs, rather than let `workDone` pass `limit`.
  bool find(const Points& start, const Points& end, Work limit);

  [[nodiscard]] std::span<const Pair> pairs() const { return query_.found(); }

  void archive(auto& archive) { archive(tree_); }

 private:
  void fitLeaf(int leaf, const std::array<const Points*, 2>& ends, Boxes& boxes);
  [[nodiscard]] unsigned childPairs(int level, int a, int b) const;
  void cullLeaves(int a, std::span<const int> others, SeparatingAxisCull& cull, WorkBudget& budget) const;
  [[nodiscard]] bool isFanInDoubt(int particle) const;
  void cullFans(int from, int to, const Points& start, const Points& end, SeparatingAxisCull& cull,
                WorkBudget& budget) const;

  const Particles& particles_;
  const Surface& surface_;
  Neighbours neighbours_;
  std::vector<float> reach_;
  Bvh tree_;
  NormalConeCull normalCones_;
  OrderedQuery<Pair> query_;
};

}  // namespace pleat::realtime
