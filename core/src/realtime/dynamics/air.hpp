// Wind. Air that passes a triangle of area A with the speed u along its normal n presses on it as on a flat
// plate:
//
//   f = ½ ρ C A u |u| n,   with the drag coefficient C = 1.2.
#pragma once

#include <vector>

#include "realtime/attachments/handle.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class Air {
 public:
  Air(const Model& model, const Particles& particles);

  /// Adds what air that moves at `velocity` does in `seconds` to the bodies' velocities.
  void blow(const Vec3d& velocity, float seconds, Motion& motion);

 private:
  void pressFaces(const Part& part, bool closed, Point air, float seconds, const Motion& motion);

  const Model& model_;
  const Particles& particles_;
  Points impulses_;  // N·s, per particle.
};

}  // namespace pleat::realtime
