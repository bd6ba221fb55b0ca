// Repulsion and collision impulses (Bridson, Fedkiw and Anderson 2002, as told by Raghupathi 2006, section
// 2.4.3).
// Features that are near at the start of the step stop approaching, and a capped spring eases them apart.
// That prevents most collisions. Those that remain get an impulse each, and detection runs again, since one
// impulse can cause the next collision.
//
// Nothing makes that loop end. The paper falls back on rigid impact zones; this method stops at `maxRounds`,
// reports failure, and lets the cloth cross: see scenes/press.json.
//
// The paper always limits strain and its rate. Here `strainSweeps` turns that on, as in
// scenes/strain-sweeps.json, since it overrules the stiffness that a material asks for.
#include <algorithm>

#include "base/trace.hpp"
#include "textbook/responses/bridson/repulsion.hpp"
#include "textbook/responses/strain_sweeps.hpp"

namespace pleat {
namespace {

/// m/s. An approach slower than this is rounding.
constexpr double kStill = 1e-9;

class Bridson final : public Corrector {
 public:
  explicit Bridson(const Options& options)
      : stiffness_(options.number("stiffness")),
        maxRounds_(options.count("maxRounds")),
        strainSweeps_(options.count("strainSweeps")),
        strain_(options.number("strain")),
        strainRate_(options.number("strainRate")) {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    if (strainSweeps_ > 0) {
      if (!limits_) limits_.emplace(detector.mesh(), strain_, strainRate_);
      limits_->limit(step, strainSweeps_, motion);
    }
    Correction result{.contacts = repel(step, detector, stiffness_, motion)};
    trace::stage("repulsion", motion.x1);
    for (;; ++result.iterations) {
      Vectors v = motion.meanVelocity(step.dt);
      std::vector<Contact> impacts = detector.impacts(motion.x0, motion.x1);
      // Methods that look at distances go on reporting a pair that has stopped approaching.
      std::erase_if(impacts, [&](const Contact& contact) { return contact.gap(v) > -kStill; });
      result.resolved = impacts.empty();
      result.residual = 0;
      for (const Contact& contact : impacts)
        result.residual = std::max(result.residual, -contact.gap(motion.x1));
      if (result.resolved || result.iterations == maxRounds_) return result;
      result.contacts += result.iterations == 0 ? static_cast<int>(impacts.size()) : 0;
      for (const Contact& contact : impacts) stopApproach(step.mobility, contact, v);
      motion.setMeanVelocity(v, step.dt);
      trace::iteration("impulses", motion.x1, result.residual);
    }
  }

 private:
  double stiffness_;
  int maxRounds_;
  int strainSweeps_;
  double strain_, strainRate_;
  std::optional<StrainSweeps> limits_;
};

}  // namespace

Method bridsonMethod() {
  return {
      .id = "bridson",
      .source = "Bridson, Fedkiw and Anderson 2002",
      .summary = "Capped repulsion with friction, then rounds of collision impulses. The rounds may not end.",
      .role = ResponseRole{construct<Corrector, Bridson, Model>},
      .parameters = {repulsionStiffnessParameter(),
                     countParameter("maxRounds", 200, 0, 100000, "Rounds of impulses before it gives up."),
                     countParameter("strainSweeps", 0, 0, 100000,
                                    "Passes over the edges that limit strain and its rate."),
                     {"strain", 0.1, "The strain that those passes allow.", "", 0, 100},
                     {"strainRate", 0.1, "The change of strain that they allow in a step.", "", 0, 100}},
      .claims = {Claim::KeepsMomentum, Claim::CoulombFriction}};
}

}  // namespace pleat
