// Impact zone optimisation by geometric impulses (Wang, GAMES103, lecture 9).
// Starts from the predicted state, which collides, and moves each colliding pair just far enough apart, as
// position-based dynamics would. Only the vertices in collision move, so an iteration is cheap.
//
// One push undoes another, and the longer the step the more there are. Nothing makes that end: at `maxRounds`
// it reports failure, and bodies may cross. See scenes/dress.json. It has no friction.
#include "base/trace.hpp"
#include "textbook/responses/zones/zone_optimisation.hpp"

namespace pleat {
namespace {

class GeometricImpulse final : public Corrector {
 public:
  explicit GeometricImpulse(const Options& options)
      : optimisation_(options),
        jacobi_(options.choice("order") == "jacobi"),
        maxSweeps_(options.count("maxSweeps")),
        tolerance_(options.number("tolerance")) {}

  Correction correct(const Step& step, Detector& detector, Motion& motion) override {
    return optimisation_.run(step, detector, motion,
                             [&](std::span<const GapConstraint> constraints, Vectors& x) {
                               return project(step.mobility, constraints, x);
                             });
  }

 private:
  int project(const Mobility& mobility, std::span<const GapConstraint> constraints, Vectors& x) const {
    for (int sweep = 1;; ++sweep) {
      jacobi_ ? sweepJacobi(mobility, constraints, x) : sweepGaussSeidel(mobility, constraints, x);
      const double worst = worstViolation(constraints, x);
      trace::iteration("projection", x, worst);
      if (worst <= tolerance_ || sweep == maxSweeps_) return sweep;
    }
  }

  // The slides move all vertices alike. Sharing by inverse mass keeps the momentum of unequal ones.
  static void separate(const Mobility& mobility, const GapConstraint& c, double distance, Vectors& x) {
    if (distance > 0) c.contact.apply(mobility, c.contact.normal * (distance / c.inverseMass), x);
  }

  static void sweepGaussSeidel(const Mobility& mobility, std::span<const GapConstraint> constraints,
                               Vectors& x) {
    for (const GapConstraint& c : constraints) separate(mobility, c, c.violation(x), x);
  }

  // Averaging at each vertex would lose momentum, so each pair's whole push is scaled down instead.
  static void sweepJacobi(const Mobility& mobility, std::span<const GapConstraint> constraints, Vectors& x) {
    std::vector<double> distances;
    for (const GapConstraint& c : constraints) distances.push_back(c.violation(x) / c.crowding);
    for (size_t i = 0; i < constraints.size(); ++i) separate(mobility, constraints[i], distances[i], x);
  }

  ZoneOptimisation optimisation_;
  bool jacobi_;
  int maxSweeps_;
  double tolerance_;
};

}  // namespace

Method geometricImpulseMethod() {
  return {
      .id = "geometric-impulse",
      .source = "Wang, GAMES103, lecture 9",
      .summary = "Projects each colliding pair apart, from the predicted state. Fast, and may not end.",
      .role = ResponseRole{construct<Corrector, GeometricImpulse, Model>},
      .parameters = ZoneOptimisation::parametersWith(
          {choiceParameter("order", {"gauss-seidel", "jacobi"}, "One pair after another, or all at once."),
           countParameter("maxSweeps", 50, 1, 100000, "Over the pairs, in one round."),
           {"tolerance", 0.01, "The fraction of the thickness by which a gap may fall short.", "", 0, 1}}),
      .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
