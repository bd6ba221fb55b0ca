// How much of its error a constraint removes when it is solved once a substep, by extended position-based
// dynamics (Macklin et al. 2019, "Small steps in physics simulation"). Where many constraints share a
// particle, as in a solid, such a Gauss–Seidel sweep is stable at several times the substep of explicit
// forces.
//
// A stiff constraint is left with the corrections of those that come after it, so ½ k C² would overstate its
// energy by up to twice. What the sweep stores is ½ Σ f C, with the forces f that it would give from there.
#pragma once

#include <cmath>

#include "realtime/dynamics/viscoelastic.hpp"

namespace pleat::realtime {

class XpbdLaw {
 public:
  /// 1/s: from this rate on, a constraint that rings at ω is true. Below it, it would have to remove more
  /// than its whole error.
  static double trueRate(double squaredFrequency) { return std::sqrt(squaredFrequency / 2); }

  /// `squaredFrequency` is stiffness × summed inverse mass, 1/s², and `damping` is in seconds. Returns the
  /// fraction of its stiffness that the constraint shows.
  Float4 tune(Float4 squaredFrequency, Float4 trueRate, Float4 damping, StepSize step) {
    const Float4 excess = max(trueRate * step.base, 1.0F);
    const Float4 shown = 1.0F / (excess * excess);
    // XPBD divides by compliance + 1. But in a single sweep each constraint meets an error that already holds
    // half of its neighbours' corrections, so compliance + ½ gives the true stiffness.
    const Float4 gain = squaredFrequency * shown * (step.seconds * step.seconds);
    const Float4 lead = max(gain, 0.0F) * damping / step.seconds;
    steady_ = gain / (1.0F + 0.5F * gain);
    damped_ = lead / (1.0F + 0.5F * gain + lead);
    return shown;
  }

  /// The correction for an error of `error`, of which `elastic` resists. Damping acts on the error's change
  /// since the last correction, so it never slows a rigid motion; `left` carries that between substeps.
  Float4 correction(Float4 error, Float4 elastic, Float4& left) const {
    const Float4 steady = steadyCorrection(elastic);
    const Float4 result = steady + (error - left - steady) * damped_;
    left = error - result;
    return result;
  }

  /// Without damping: the correction,
  [[nodiscard]] Float4 steadyCorrection(Float4 elastic) const { return elastic * steady_; }
  /// and its force over the stiffness that is shown.
  [[nodiscard]] Float4 steadyExtension(Float4 elastic) const { return elastic * (1.0F - 0.5F * steady_); }

  /// The fraction of a sudden error that one correction removes.
  [[nodiscard]] Float4 strength() const { return steady_ + (1.0F - steady_) * damped_; }

  /// What `left` is when the error has not been changing.
  [[nodiscard]] Float4 leftAtRest(Float4 error, Float4 elastic) const {
    return error - steadyCorrection(elastic);
  }

 private:
  Float4 steady_;
  Float4 damped_;
};

}  // namespace pleat::realtime
