#include "textbook/responses/bridson/repulsion.hpp"

#include <algorithm>

namespace pleat {
namespace {

/// The spring removes at most this fraction of the overlap in a step, so that resting layers stay in touch.
constexpr double kRepulsionRecovery = 0.1;

/// Of the thickness. What another response has put at exactly that distance must still feel friction.
constexpr double kRepulsionReach = 1.001;

/// Raises the normal speed by `change`, with Coulomb friction bounded by that impulse. Dividing by the
/// inverse mass is eqs. 2.24 and 2.27 for any masses. (The thesis drops a factor of 2 from the first.)
void push(const Mobility& mobility, const Contact& contact, double change, Vectors& v) {
  const double w = change > 0 ? contact.inverseMass(mobility, contact.normal) : 0;
  if (w <= 0) return;
  const double impulse = change / w;
  const Vec3d sliding = contact.sliding(v);
  const Vec3d tangent = unitOrZero(sliding);
  const double wTangent = contact.inverseMass(mobility, tangent);
  const double friction = wTangent > 0 ? std::min(norm(sliding) / wTangent, contact.friction * impulse) : 0;
  contact.apply(mobility, contact.normal * impulse - tangent * friction, v);
}

}  // namespace

// The impulse of the paper is inelastic, which is a restitution of zero.
void stopApproach(const Mobility& mobility, const Contact& contact, Vectors& v) {
  push(mobility, contact, -(1 + contact.restitution) * contact.gap(v), v);
}

Parameter repulsionStiffnessParameter() {
  return {"stiffness", 2000.0, "Of the repulsion spring.", "N/m", 0, 1e12};
}

int repel(const Step& step, Detector& detector, double stiffness, Motion& motion) {
  detector.expect(motion.x0, motion.x1, 1.25);  // Also for the rounds of impulses that follow.
  const std::vector<Contact> near = detector.proximities(motion.x0, kRepulsionReach);
  Vectors v = motion.meanVelocity(step.dt);
  for (const Contact& contact : near) {
    stopApproach(step.mobility, contact, v);
    const double overlap = contact.thickness - contact.gap(motion.x0);
    const double spring = step.dt * stiffness * overlap * contact.inverseMass(step.mobility, contact.normal);
    push(step.mobility, contact, std::min(spring, kRepulsionRecovery * overlap / step.dt - contact.gap(v)),
         v);  // Eq. 2.23
  }
  motion.setMeanVelocity(v, step.dt);
  return static_cast<int>(near.size());
}

}  // namespace pleat
