// Linearised backward Euler with conjugate gradients (Baraff and Witkin 1998; Zachmann; Raghupathi 2006,
// section 3.3.1).
// Uses the force at the end of the step, so stiff springs do not explode. It pays by losing the factor
// 1 + ω²Δt² in energy at each step. One iteration carries a force one particle further, so a long stiff cable
// needs as many iterations as it has particles: compare "implicit-banded".
#include "base/trace.hpp"
#include "textbook/dynamics/integrator.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class ImplicitEuler final : public Integrator {
 public:
  explicit ImplicitEuler(const Options& options)
      : settings_{options.count("maxIterations"), options.number("tolerance"), options.flag("precondition")},
        warmStart_(options.flag("warmStart")),
        derivative_(options.flag("exactJacobian") ? Derivative::Exact : Derivative::Definite) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    lineariseBackwardEuler(step, x, v, derivative_, system_);
    Vectors change(x.size());
    if (warmStart_ && !step.previousChange.empty()) {
      change = step.previousChange;
    }
    change.resize(system_.rows.size());
    // Pins hold exactly, whatever the residual.
    const auto motionBy = [&](const Vectors& dv) {
      return moveWith(x, addScaled(v, step.mobility.allowed(dv), 1), step.dt);
    };
    const IterateWatcher record = [&](const Vectors& dv, double residual) {
      trace::iteration("linear solve", motionBy(dv).x1, residual);
    };
    const Convergence solve =
        solveByConjugateGradients(system_, settings_, change, trace::on() ? record : nullptr);
    Motion motion = motionBy(change);
    motion.solve = solve;
    return motion;
  }

 private:
  CgSettings settings_;
  bool warmStart_;
  Derivative derivative_;
  LinearSystem system_{.lowerOnly = true};
};

}  // namespace

Method implicitEulerMethod() {
  return {
      .id = "implicit-euler",
      .source = "Baraff and Witkin 1998",
      .summary = "One linear system a step, by conjugate gradients. First order; stable, and loses energy.",
      .role = IntegratorRole{construct<Integrator, ImplicitEuler>, Stepping::BackwardEuler},
      .parameters = {
          countParameter("maxIterations", 1000, 1, 100000, "Conjugate gradient iterations a step."),
          {"tolerance", 1e-6, "The relative residual at which to stop.", "", 1e-15, 1},
          flagParameter("warmStart", true, "Start from the answer of the step before."),
          flagParameter("precondition", true, "Scale the system by its diagonal."),
          flagParameter("exactJacobian", false, "Keep the terms that can make the system indefinite.")}};
}

}  // namespace pleat
