// A spring drive pulls towards a target with limited force, for the grab and for a pin that has given way. It
// asks for the velocity (target − x) / kCatchUpTime, as an overdamped spring would, and gets as near to that
// as its force allows.
#pragma once

#include <algorithm>
#include <cmath>

#include "realtime/support/constants.hpp"
#include "realtime/support/points.hpp"

namespace pleat::realtime {

struct SpringDrive {
  Point targetMove;    // m, in this substep.
  float maxShift = 0;  // m; force × step² / mass.

  /// The correction for something that has gone `move` in this substep of `seconds`, and now has `offset` to
  /// go. From afar it closes in no faster than it can stop, which is √(2 a d) at a distance d.
  [[nodiscard]] Point shift(Point offset, Point move, float seconds) const {
    const Point error = offset - targetMove + move;
    const double distance = length(error);
    const auto speed = static_cast<float>(std::max(
        std::min(distance / kCatchUpTime, std::sqrt(2 * kDriveAcceleration * distance)), kMinCatchUpSpeed));
    return limited(targetMove + limited(error, speed * seconds) - move, maxShift);
  }

 private:
  static Point limited(Point v, float most) { return v * std::min(1.0F, most / (length(v) + kTiny)); }
};

}  // namespace pleat::realtime
