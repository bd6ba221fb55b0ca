// Symplectic Euler (Zachmann, "Mass-Spring Systems").
// Updates the velocity first and moves with the new one. Energy then wobbles without drifting, until the
// fastest vibration has ωΔt > 2, where it explodes.
#include "textbook/dynamics/integrator.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class SymplecticEuler final : public ExplicitIntegrator {
 public:
  SymplecticEuler() : ExplicitIntegrator(2) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    return moveWith(x, addScaled(v, step.acceleration(x, v), step.dt), step.dt);
  }
};

}  // namespace

Method symplecticEulerMethod() {
  return {
      .id = "symplectic-euler",
      .source = "Zachmann, Mass-Spring Systems",
      .summary = "The new velocity moves the particles. First order; energy stays bounded at small steps.",
      .role = IntegratorRole{construct<Integrator, SymplecticEuler>},
      .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
