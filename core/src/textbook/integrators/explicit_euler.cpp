// Explicit Euler (Zachmann, "Mass-Spring Systems").
// Follows the slope at the start of the step. That leaves every orbit on its outside, so a spring gains the
// factor 1 + ω²Δt² in energy at each step, however small. The loop that the slides print under this name
// moves with the new velocity, which is "symplectic-euler".
#include "textbook/dynamics/integrator.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class ExplicitEuler final : public ExplicitIntegrator {
 public:
  // No step is stable without damping, so this limit only keeps the growth slow.
  ExplicitEuler() : ExplicitIntegrator(0.1) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    return {x, addScaled(x, v, step.dt), addScaled(v, step.acceleration(x, v), step.dt)};
  }
};

}  // namespace

Method explicitEulerMethod() {
  return {.id = "explicit-euler",
          .source = "Zachmann, Mass-Spring Systems",
          .summary = "The old velocity moves the particles. First order; undamped springs gain energy.",
          .role = IntegratorRole{construct<Integrator, ExplicitEuler>, Stepping::OldVelocity},
          .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
