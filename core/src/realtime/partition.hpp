// Sorts a scene's bodies into islands, by the boxes within which they stay.
//
// An obstacle that stands still is copied into each island near it. One that moves may have to give way, so
// it can be in one island only, and unites the bodies near it; so does a large mesh, whose copies would be
// dear.
#pragma once

#include <vector>

#include "base/disjoint_sets.hpp"
#include "geometry/bounds.hpp"
#include "model/solver.hpp"

namespace pleat::realtime {

/// Parts are numbered as in Subscene.
class Partition {
 public:
  explicit Partition(const Model& scene);

  /// Gives each part the box that it is expected to stay in during the next frame, if `reach` is 1. With
  /// more, the boxes are that many times as generous.
  void predict(const State& state, double reach);
  /// Makes a body's box `bounds`, or widens it to hold that.
  void set(int body, const Bounds& bounds) { boxes_[body] = bounds; }
  void widen(int body, const Bounds& bounds) { boxes_[body].add(bounds); }

  /// Whether the present islands keep together all parts whose boxes meet.
  [[nodiscard]] bool isSound();
  /// The smallest islands that do, each as its parts in rising order.
  [[nodiscard]] std::vector<std::vector<int>> islands();
  /// How many those are. It allocates nothing.
  [[nodiscard]] int countIslands();
  /// Makes these the present islands.
  void adopt(const std::vector<std::vector<int>>& islands);

 private:
  [[nodiscard]] bool isShared(int obstacle) const;
  [[nodiscard]] Bounds boundsOf(int obstacle, const State& state, double seconds) const;
  /// Calls `visit(body, other part)` for the parts whose boxes meet.
  template <class Visit>
  void forEachMeeting(const Visit& visit);
  /// Leaves in `sets_` what must be on one island.
  void unite();

  const Model& scene_;
  int bodyCount_;
  std::vector<Bounds> startBounds_;  // Per obstacle.
  std::vector<Bounds> boxes_;        // Per part.
  std::vector<int> order_;           // The parts, by where their boxes begin along x.
  DisjointSets sets_;

  std::vector<std::vector<int>> present_;
  std::vector<int> islandOf_;  // Per body.
  std::vector<int> copies_;    // Per obstacle: how many of the present islands have it.
};

}  // namespace pleat::realtime
