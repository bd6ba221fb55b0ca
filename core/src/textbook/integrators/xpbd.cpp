// Extended position-based dynamics (Macklin, Müller and Chentanez 2016).
// Moves the particles freely, then corrects one element at a time. Each element remembers the force λ that it
// has used, so more sweeps converge on its true stiffness and not on a rigid rod. With too few sweeps a long
// chain or a heavy load looks soft.
#include <algorithm>
#include <cmath>

#include "base/trace.hpp"
#include "textbook/dynamics/integrator.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class Xpbd final : public Integrator {
 public:
  explicit Xpbd(const Options& options) : sweeps_(options.count("sweeps")) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    const double dt = step.dt;
    Motion motion = moveWith(x, addScaled(v, step.mobility.respond(step.forces.external(x, v)), dt), dt);
    std::vector<double> lambdas(step.forces.elements.size());
    for (; motion.solve.iterations < sweeps_; ++motion.solve.iterations) {
      double worst = 0;  // kg·m
      for (std::size_t e = 0; e < lambdas.size(); ++e) {
        const Element& element = step.forces.elements[e];
        const Strain strain = measure(element, motion.x1);
        const double moved = rate(element, strain, motion.x1) - rate(element, strain, x);
        // Eq. 26, multiplied through by k Δt² so that a damper without a spring needs no special case.
        const double k = element.stiffness * dt * dt;
        const double c = element.damping * dt;
        const double change = -(k * strain.excess + c * moved + lambdas[e]) /
                              ((k + c) * inverseMass(element, strain, step.mobility) + 1);
        lambdas[e] += change;
        worst = std::max(worst, std::abs(change));
        displace(element, strain, step.mobility, change, motion.x1);  // Eq. 17
      }
      trace::iteration("constraint sweeps", motion.x1, worst);
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      motion.v1[i] = (motion.x1[i] - x[i]) / dt;
    }
    return motion;
  }

 private:
  int sweeps_;
};

}  // namespace

Method xpbdMethod() {
  return {.id = "xpbd",
          .source = "Macklin, Müller and Chentanez 2016",
          .summary = "Springs as compliant constraints. Stable at any step; soft until the sweeps converge.",
          .role = IntegratorRole{construct<Integrator, Xpbd>, Stepping::Compliant},
          .parameters = {countParameter("sweeps", 20, 1, 100000, "Gauss-Seidel passes a step.")},
          .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
