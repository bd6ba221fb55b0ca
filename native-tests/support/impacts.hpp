// Seeded scenes of one blow: a body is thrown at the ground, through whatever lies in between. They are small
// and brief, so hundreds take as long as one rough ride.
#pragma once

#include <cstdint>
#include <string>

namespace pleat::test {

std::string impactScene(std::uint32_t seed);

struct Impact {
  int frames = 0, faultyFrames = 0, unresolvedFrames = 0;
  /// The most that the energy rose from any frame to a later one, over what the scene has to give.
  double energyGained = 0;
  int worstFrame = 0;  // At which it had.
};

Impact strike(std::uint32_t seed);

}  // namespace pleat::test
