// What the lab sees of a span. Like `base/trace.hpp`, it does nothing unless the step is being recorded.
#pragma once

#include <vector>

#include "base/trace.hpp"
#include "realtime/particles.hpp"

namespace pleat::realtime {

/// `x` in world space, if the recording wants it. All of a ball is at its centre.
inline std::vector<Vec3d> traced(const Particles& particles, const Points& x) {
  std::vector<Vec3d> world;
  if (!trace::keepsPositions()) return world;
  for (int i = 0; i < particles.firstObstacle; ++i) {
    const Part& part = particles.parts[particles.partOf[i]];
    world.push_back(toVec3d(x[part.isBall ? part.first : i]) + particles.origin);
  }
  return world;
}

}  // namespace pleat::realtime
