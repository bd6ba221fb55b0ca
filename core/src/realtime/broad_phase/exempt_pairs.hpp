// The pairs that collisions ignore, because floats cannot tell which side of each other they are on.
#pragma once

#include <algorithm>
#include <vector>

#include "geometry/mesh.hpp"
#include "realtime/broad_phase/pair.hpp"

namespace pleat::realtime {

/// Pairs that neither contacts nor the CCD pass look at, those that touch from the start, and those that meet
/// at a join.
class ExemptPairs {
 public:
  /// `joined` is as `joinedParticles` gives it.
  explicit ExemptPairs(std::vector<Edge> joined) : joined_(std::move(joined)) {}

  void add(const std::vector<Pair>& pairs) {
    pairs_.insert(pairs_.end(), pairs.begin(), pairs.end());
    std::sort(pairs_.begin(), pairs_.end());
  }

  template <class Predicate>
  void removeIf(const Predicate& predicate) {
    std::erase_if(pairs_, predicate);
  }

  [[nodiscard]] const std::vector<Pair>& touching() const { return pairs_; }

  [[nodiscard]] bool contains(const Pair& pair) const {
    return (!pairs_.empty() && std::binary_search(pairs_.begin(), pairs_.end(), pair)) ||
           (!joined_.empty() && isJoined(pair));
  }

  void archive(auto& archive) { archive(pairs_); }

 private:
  [[nodiscard]] bool isJoined(const Pair& pair) const {
    const int split = pair.kind == PairKind::EdgeEdge ? 2 : 1;
    for (int a = 0; a < split; ++a) {
      for (int b = split; b < 4; ++b) {
        if (std::ranges::binary_search(joined_, Edge{pair.particles[a], pair.particles[b]})) return true;
      }
    }
    return false;
  }

  std::vector<Edge> joined_;
  std::vector<Pair> pairs_;
};

}  // namespace pleat::realtime
