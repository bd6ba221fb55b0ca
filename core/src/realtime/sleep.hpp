// An island that has come to rest sleeps: it takes no steps until something disturbs it. Rest is judged by
// positions over a length of time, and not by speeds, so a slow slide or a small swing is not mistaken for
// it.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/model.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {

class Sleep {
 public:
  explicit Sleep(const Model& model)
      : anchors_(model.positions.size()),
        distance_(model.tolerance * model.thickness),
        framesToSleep_(kRestTime * model.fps) {}

  [[nodiscard]] bool isAsleep() const { return stillFrames_ > framesToSleep_; }
  void wake() { stillFrames_ = -1; }

  void wakeIfChanged(const Conditions& now) {
    if (now.gravity != last_.gravity || now.friction != last_.friction ||
        now.obstacleFrictions != last_.obstacleFrictions)
      wake();
    last_ = now;
  }

  /// After each frame. The island's particles are those `ranges` of the scene's `positions`.
  void watch(std::span<const Edge> ranges, std::span<const Vec3d> positions) {
    if (isAsleep()) return;
    bool still = stillFrames_ >= 0;
    auto anchor = anchors_.begin();
    for (const auto [from, to] : ranges) {
      for (int i = from; i < to && still; ++i) still = norm(positions[i] - *anchor++) < distance_;
    }
    stillFrames_ = still ? stillFrames_ + 1 : 0;
    if (still) return;
    anchor = anchors_.begin();
    for (const auto [from, to] : ranges)
      anchor = std::ranges::copy(positions.subspan(from, to - from), anchor).out;
  }

  void archive(auto& archive) {
    archive(anchors_, stillFrames_, last_.gravity, last_.friction, last_.obstacleFrictions);
  }

 private:
  std::vector<Vec3d> anchors_;  // Where the particles have stayed,
  int stillFrames_ = -1;        // and for how long. It is −1 until the anchors are set.
  Conditions last_;
  /// m that a resting particle may stray. The thickness is the finest length that a scene shows.
  double distance_;
  double framesToSleep_;
};

}  // namespace pleat::realtime
