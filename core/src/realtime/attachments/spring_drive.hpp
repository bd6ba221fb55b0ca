// A spring drive pulls towards a target with limited force, for the grab and for a pin that has given way. It
// asks for the velocity (target − x) / kCatchUpTime, as an overdamped spring would, or less where it could
// not stop in time, and gets as near to that as its force allows.
#pragma once

#include <algorithm>
#include <cmath>

#include "realtime/support/constants.hpp"
#include "realtime/support/points.hpp"

namespace pleat::realtime {

struct SpringDrive {
  Point targetMove;    // m, in this substep.
  float maxShift = 0;  // m; force × step² / mass.
  float braking = 0;   // m/s²: what that force does to all that it pulls.

  /// m/s, at `distance` from the target. It is no more than √(braking × distance), from which half of its
  /// force can stop it. The other half is for gravity, and for what swings.
  [[nodiscard]] double speedAt(double distance) const {
    return std::min(distance / kCatchUpTime, std::sqrt(braking * distance));
  }

  /// The correction for something that has gone `move` in this substep of `seconds`, and now has `offset` to
  /// go.
  [[nodiscard]] Point shift(Point offset, Point move, float seconds) const {
    const Point error = offset - targetMove + move;
    const auto speed = static_cast<float>(std::max(speedAt(length(error)), kMinCatchUpSpeed));
    return limited(targetMove + limited(error, speed * seconds) - move, maxShift);
  }

 private:
  static Point limited(Point v, float most) { return v * std::min(1.0F, most / (length(v) + kTiny)); }
};

}  // namespace pleat::realtime
