#include "realtime/broad_phase/bvh.hpp"

#include <algorithm>

namespace pleat::realtime {

Boxes Boxes::none() {
  Boxes boxes;
  for (int end = 0; end < 2; ++end) boxes.fit(end, {}, {kAbsent, kAbsent, kAbsent});
  return boxes;
}

void Boxes::enclose(const Boxes* children) {
  for (int end = 0; end < 2; ++end) {
    for (Float4 Lanes::* axis : {&Lanes::x, &Lanes::y, &Lanes::z}) {
      const auto lows = transpose(children[0].low[end].*axis, children[1].low[end].*axis,
                                  children[2].low[end].*axis, children[3].low[end].*axis);
      const auto highs = transpose(children[0].high[end].*axis, children[1].high[end].*axis,
                                   children[2].high[end].*axis, children[3].high[end].*axis);
      low[end].*axis = min(min(lows[0], lows[1]), min(lows[2], lows[3]));
      high[end].*axis = max(max(highs[0], highs[1]), max(highs[2], highs[3]));
    }
  }
}

int Bvh::heightFor(int leaves) {
  int height = 1;
  while (1 << (2 * height) < leaves) ++height;
  return height;
}

Bvh::Bvh(int leaves, int height, Items items) : leaves_(leaves) {
  for (int level = 0, nodes = std::max(leaves, 1); level <= height; ++level) {
    nodes = (nodes + 3) / 4;
    levels_.emplace_back(level > 0 || items == Items::Kept ? 4 * nodes : 0, Boxes::none());
    marks_.emplace_back(4 * nodes);
  }
  outdateLeaves(0, leaves);
}

void Bvh::markLeaves(int from, int to) {
  std::fill(marks_[0].begin() + from, marks_[0].begin() + to, kAllLanes);
}

void Bvh::outdateLeaves(int from, int to) {
  for (int leaf = from; leaf < to; ++leaf) marks_[0][leaf] |= kOutOfDate;
}

void Bvh::clearMarks() { std::ranges::fill(marks_[0], 0); }

bool Bvh::inheritMarks(int level, int node) {
  unsigned marked = 0;
  for (int child = 0; child < 4; ++child) {
    const unsigned own = marks_[level - 1][4 * node + child];
    marked |= ((own & kAllLanes) != 0 ? 1U : 0U) << child | (own & kOutOfDate);
  }
  marks_[level][node] = static_cast<std::uint8_t>(marked);
  return marked != 0;
}

void Bvh::refitUpperLevels() {
  for (int level = 2; level <= height(); ++level) {
    parallelFor(countOf(marks_[level - 1]) / 4, 3 * kGrain, [&](int from, int to) {
      for (int node = from; node < to; ++node) {
        if (inheritMarks(level, node))
          levels_[level][node].enclose(&levels_[level - 1][4 * static_cast<std::size_t>(node)]);
      }
    });
  }
}

}  // namespace pleat::realtime
