// Union-find over the numbers from 0.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace pleat {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) { reset(); }

  /// Puts each item in a set of its own.
  void reset() { std::iota(parents_.begin(), parents_.end(), 0); }

  /// The lowest member of the item's set.
  int find(int item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void unite(int a, int b) {
    const auto [low, high] = std::minmax({find(a), find(b)});
    parents_[high] = low;
  }

  /// Each in rising order, and in the order of their lowest members.
  std::vector<std::vector<int>> all() {
    std::vector<std::vector<int>> sets(parents_.size());
    for (int item = 0; item < std::ssize(parents_); ++item) sets[find(item)].push_back(item);
    std::erase(sets, std::vector<int>{});
    return sets;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace pleat
