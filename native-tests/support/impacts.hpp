// Seeded scenes of one blow: a body is thrown at the ground, through whatever lies in between. They are small
// and brief, so hundreds take as long as one rough ride.
#pragma once

#include <cstdint>
#include <string>

#include "support/scene_text.hpp"

namespace pleat::test {

/// The path of a cable, whose middle is at the origin and which curves downwards by `degrees` in all.
Json arcOf(double length, double degrees, int vertices);
/// An open, upright cone, as a mesh.
Json lampshade(double topRadius, double bottomRadius, double height, int around, int down);

std::string impactScene(std::uint32_t seed);
/// One stiff body alone, which often lands on an end or an edge. The substep then shortens while it is
/// loaded.
std::string dropScene(std::uint32_t seed);

struct Impact {
  int frames = 0, faultyFrames = 0, unresolvedFrames = 0;
  /// The most that the energy rose from any frame to a later one, over what the scene has to give.
  double energyGained = 0;
  int worstFrame = 0;  // At which it had.
  /// The same from the start alone. That overlooks a bounce which a contact has stored for a frame.
  double energyOverStart = 0;
  int fullestFrame = 0;  // At which it had.
};

Impact strike(const std::string& scene);

}  // namespace pleat::test
