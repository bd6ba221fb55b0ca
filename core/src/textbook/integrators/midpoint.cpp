// The midpoint method (Zachmann, "Mass-Spring Systems").
// Takes half an Euler step, and uses the slope found there for the whole step. It is second order, but an
// undamped spring still gains energy: the factor 1 + ω⁴Δt⁴/4 at each step.
#include "textbook/dynamics/integrator.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class Midpoint final : public ExplicitIntegrator {
 public:
  // No step is stable without damping, so this limit only keeps the growth slow.
  Midpoint() : ExplicitIntegrator(0.5) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    const Vectors xHalf = addScaled(x, v, step.dt / 2);
    const Vectors vHalf = addScaled(v, step.acceleration(x, v), step.dt / 2);
    return {x, addScaled(x, vHalf, step.dt), addScaled(v, step.acceleration(xHalf, vHalf), step.dt)};
  }
};

}  // namespace

Method midpointMethod() {
  return {.id = "midpoint",
          .source = "Zachmann, Mass-Spring Systems",
          .summary = "Two force evaluations. Second order; undamped springs slowly gain energy.",
          .role = IntegratorRole{construct<Integrator, Midpoint>, Stepping::MeanVelocity},
          .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
