// Wind. Air presses on each triangle along its normal, as on a flat plate.
#pragma once

#include <vector>

#include "realtime/attachments/handle.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Air {
 public:
  Air(const Model& model, const Particles& particles);

  /// Adds what air that moves at `velocity` does in `seconds` to the bodies' velocities.
  void blow(const Vec3d& velocity, float seconds, Motion& motion, Work& work);

 private:
  void pressFaces(const Part& part, bool closed, Point air, float seconds, const Motion& motion);

  const Model& model_;
  const Particles& particles_;
  Points impulses_;  // N·s, per particle.
};

}  // namespace pleat::realtime
