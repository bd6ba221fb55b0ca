// The classical Runge-Kutta method (Zachmann, "Mass-Spring Systems").
// Averages four slopes, each found by following the one before. It is fourth order, but four force
// evaluations buy a step only √2 times as long as symplectic Euler can take.
#include <array>
#include <numbers>

#include "textbook/dynamics/integrator.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class RungeKutta4 final : public ExplicitIntegrator {
 public:
  RungeKutta4() : ExplicitIntegrator(2 * std::numbers::sqrt2) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    constexpr std::array kAhead{0.0, 0.5, 0.5, 1.0};
    constexpr std::array kWeights{1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
    Motion motion{x, x, v};
    Vectors velocity(x.size());
    Vectors acceleration(x.size());
    for (int stage = 0; stage < 4; ++stage) {
      const Vectors position = addScaled(x, velocity, kAhead[stage] * step.dt);
      velocity = addScaled(v, acceleration, kAhead[stage] * step.dt);
      acceleration = step.acceleration(position, velocity);
      motion.x1 = addScaled(motion.x1, velocity, kWeights[stage] * step.dt);
      motion.v1 = addScaled(motion.v1, acceleration, kWeights[stage] * step.dt);
    }
    return motion;
  }
};

}  // namespace

Method rk4Method() {
  return {.id = "rk4",
          .source = "Zachmann, Mass-Spring Systems",
          .summary = "Four force evaluations. Fourth order, but stiff springs still need short steps.",
          .role = IntegratorRole{construct<Integrator, RungeKutta4>, Stepping::MeanVelocity},
          .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
