#pragma once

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
  long long totalWork = 0;
  long long mostWork = 0;  // In one frame.
  double totalMs = 0;
  double mostMs = 0;
};

RoughRide ride(std::uint32_t seed, Cast cast = Cast::Cloth);

}  // namespace pleat::test
