// How many steps a frame takes. One sweep per step can show only so much stiffness, so more steps make
// stiffer fabric, until it is as stiff as it asks to be.
#pragma once

#include "model/model.hpp"
#include "realtime/dynamics/demand.hpp"
#include "realtime/dynamics/integrator.hpp"

namespace pleat::realtime {

/// The least steps per frame that show all of the materials' stiffness.
int stepsForStiffness(const Demand& demand, double fps);

/// Every how many steps the slower constraints are solved.
struct Periods {
  int bending = 1;
  int contacts = 1;
};

/// The signs that cloth is landing hard.
struct Landing {
  double strainedShare = 0;  ///< Of its edges, beyond StepCount::kImpactStrain.
  double contactsPerParticle = 0;
};

class StepCount {
 public:
  /// What the count aims to keep an impact under.
  static constexpr double kImpactStrain = 0.04;

  StepCount(const Model& model, const Demand& demand);

  /// Call once per frame, in order.
  int forFrame(int frame, const Pace& pace, const Landing& landing);

  [[nodiscard]] Periods periods() const { return periods_; }

 private:
  double fps_;
  int least_, most_, mostWhenStrained_;
  Periods periods_;
  double wanted_ = 0;
};

}  // namespace pleat::realtime
