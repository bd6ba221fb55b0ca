// The role of an integrator: from positions and velocities to the motion of one step.
#pragma once

#include <algorithm>
#include <limits>

#include "linalg/linear_system.hpp"
#include "textbook/dynamics/forces.hpp"
#include "textbook/dynamics/stepping.hpp"

namespace pleat {

/// What a method may know about the step that it is in.
struct Step {
  double dt = 0;  // s
  const Forces& forces;
  const Mobility& mobility;
  /// How the integrator changed the velocities in the step before. Empty in the first step.
  const Vectors& previousChange;

  [[nodiscard]] Vectors acceleration(const Vectors& x, const Vectors& v) const {
    return mobility.respond(forces.total(x, v));
  }
};

/// Each particle goes straight from x0 to x1, and then has the velocity v1.
struct Motion {
  Vectors x0, x1, v1;
  Convergence solve{};

  /// Responses work on this, whatever the integrator.
  [[nodiscard]] Vectors meanVelocity(double dt) const {
    Vectors v(x0.size());
    for (size_t i = 0; i < v.size(); ++i) v[i] = (x1[i] - x0[i]) / dt;
    return v;
  }
  void setMeanVelocity(const Vectors& v, double dt) {
    for (size_t i = 0; i < v.size(); ++i) {
      const Vec3d change = v[i] - (x1[i] - x0[i]) / dt;
      x1[i] += change * dt;
      v1[i] += change;
    }
  }
  /// Moves the end, and changes the velocity by what that takes.
  void setEnd(const Vectors& x, double dt) {
    for (size_t i = 0; i < x.size(); ++i) v1[i] += (x[i] - x1[i]) / dt;
    x1 = x;
  }
};

/// Pinned particles arrive with the velocity that takes them to their target, and no force changes it.
class Integrator {
 public:
  virtual ~Integrator() = default;

  /// Equal arguments give equal results, so a response may try a step again.
  virtual Motion advance(const Step& step, const Vectors& x, const Vectors& v) = 0;

  /// In seconds, near `x`. It is an estimate for planning, and limits nothing.
  [[nodiscard]] virtual double longestStableStep(const Forces& /*forces*/, const Mobility& /*mobility*/,
                                                 const Vectors& /*x*/) const {
    return std::numeric_limits<double>::infinity();
  }
};

/// One that is stable only while the fastest vibration has ωΔt below a limit.
class ExplicitIntegrator : public Integrator {
 public:
  explicit ExplicitIntegrator(double limit) : limit_(limit) {}

  [[nodiscard]] double longestStableStep(const Forces& forces, const Mobility& mobility,
                                         const Vectors& x) const override {
    constexpr double kUnbounded = 1e9;  // Finite even without forces, since a force may be added later.
    return std::min(explicitStep(limit_, forces, mobility, x), kUnbounded);
  }

 private:
  double limit_;
};

/// The backward Euler step, linearised: (M − Δt ∂f/∂v − Δt² ∂f/∂x) Δv = Δt (f + Δt ∂f/∂x v).
/// Its unknowns are the particles with mass. `Mobility::allowed` turns its solution into the Δv of all.
void lineariseBackwardEuler(const Step& step, const Vectors& x, const Vectors& v, Derivative derivative,
                            LinearSystem& system);

/// The motion in which the new velocity moves the particles.
inline Motion moveWith(const Vectors& x, const Vectors& v1, double dt) {
  return {x, addScaled(x, v1, dt), v1};
}

}  // namespace pleat
