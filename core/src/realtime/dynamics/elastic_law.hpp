// How much of its error a constraint removes when it is solved once per step (Macklin et al. 2019, "Small
// steps in physics simulation"). Stretch and bending share this law.
#pragma once

#include <algorithm>

#include "base/float4.hpp"

namespace pleat::realtime {

struct StepSize {
  float base = 0;        // s; the step that sets how stiff the fabric can be.
  float refinement = 1;  // Steps per base step. Taking finer steps never changes the fabric.

  [[nodiscard]] float seconds() const { return base / refinement; }
  friend bool operator==(const StepSize&, const StepSize&) = default;
};

class ElasticLaw {
 public:
  /// `frequencySquared` is stiffness × summed inverse mass, 1/s², and `damping` is in seconds. A constraint
  /// that is solved only every `period` steps is given the force of all of them at once. Returns the factor
  /// that takes a correction to a displacement.
  float tune(int lane, float frequencySquared, float damping, StepSize step, int period) {
    if (frequencySquared == 0) {  // All of its particles are pinned.
      steady_.set(lane, 0);
      damped_.set(lane, 0);
      return 0;
    }
    // Its neighbours see only a part of such a correction before they make theirs, so they all overshoot
    // together, by up to seven times on a regular mesh. Holding back this much keeps that stable.
    const float restraint = period == 1 ? 1 : 2.25F * static_cast<float>(period);
    const float interval = step.base * static_cast<float>(period);

    // XPBD divides by compliance + 1. But in a single sweep each constraint meets an error that already holds
    // half of its neighbours' corrections, so compliance + ½ gives the true stiffness. Removing more than the
    // whole error is unstable, and that caps the stiffness that a step can show.
    const float compliance =
        std::max(1 / (frequencySquared * step.base * interval + 1e-12F), restraint - 0.5F);
    const float divisor = (compliance * step.refinement * step.refinement + 0.5F) / restraint;
    const float lead = damping * step.refinement / interval;
    steady_.set(lane, 1 / divisor);
    damped_.set(lane, lead / (divisor + lead));
    return 1 / restraint;
  }

  /// The correction for an error of `error`, of which `elastic` resists. Damping acts on the error's change
  /// since the last correction, so it never slows a rigid motion; `left` carries that between steps.
  Float4 correction(Float4 error, Float4 elastic, Float4& left) const {
    const Float4 steady = elastic * steady_;
    const Float4 result = steady + (error - left - steady) * damped_;
    left = error - result;
    return result;
  }

  /// What `left` is when the error has not been changing.
  [[nodiscard]] Float4 leftAtRest(Float4 error, Float4 elastic) const { return error - elastic * steady_; }

 private:
  Float4 steady_;
  Float4 damped_;
};

}  // namespace pleat::realtime
