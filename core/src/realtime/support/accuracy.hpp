// What `solver.tolerance` sets, besides the error that a material may show. Symplectic Euler and the lag of
// damping both err in proportion to a time, so those times shrink with the tolerance.
#pragma once

#include <algorithm>

#include "model/model.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {

/// 1/s
inline double minSubstepRate(const Model& model) {
  return kMinSubstepRate * kDefaultTolerance / model.tolerance;
}

/// s: the longest that damping may lag; see Viscoelastic.
inline double longestDampingLag(const Model& model) { return kDampingLagSteps / minSubstepRate(model); }

}  // namespace pleat::realtime
