// How many steps a frame takes. One sweep per step can show only so much stiffness, so more steps make
// stiffer fabric, until it is as stiff as it asks to be.
#pragma once

#include "model/model.hpp"
#include "realtime/dynamics/fabric.hpp"
#include "realtime/dynamics/integrator.hpp"

namespace pleat::realtime {

/// The least steps per frame that show all of the fabric's stiffness.
int stepsForFabric(const Fabric& fabric, double fps);

class StepCount {
 public:
  StepCount(const Model& model, const Fabric& fabric);

  /// Call once per frame, in order.
  int forFrame(int frame, const Pace& pace);

  /// Soft bending changes slowly, and is solved only every so many steps.
  [[nodiscard]] int bendingPeriod() const { return bendingPeriod_; }

 private:
  double fps_;
  int least_, most_;
  int bendingPeriod_;
  double wanted_ = 0;
};

}  // namespace pleat::realtime
