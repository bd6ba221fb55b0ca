// A bounding volume hierarchy (BVH) of moving boxes, with four children to a node, one per SIMD lane. It is
// refitted and never rebuilt, so its shape is implicit: node n of a level has the nodes 4n to 4n + 3 of the
// level below, and leaf n has the items 4n to 4n + 3.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "base/parallel.hpp"
#include "realtime/support/points.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// As a margin, it turns a box inside out, so that it meets nothing.
constexpr float kAbsent = -1e30F;

/// Four boxes, at the start and at the end of a straight motion. Two boxes that the same side separates at
/// both ends are apart all the way, which is a far tighter test than one on swept boxes.
struct Boxes {
  std::array<Lanes, 2> low, high;

  static Boxes none();
  /// Lane k comes to bound the four boxes of child k.
  void enclose(const Boxes* children);

  void fit(int end, const std::array<Lanes, 3>& corners, const Lanes& margin) {
    const auto& [a, b, c] = corners;
    low[end] = Lanes{min(min(a.x, b.x), c.x), min(min(a.y, b.y), c.y), min(min(a.z, b.z), c.z)} - margin;
    high[end] = Lanes{max(max(a.x, b.x), c.x), max(max(a.y, b.y), c.y), max(max(a.z, b.z), c.z)} + margin;
  }

  /// Bit j is set if box j may meet box `lane` of `other`.
  [[nodiscard]] unsigned meeting(const Boxes& other, int lane) const {
    const auto apartAlong = [&](Float4 Lanes::* axis) {
      return (((high[0].*axis) < (other.low[0].*axis)[lane]) &
              ((high[1].*axis) < (other.low[1].*axis)[lane])) |
             (((low[0].*axis) > (other.high[0].*axis)[lane]) &
              ((low[1].*axis) > (other.high[1].*axis)[lane]));
    };
    return (apartAlong(&Lanes::x) | apartAlong(&Lanes::y) | apartAlong(&Lanes::z)).bits() ^ kAllLanes;
  }
};

/// Bit 4 i + j is set if box i of `a` may meet box j of `b`.
inline unsigned meetingPairs(const Boxes& a, const Boxes& b) {
  return b.meeting(a, 0) | b.meeting(a, 1) << 4 | b.meeting(a, 2) << 8 | b.meeting(a, 3) << 12;
}

/// The pairs of children of which at least one is marked, in the same form.
inline unsigned markedPairs(unsigned marksOfA, unsigned marksOfB) {
  const unsigned firstOfEachRow =
      (marksOfA & 1) | (marksOfA & 2) << 3 | (marksOfA & 4) << 6 | (marksOfA & 8) << 9;
  return firstOfEachRow * kAllLanes | marksOfB * 0x1111;
}

class Bvh {
 public:
  /// Whether `boxes(0, leaf)` may be asked for. Those are three quarters of the tree's memory.
  enum class Items : bool { Forgotten, Kept };

  /// The top level of a tree with room for `leaves` leaves.
  static int heightFor(int leaves);

  /// Every leaf starts out of date.
  Bvh(int leaves, int height, Items items = Items::Kept);

  void mark(int item) { marks_[0][item / 4] |= 1U << (item % 4); }
  void markLeaves(int from, int to);
  /// Has leaves refitted without marking their items.
  void outdateLeaves(int from, int to);
  void clearMarks();

  /// Calls `fit(leaf, boxes)` for each leaf that is marked or out of date, and perhaps its siblings, and
  /// refits and marks the nodes above.
  template <class Fit>
  void refit(const Fit& fit) {
    parallelFor((leaves_ + 3) / 4, kGrain, [&](int from, int to) {
      std::array<Boxes, 4> scratch;
      for (int node = from; node < to; ++node) {
        if (!inheritMarks(1, node)) continue;
        const bool kept = !levels_[0].empty();
        Boxes* children = kept ? &levels_[0][4 * static_cast<std::size_t>(node)] : scratch.data();
        for (int leaf = 4 * node; leaf < 4 * node + 4; ++leaf) {
          if (leaf >= leaves_) {
            children[leaf & 3] = Boxes::none();
          } else if (!kept || isRefitted(leaf)) {
            fit(leaf, children[leaf & 3]);
          }
        }
        levels_[1][node].enclose(children);
      }
    });
    workDone += (std::ssize(marks_[0]) - std::ranges::count(marks_[0], 0)) * cost::kLeafFit;
    refitUpperLevels();
  }

  [[nodiscard]] int height() const { return countOf(levels_) - 1; }
  [[nodiscard]] const Boxes& boxes(int level, int node) const { return levels_[level][node]; }
  /// A bit for each child that holds a marked item.
  [[nodiscard]] unsigned marks(int level, int node) const { return marks_[level][node] & kAllLanes; }
  [[nodiscard]] bool isRefitted(int leaf) const { return marks_[0][leaf] != 0; }

  void archive(auto& archive) { archive(levels_, marks_); }

 private:
  static constexpr unsigned kOutOfDate = 0b10000;
  static constexpr int kGrain = 16;  // Nodes.

  /// Returns whether the node needs refitting.
  bool inheritMarks(int level, int node);
  void refitUpperLevels();

  int leaves_;
  std::vector<std::vector<Boxes>> levels_;
  std::vector<std::vector<std::uint8_t>> marks_;
};

}  // namespace pleat::realtime
