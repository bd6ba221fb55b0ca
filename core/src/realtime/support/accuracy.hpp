// What `solver.tolerance` sets, besides the error that a material may show. Symplectic Euler and the lag of
// damping both err in proportion to a time, so those times shrink with the tolerance.
#pragma once

#include <algorithm>

#include "model/model.hpp"

namespace pleat::realtime {

/// 1/s. At the default tolerance, a second of free fall is off by g / (2 × rate), which is 2 mm.
inline double minSubstepRate(const Model& model) { return 2400 * kDefaultTolerance / model.tolerance; }

/// s: the longest that damping may lag; see Viscoelastic.
inline double longestDampingLag(const Model& model) { return 24 / minSubstepRate(model); }

}  // namespace pleat::realtime
