// A Verlet skin (Verlet 1967), which lets the CCD pass skip what lies still. When it last tested a pair, it
// either listed it as near or found it more than Margins::near apart. While each of the pair's particles
// stays within a small ball round its anchor, that distance cannot have shrunk to Margins::defended. A
// particle that leaves its ball has its pairs tested again, and gets a new anchor.
#pragma once

#include <algorithm>
#include <vector>

#include "realtime/broad_phase/margins.hpp"

namespace pleat::realtime {

class VerletSkin {
 public:
  VerletSkin(const Particles& particles, const Margins& margins)
      : margins_(margins), anchors_(particles.firstObstacle), leftSkin_(particles.firstObstacle, 1) {}

  /// Whether particle i may come to be at `p` without its pairs being tested.
  [[nodiscard]] bool allows(int i, Point p) const {
    const Point stray = p - anchors_[i];
    return known_ && dot3(stray, stray) < margins_.stray(i) * margins_.stray(i);
  }

  /// The CCD pass has accepted `x`, having tested the pairs of the `tested` particles there.
  void commit(const Points& x, const std::vector<char>& tested) {
    for (int i = 0; i < countOf(anchors_); ++i) {
      leftSkin_[i] = tested[i];
      if (tested[i] != 0) anchors_[i] = x[i];
    }
    known_ = true;
  }

  /// The CCD pass has accepted a state without testing it.
  void reset() {
    known_ = false;
    std::ranges::fill(leftSkin_, 1);
  }

  /// Whether it was in the last collision step.
  [[nodiscard]] bool hasLeftSkin(int i) const { return leftSkin_[i] != 0; }

  void archive(auto& archive) { archive(anchors_, leftSkin_, known_); }

 private:
  const Margins& margins_;
  Points anchors_;
  std::vector<char> leftSkin_;
  bool known_ = false;
};

}  // namespace pleat::realtime
