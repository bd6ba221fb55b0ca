// Impact zones with one velocity (Provot 1997, as told by Huh, Metaxas and Badler 2001).
// All particles of a zone take its mean velocity, so they keep their distances and the zone its momentum.
//
// What has collided can no longer slide or turn: it sticks. See scenes/sticking-zones.json, and compare
// "huh-clusters".
#include "textbook/responses/zones/impact_zones.hpp"

namespace pleat {
namespace {

// The source has no obstacles. Pins and obstacles are infinitely heavy here, so a zone that has any follows
// them, and fails if they disagree.
void translate(const ImpactZone& zone, const Mobility& mobility, const Motion& predicted, Vectors& x) {
  Vec3d sum;
  double total = 0;
  for (const int i : zone.held.empty() ? zone.particles : zone.held) {
    const double weight = zone.held.empty() ? mobility.mass(i) : 1;
    sum += (predicted.x1[i] - predicted.x0[i]) * weight;
    total += weight;
  }
  for (const int i : zone.particles) x[i] = predicted.x0[i] + sum / total;
}

}  // namespace

Method averageZonesMethod() {
  return {.id = "average-zones",
          .source = "Provot 1997, as told by Huh, Metaxas and Badler 2001",
          .summary = "Colliding particles take their mean velocity. Keeps momentum, and sticks.",
          .role = ResponseRole{makeImpactZones<translate>},
          .parameters = {marginParameter()},
          .claims = {Claim::KeepsMomentum, Claim::OrderIndependent}};
}

}  // namespace pleat
