#pragma once

#include <algorithm>
#include <cstdint>

#include "support/random_scene.hpp"

namespace pleat::test {

/// What became of one random scene.
struct RoughRide {
  int vertices = 0;
  int frames = 0;
  bool driven = false;
  int faultyFrames = 0;  // With a crossing, something behind the floor, or a number that is not finite.
  int unresolvedFrames = 0;
  double finalStretch = 0;  // The 99th percentile, 1.5 s after letting go.
  bool stillHeld = false;   // At the end, by a pin or by an obstacle that is pressing on it.
  // These three are fractions, and zero in a scene that cannot show them.
  double energyGained = 0;  // Of what the scene has to give, if nothing drives it.
  double momentumLost = 0;  // Of what the bodies carry, if there is no obstacle, pin or hand.
  double fallError = 0;     // Of ½ g t², by a body that touches nothing.
  long long totalWork = 0;
  long long mostWork = 0;  // In one frame.
  double totalMs = 0;
  double mostMs = 0;

  [[nodiscard]] bool keepsTheLaws() const {
    return std::max({energyGained, momentumLost, fallError}) <= 0.01;
  }
};

RoughRide ride(std::uint32_t seed, Cast cast = Cast::Cloth, Hazards hazards = Hazards::None);

}  // namespace pleat::test
