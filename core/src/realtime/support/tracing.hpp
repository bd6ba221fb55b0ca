// What the lab sees of a collision step. Like `base/trace.hpp`, it does nothing unless the frame is being
// recorded.
#pragma once

#include <vector>

#include "base/trace.hpp"
#include "realtime/support/particles.hpp"

namespace pleat::realtime {

/// The whole scene with this island's particles at `x`, if the recording wants it. All of a ball is at its
/// centre.
inline std::vector<Vec3d> traced(const Particles& particles, const Points& x) {
  if (!trace::keepsPositions()) return {};
  std::vector<Vec3d> world(particles.scenePositions.begin(), particles.scenePositions.end());
  for (int k = 0; k < particles.bodyCount; ++k) {
    const Part& part = particles.parts[k];
    const auto [from, to] = particles.sceneRanges[k];
    for (int i = from; i < to; ++i)
      world[i] = toVec3d(x[part.first + (part.isBall ? 0 : i - from)]) + particles.origin;
  }
  return world;
}

}  // namespace pleat::realtime
