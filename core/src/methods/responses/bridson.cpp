// Repulsion and collision impulses (Bridson, Fedkiw and Anderson 2002, as told by Raghupathi 2006, section
// 2.4.3).
// Features that are near at the start of the step stop approaching, and a capped spring eases them apart.
// That prevents most collisions. Those that remain get an impulse each, and detection runs again, since one
// impulse can cause the next collision.
//
// Nothing makes that loop end. The paper falls back on rigid impact zones; this method stops at `maxRounds`,
// reports failure, and lets the cloth cross.
#include <algorithm>

#include "pipeline/corrector.hpp"
#include "pipeline/method.hpp"

namespace pleat {
namespace {

/// The spring removes at most this share of the overlap in a step, so that resting layers stay in touch.
constexpr double kRecovery = 0.1;

/// m/s. An approach slower than this is rounding.
constexpr double kStill = 1e-9;

/// Raises the normal speed by `change`, with Coulomb friction bounded by that impulse. Dividing by the
/// inverse mass is eqs. 2.24 and 2.27 for any masses. (The thesis drops a factor of 2 from the first.)
void push(const Step& step, const Contact& contact, double change, Vectors& v) {
  const double w = contact.inverseMass(step.mobility, contact.normal);
  if (w <= 0 || change <= 0) {
    return;
  }
  const double impulse = change / w;
  const Vec3d relative = contact.relative(v);
  const Vec3d sliding = relative - contact.normal * dot(relative, contact.normal);
  const Vec3d tangent = unitOrZero(sliding);
  const double wTangent = contact.inverseMass(step.mobility, tangent);
  const double friction = wTangent > 0 ? std::min(norm(sliding) / wTangent, contact.friction * impulse) : 0;
  contact.apply(step.mobility, contact.normal * impulse - tangent * friction, v);
}

class Bridson final : public Corrector {
 public:
  explicit Bridson(const Options& options)
      : stiffness_(options.number("stiffness")), maxRounds_(options.count("maxRounds")) {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    // The method works on the mean velocity of the step, whatever the integrator.
    Vectors v(motion.x0.size());
    v = addScaled(v, addScaled(motion.x1, motion.x0, -1), 1 / step.dt);
    Vectors applied = v;
    const auto applyToMotion = [&] {
      const Vectors change = addScaled(v, applied, -1);
      motion.x1 = addScaled(motion.x1, change, step.dt);
      motion.v1 = addScaled(motion.v1, change, 1);
      applied = v;
    };

    const std::vector<Contact> near = detector.proximities(motion.x0);
    for (const Contact& contact : near) {
      stopApproach(step, contact, v);
      repel(step, contact, contact.thickness - contact.gap(motion.x0), v);
    }
    applyToMotion();

    Correction result{.contacts = static_cast<int>(near.size())};
    for (;; ++result.iterations) {
      std::vector<Contact> impacts = detector.impacts(motion.x0, motion.x1);
      // Methods that look at distances go on reporting a pair that has stopped approaching.
      std::erase_if(impacts, [&](const Contact& contact) { return contact.gap(v) > -kStill; });
      result.resolved = impacts.empty();
      if (result.resolved || result.iterations == maxRounds_) {
        return result;
      }
      result.contacts += result.iterations == 0 ? static_cast<int>(impacts.size()) : 0;
      for (const Contact& contact : impacts) {
        stopApproach(step, contact, v);
      }
      applyToMotion();
    }
  }

 private:
  /// The impulse of the paper is inelastic, which is a restitution of zero.
  static void stopApproach(const Step& step, const Contact& contact, Vectors& v) {
    push(step, contact, -(1 + contact.restitution) * contact.gap(v), v);
  }

  /// Eq. 2.23
  void repel(const Step& step, const Contact& contact, double overlap, Vectors& v) const {
    const double spring = step.dt * stiffness_ * overlap * contact.inverseMass(step.mobility, contact.normal);
    push(step, contact, std::min(spring, kRecovery * overlap / step.dt - contact.gap(v)), v);
  }

  double stiffness_;
  int maxRounds_;
};

}  // namespace

Method bridsonMethod() {
  return {
      .id = "bridson",
      .source = "Bridson, Fedkiw and Anderson 2002",
      .summary = "Capped repulsion with friction, then rounds of collision impulses. The rounds may not end.",
      .role = ResponseRole{construct<Corrector, Bridson>},
      .parameters = {{"stiffness", 2000.0, "Of the repulsion spring.", "N/m", 0, 1e12},
                     countParameter("maxRounds", 200, 0, 100000, "Rounds of impulses before it gives up.")},
      .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
