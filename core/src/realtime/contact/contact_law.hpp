// What one contact does in one substep, as in position-based dynamics (Müller, Heidelberger, Hennix and
// Ratcliff 2007). With the overlap d, the normal n and the tangential slip t, it moves its pair by
//
//   p = d n − t min(1, μ d / |t|),
//
// which keeps the gap, and undoes as much of the slip as Coulomb's friction allows.
#pragma once

#include "realtime/support/points.hpp"

#include "realtime/support/constants.hpp"

namespace pleat::realtime {

struct ContactLaw {
  float recovery = 0;  // m per substep. Overlap is undone no faster, so it is not turned into speed.
  float restitution = 0;
  float leastImpact = 0;  // m per substep. A slower approach does not bounce.
  float perSecond = 0;    // 1 / the substep.

  /// How far to push a pair that has come from `before` to `now`, along the normal. All are distances.
  [[nodiscard]] Float4 depth(Float4 before, Float4 now, Float4 gap) const {
    return max(min(gap, before + recovery) - now, 0.0F);
  }

  /// How far to push it for Newton's law of impact, or zero if this is no impact. That adds no energy, as
  /// long as `before − now` is the true approach in one substep. A contact that is closed, or that chatters,
  /// also approaches by its load, and would gain from it. So a particle rebounds only from a contact that was
  /// open when the collision step began, and only once in that.
  [[nodiscard]] Float4 rebound(Float4 before, Float4 now, Float4 gap) const {
    const Float4 approach = before - now;
    const Mask4 wasOpen = before > gap;
    return select(wasOpen & (now < gap) & (approach > leastImpact), approach * (1 + restitution), 0.0F);
  }
};

/// The push along the normal, and as much of the slip undone as Coulomb's law allows: all of it, if it
/// sticks. `maxSlip` is μ times the depth that bears on the contact.
inline Lanes pushWithFriction(const Lanes& normal, Float4 depth, const Lanes& slip, Float4 maxSlip) {
  return normal * depth - slip * min(maxSlip / sqrt(dot(slip, slip) + kTiny), 1.0F);
}

/// One contact, for those who ask what is pressing on what.
struct ClosedContact {
  Quad particles{};  // The highest is an obstacle's, if either side is one.
  Point normal;      // From the side of particle 3 to the side of particle 0.
  float gap = 0;     // m
};

}  // namespace pleat::realtime
