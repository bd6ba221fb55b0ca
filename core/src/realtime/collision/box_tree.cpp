#include "realtime/collision/box_tree.hpp"

#include <algorithm>

namespace pleat::realtime {
namespace {

/// Lane k of the result bounds the four boxes of child k.
void enclose(const Boxes* children, Boxes& parent) {
  for (int end = 0; end < 2; ++end) {
    for (Float4 Lanes::* axis : {&Lanes::x, &Lanes::y, &Lanes::z}) {
      const auto low = transpose(children[0].low[end].*axis, children[1].low[end].*axis,
                                 children[2].low[end].*axis, children[3].low[end].*axis);
      const auto high = transpose(children[0].high[end].*axis, children[1].high[end].*axis,
                                  children[2].high[end].*axis, children[3].high[end].*axis);
      parent.low[end].*axis = min(min(low[0], low[1]), min(low[2], low[3]));
      parent.high[end].*axis = max(max(high[0], high[1]), max(high[2], high[3]));
    }
  }
}

}  // namespace

int BoxTree::heightFor(int leaves) {
  int height = 1;
  while (1 << (2 * height) < leaves) ++height;
  return height;
}

BoxTree::BoxTree(int leaves, int height) : leaves_(leaves) {
  Boxes empty;
  for (int end = 0; end < 2; ++end) empty.fit(end, {}, {kAbsent, kAbsent, kAbsent});
  for (int level = 0, nodes = std::max(leaves, 1); level <= height; ++level) {
    nodes = (nodes + 3) / 4;
    levels_.emplace_back(4 * nodes, empty);
    marks_.emplace_back(4 * nodes);
  }
  outdateLeaves(0, leaves);
}

void BoxTree::markLeaves(int from, int to) {
  std::fill(marks_[0].begin() + from, marks_[0].begin() + to, kAllLanes);
}

void BoxTree::outdateLeaves(int from, int to) {
  for (int leaf = from; leaf < to; ++leaf) marks_[0][leaf] |= kOutOfDate;
}

void BoxTree::clearMarks() { std::ranges::fill(marks_[0], 0); }

void BoxTree::refitAboveLeaves() {
  for (int level = 1; level <= height(); ++level) {
    const std::vector<std::uint8_t>& below = marks_[level - 1];
    parallelFor(countOf(below) / 4, kGrain, [&](int from, int to) {
      for (int first = 4 * from; first < 4 * to; first += 4) {
        unsigned marked = 0;
        for (int child = 0; child < 4; ++child) {
          marked |= ((below[first + child] & kAllLanes) != 0 ? 1U : 0U) << child |
                    (below[first + child] & kOutOfDate);
        }
        marks_[level][first / 4] = static_cast<std::uint8_t>(marked);
        if (marked != 0) enclose(&levels_[level - 1][first], levels_[level][first / 4]);
      }
    });
  }
}

}  // namespace pleat::realtime
