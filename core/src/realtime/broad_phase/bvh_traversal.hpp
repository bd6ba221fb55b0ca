// Finds the leaves of two BVHs whose boxes meet, by walking both together, depth first, so that no list of
// pairs is ever stored. For threads, the first tree is cut into *branches*, each of which is walked against
// all of the second.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "realtime/support/ordered_query.hpp"

namespace pleat::realtime {

constexpr int kMaxOthers = 256;
constexpr int kBranchLevel = 3;  // A branch has 64 leaves.

inline int branchesFor(int leaves) { return (std::max(leaves - 1, 0) >> (2 * kBranchLevel)) + 1; }

/// `childPairs(level, a, b)` returns the pairs of children to go on with, as `meetingPairs` does.
/// `visit(leaf, others)` is given a leaf of the first tree and up to kMaxOthers that it meets in the second.
template <class ChildPairs, class Visit>
class BvhTraversal {
 public:
  BvhTraversal(int branch, ChildPairs childPairs, Visit visit, WorkBudget& budget)
      : branch_(branch), childPairs_(childPairs), visit_(visit), budget_(budget) {}

  void fromRoots(int height) { descend(height, 0, std::array{0}); }

 private:
  void descend(int level, int a, std::span<const int> others) {
    constexpr int kAtOnce = kMaxOthers / 4;
    for (int first = 0; first < countOf(others) && !budget_.isOverdrawn(); first += kAtOnce) {
      std::array<ShortList<int, kMaxOthers>, 4> met;  // By each child of `a`.
      for (const int b : others.subspan(first, std::min(kAtOnce, countOf(others) - first))) {
        const unsigned pairs = childPairs_(level, a, b);
        for (int i = 0; i < 4; ++i)
          met[i].pushLanes(pairs >> (4 * i) & kAllLanes, [b](int lane) { return 4 * b + lane; });
      }
      budget_.add(std::min(kAtOnce, countOf(others) - first) * cost::kNodePair);
      for (int i = 0; i < 4; ++i) {
        if (met[i].size() == 0 || !isOnBranch(level - 1, 4 * a + i)) continue;
        if (level == 1) {
          visit_(4 * a + i, met[i].items());
        } else {
          descend(level - 1, 4 * a + i, met[i].items());
        }
      }
    }
  }

  [[nodiscard]] bool isOnBranch(int level, int node) const {
    return level < kBranchLevel || node == branch_ >> (2 * (level - kBranchLevel));
  }

  int branch_;
  ChildPairs childPairs_;
  Visit visit_;
  WorkBudget& budget_;
};

}  // namespace pleat::realtime
