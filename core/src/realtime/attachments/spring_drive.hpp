// A spring drive pulls towards a target with limited force, for the grab and for a pin that has given way. It
// asks for the velocity (target − x) / kCatchUpTime, as an overdamped spring would, and gets as near to that
// as its force allows.
#pragma once

#include <algorithm>

#include "realtime/support/constants.hpp"
#include "realtime/support/points.hpp"

namespace pleat::realtime {

struct SpringDrive {
  Point targetMove;    // m, in this substep.
  float maxShift = 0;  // m; force × step² / mass.

  /// The correction for something that has gone `move` in this substep of `seconds`, and now has `offset` to
  /// go. It closes in at a speed that falls with the distance, so it acts as a damped spring and never
  /// overshoots.
  [[nodiscard]] Point shift(Point offset, Point move, float seconds) const {
    const Point error = offset - targetMove + move;
    const auto speed = static_cast<float>(
        std::clamp<double>(length(error) / kCatchUpTime, kMinCatchUpSpeed, kMaxDriveSpeed));
    return limited(targetMove + limited(error, speed * seconds) - move, maxShift);
  }

 private:
  static Point limited(Point v, float most) { return v * std::min(1.0F, most / (length(v) + kTiny)); }
};

}  // namespace pleat::realtime
