// The guard's broad phase: every vertex-face and edge-edge pair that may come within reach on the straight
// path between two states. Unlike the contact search, it misses none.
#pragma once

#include <vector>

#include "realtime/collision/box_tree.hpp"
#include "realtime/collision/pair.hpp"
#include "realtime/collision/surface.hpp"
#include "realtime/collision/tree_walk.hpp"
#include "realtime/guard/flat_fans.hpp"

namespace pleat::realtime {

class Candidates {
 public:
  /// Whether to list the features of elements that have a particle in common.
  enum class Neighbours : bool { LeftOut, Listed };

  /// `reach` is in metres, per particle.
  Candidates(const Particles& particles, const Surface& surface, std::span<const float> reach,
             Neighbours neighbours);

  /// Only pairs with a marked particle are listed, so that a second look at a few repairs is cheap.
  void markParticle(int i);
  void markPart(int part);
  /// For a part that has moved, even if by too little to mark it.
  void outdatePart(int part);
  void clearMarks() { tree_.clearMarks(); }

  /// Returns false, with the lists incomplete, rather than let `work` pass `limit`.
  bool find(const Points& start, const Points& end, Work& work, Work limit);

  [[nodiscard]] Worklist<Quad>& pairs(PairKind kind) {
    return kind == PairKind::EdgeEdge ? edgeEdge_ : vertexFace_;
  }

  /// After `find` has given up: a part with a large share of the pairs that it had in hand.
  [[nodiscard]] int crowdedPart();

 private:
  void fitLeaf(int leaf, const std::array<const Points*, 2>& ends, Boxes& boxes);
  [[nodiscard]] unsigned childPairs(int level, int a, int b) const;
  [[nodiscard]] unsigned unseparated(const TreeWalk::NodePair* pairs, const Points& start,
                                     const Points& end) const;
  Work addCloseElements(std::span<const TreeWalk::NodePair> leaves, const Points& start, const Points& end,
                        Worklist<TreeWalk::NodePair>& close) const;
  [[nodiscard]] bool isFanInDoubt(int particle) const;
  void addFoldedFans(const Points& start, const Points& end, Work& work, Work limit);
  void addFeatures(int a, int b);
  [[nodiscard]] Work pendingWork() const {
    return (vertexFace_.size() + edgeEdge_.size()) * cost::kFeaturePair;
  }

  const Particles& particles_;
  const Surface& surface_;
  Neighbours neighbours_;
  std::vector<Float4> reach_;  // Per leaf.
  BoxTree tree_;
  TreeWalk walk_;
  FlatFans flatFans_;
  Worklist<TreeWalk::NodePair> close_;
  Worklist<int> foldedFans_;
  Worklist<Quad> vertexFace_, edgeEdge_;
};

}  // namespace pleat::realtime
