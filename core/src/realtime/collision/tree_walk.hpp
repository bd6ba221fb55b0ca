// Walks two box trees of one height together, a level at a time. Each function returns false rather than let
// `work` pass `limit` by much.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "realtime/scratch.hpp"
#include "realtime/work.hpp"
#include "realtime/worklist.hpp"

namespace pleat::realtime {

class TreeWalk {
 public:
  using NodePair = std::array<int, 2>;

  /// Descends from the roots to pairs of leaves. `childPairs(level, a, b)` returns the pairs of children to
  /// go on with, as `meetingPairs` does.
  template <class ChildPairs>
  bool descend(int height, const ChildPairs& childPairs, Work& work, Work limit) {
    for (Worklist<NodePair>& pairs : pairs_) pairs.clear();
    pairs_[height & 1].push({0, 0});
    for (level_ = height; level_ > 0; --level_) {
      const Worklist<NodePair>& parents = pairs();
      if (work + parents.size() * cost::kNodePair > limit) return false;
      work += parents.size() * cost::kNodePair;
      const auto addChildren = [&, level = level_](Worklist<NodePair>& children, int from, int to) {
        for (const auto [a, b] : parents.piece(from, to)) {
          children.makeRoom(16);
          forEachBit(childPairs(level, a, b),
                     [&, a = a, b = b](int bit) { children.pushIf(true, childPair(a, b, bit)); });
        }
      };
      pairs_[~level_ & 1].clear();
      pairs_[~level_ & 1].appendInParallel(parents.size(), kChunkSize, addChildren);
    }
    return true;
  }

  /// Fills `found` from the pairs of leaves. `sift(pairs, list)` is given at most kChunkSize of them, so that
  /// the many candidates that it rejects are never stored, and returns its work.
  template <class T, class Sift>
  bool sift(Worklist<T>& found, const Sift& sift, Work& work, Work limit) const {
    found.clear();
    for (int first = 0; first < pairs().size() && work <= limit; first += kPairsPerLook) {
      std::atomic<Work> spent = 0;
      const auto siftShare = [&](Worklist<T>& list, int begin, int end) {
        Work own = 0;
        forEachChunk(first + begin, first + end,
                     [&](int from, int to) { own += sift(pairs().piece(from, to), list); });
        spent += own;
      };
      found.appendInParallel(std::min(kPairsPerLook, pairs().size() - first), kChunkSize, siftShare);
      work += spent;
    }
    return work <= limit;
  }

  static NodePair childPair(int a, int b, int bit) { return {4 * a + (bit >> 2), 4 * b + (bit & 3)}; }

  /// The pairs of nodes at the level that the walk has reached.
  [[nodiscard]] const Worklist<NodePair>& pairs() const { return pairs_[level_ & 1]; }
  [[nodiscard]] int level() const { return level_; }

 private:
  static constexpr int kPairsPerLook = 2048;  // At the budget.

  std::array<Worklist<NodePair>, 2> pairs_;  // Of even levels, and of odd ones.
  int level_ = 0;
};

}  // namespace pleat::realtime
