// Impact zone optimisation by an augmented Lagrangian (Wang, GAMES103, lecture 9, after Tang et al. 2018).
// Descends the gradient of ½ |x − x¹|² + ½ ρ |max(C + λ/ρ, 0)|². A penalty alone would leave a violation that
// shrinks only as ρ grows; the multipliers λ take over its force, so that none is left at any ρ.
//
// The iterations needed grow with the step. At `maxRounds` it reports failure, and bodies may cross: run
// scenes/dress.json with it and two rounds. It has no friction.
#include <algorithm>
#include <cmath>

#include "base/trace.hpp"
#include "textbook/responses/zones/zone_optimisation.hpp"

namespace pleat {
namespace {

/// In kg·m, per constraint.
struct Dual {
  double multiplier = 0;  // λ
  double push = 0;        // Every gradient lies along the constraints, so x is x¹ + M⁻¹ Σ push · n.
};

class AugmentedLagrangian final : public Corrector {
 public:
  explicit AugmentedLagrangian(const Options& options)
      : optimisation_(options),
        rho_(options.number("rho")),
        stepSize_(options.number("stepSize")),
        multipliers_(options.flag("multipliers")),
        maxIterations_(options.count("maxIterations")),
        tolerance_(options.number("tolerance")) {}

  // The slides' listing starts from x⁰, and their text from x¹. This follows the text.
  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    std::vector<Dual> duals;
    return optimisation_.run(step, detector, motion,
                             [&](std::span<const GapConstraint> constraints, Vectors& x) {
                               duals.resize(constraints.size());
                               return descend(step.mobility, constraints, duals, x);
                             });
  }

 private:
  // The slides have unit masses. Here the norm is weighted by mass, which keeps momentum, and ρ counts in the
  // mass of two equal particles that would move as the pair does. Pairs that share a particle share ρ too.
  [[nodiscard]] double rhoOf(const GapConstraint& c) const { return 2 * rho_ / (c.inverseMass * c.crowding); }

  /// ρ max(C + λ/ρ, 0)
  [[nodiscard]] double forceOf(const GapConstraint& c, const Dual& dual, const Vectors& x) const {
    return std::max(dual.multiplier + rhoOf(c) * c.violation(x), 0.0);
  }

  int descend(const Mobility& mobility, std::span<const GapConstraint> constraints, std::span<Dual> duals,
              Vectors& x) const {
    const size_t count = constraints.size();
    std::vector<double> downhill(count);
    for (int iteration = 1;; ++iteration) {
      for (size_t i = 0; i < count; ++i) downhill[i] = forceOf(constraints[i], duals[i], x) - duals[i].push;
      double steepest = 0;  // In thicknesses.
      for (size_t i = 0; i < count; ++i) {
        const Contact& contact = constraints[i].contact;
        duals[i].push += stepSize_ * downhill[i];
        contact.apply(mobility, contact.normal * (stepSize_ * downhill[i]), x);
        steepest = std::max(steepest, std::abs(downhill[i]) * constraints[i].inverseMass / contact.thickness);
      }
      // The slides write a minimum over λ as well, but this update climbs: it is a maximum.
      for (size_t i = 0; i < count && multipliers_; ++i) {
        duals[i].multiplier = forceOf(constraints[i], duals[i], x);
        trace::active(constraints[i].contact, duals[i].multiplier);
      }
      const double worst = worstViolation(constraints, x);
      trace::iteration("descent", x, worst);
      if (std::max(steepest, worst) < tolerance_ || iteration == maxIterations_) return iteration;
    }
  }

  ZoneOptimisation optimisation_;
  double rho_;
  double stepSize_;
  bool multipliers_;
  int maxIterations_;
  double tolerance_;
};

}  // namespace

Method augmentedLagrangianMethod() {
  return {
      .id = "augmented-lagrangian",
      .source = "Wang, GAMES103, lecture 9, after Tang et al. 2018",
      .summary = "A penalty plus multipliers, by gradient descent from the predicted state. May not end.",
      .role = ResponseRole{construct<Corrector, AugmentedLagrangian, Model>},
      .parameters = ZoneOptimisation::parametersWith(
          {{"rho", 10.0, "The penalty, in particle masses.", "", 1e-6, 1e6},
           {"stepSize", 0.04, "Of the descent. It is stable below 2 / (1 + 3 rho).", "", 1e-9, 1},
           flagParameter("multipliers", true, "Without them it is a plain penalty."),
           countParameter("maxIterations", 500, 1, 1000000, "Of the descent, in one round."),
           {"tolerance", 0.01, "The violation and gradient at which to stop, in thicknesses.", "", 0, 1}}),
      .claims = {Claim::KeepsMomentum, Claim::OrderIndependent}};
}

}  // namespace pleat
