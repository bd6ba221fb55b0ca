#pragma once

#include <algorithm>
#include <vector>

#include "realtime/collision/pair.hpp"

namespace pleat::realtime {

/// Pairs that neither contacts nor the guard look at, such as those that touch from the start.
class ExemptPairs {
 public:
  void add(const std::vector<Pair>& pairs) {
    pairs_.insert(pairs_.end(), pairs.begin(), pairs.end());
    std::sort(pairs_.begin(), pairs_.end());
  }

  template <class Predicate>
  void removeIf(const Predicate& predicate) {
    std::erase_if(pairs_, predicate);
  }

  [[nodiscard]] bool contains(const Pair& pair) const {
    return !pairs_.empty() && std::binary_search(pairs_.begin(), pairs_.end(), pair);
  }

 private:
  std::vector<Pair> pairs_;
};

}  // namespace pleat::realtime
