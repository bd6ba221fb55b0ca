// What a scene's events may change while it runs.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/vec3.hpp"

namespace pleat {

struct Wind {
  static constexpr double kAirDensity = 1.2;       // kg/m³
  static constexpr double kDragCoefficient = 1.2;  // Of a flat plate.

  Vec3d velocity;   // m/s
  double gust = 0;  // The most by which the speed varies, as a fraction of it.
  int seed = 1;

  /// The velocity of the air, which is the same everywhere. It has the same bits on every platform.
  [[nodiscard]] Vec3d at(double time) const;
};

struct Conditions {
  Vec3d gravity;
  double friction = 0;
  std::vector<std::optional<double>> obstacleFrictions;
  std::optional<Wind> wind;
};

/// From the first frame that starts at or after `time`, all of `conditions` hold.
struct Event {
  double time = 0;  // s
  Conditions conditions;
};

/// The event that holds during the frame that starts after `frame` others, if any does.
const Event* latestEvent(std::span<const Event> events, int frame, double fps);

}  // namespace pleat
