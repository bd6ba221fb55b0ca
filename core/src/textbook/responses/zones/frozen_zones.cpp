// Frozen impact zones (Wang, GAMES103, lecture 9, where they are called rigid).
// Whatever collides stays where it was before the step. That state had no crossing, so this is safe.
//
// It destroys the zone's momentum: where two falling sheets meet, they stop in mid-air. See
// scenes/frozen-zones.json, and compare "average-zones" and "rigid-zones", which keep it.
#include "textbook/responses/zones/impact_zones.hpp"

namespace pleat {
namespace {

void freeze(const ImpactZone& zone, const Mobility& /*mobility*/, const Motion& predicted, Vectors& x) {
  for (const int i : zone.particles) x[i] = predicted.x0[i];
}

}  // namespace

Method frozenZonesMethod() {
  return {.id = "frozen-zones",
          .source = "Wang, GAMES103, lecture 9",
          .summary = "Colliding particles stay where they were. Never crosses, and loses their momentum.",
          .role = ResponseRole{makeImpactZones<freeze>},
          .parameters = {marginParameter()},
          .claims = {Claim::NeverCrosses, Claim::OrderIndependent}};
}

}  // namespace pleat
