// Verlet integration, with constraint projection (Zachmann, "Mass-Spring Systems").
//
//   x(t + Δt) = 2 x(t) − x(t − Δt) + Δt² a(t)
//
// The velocity that it keeps is (x(t) − x(t − Δt)) / Δt, so a response that changes the velocity changes the
// history with it. That velocity lags by half a step, which makes dampers first order. Projected springs have
// no stiffness: how much a long chain stretches depends on the sweeps and the step instead.
#include <algorithm>
#include <cmath>

#include "base/trace.hpp"
#include "textbook/dynamics/integrator.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

class Verlet final : public ExplicitIntegrator {
 public:
  explicit Verlet(const Options& options)
      : ExplicitIntegrator(2),
        startUp_(options.flag("startUp")),
        project_(options.flag("project")),
        sweeps_(options.count("sweeps")) {}

  Motion advance(const Step& step, const Vectors& x, const Vectors& v) override {
    Vectors f = step.forces.external(x, v);
    for (const Element& element : step.forces.elements) {
      if (!isProjected(element)) {
        addForce(element, x, v, f);
      }
    }
    // The first step has no history and follows the Taylor series, x + Δt v + ½ Δt² a.
    const double firstFraction = startUp_ ? 0.5 : 0;
    const double fraction = step.previousChange.empty() ? firstFraction : 1;
    Motion motion = moveWith(x, addScaled(v, step.mobility.respond(f), fraction * step.dt), step.dt);

    if (project_) {
      const Vectors unprojected = motion.x1;
      for (; motion.solve.iterations < sweeps_; ++motion.solve.iterations) {
        const double worst = sweep(step, motion.x1);
        trace::iteration("projection sweeps", motion.x1, worst);
      }
      motion.v1 = addScaled(motion.v1, addScaled(motion.x1, unprojected, -1), 1 / step.dt);
    }
    return motion;
  }

  [[nodiscard]] double longestStableStep(const Forces& forces, const Mobility& mobility,
                                         const Vectors& x) const override {
    Forces remaining = forces;
    std::erase_if(remaining.elements, [&](const Element& element) { return isProjected(element); });
    return ExplicitIntegrator::longestStableStep(remaining, mobility, x);
  }

 private:
  [[nodiscard]] bool isProjected(const Element& element) const { return project_ && element.holdsLength(); }

  // The slides move each end by half, which is right only for equal masses.
  // Returns the greatest error that it met.
  double sweep(const Step& step, Vectors& x) const {
    double worst = 0;
    for (const Element& element : step.forces.elements) {
      if (isProjected(element)) {
        const Strain strain = measure(element, x);
        if (const double w = inverseMass(element, strain, step.mobility); w > 0) {
          displace(element, strain, step.mobility, -strain.excess / w, x);
          worst = std::max(worst, std::abs(strain.excess));
        }
      }
    }
    return worst;
  }

  bool startUp_;
  bool project_;
  int sweeps_;
};

}  // namespace

Method verletMethod() {
  return {.id = "verlet",
          .source = "Zachmann, Mass-Spring Systems",
          .summary = "Steps from the last two positions. Second order and reversible.",
          .role = IntegratorRole{construct<Integrator, Verlet>},
          .parameters = {flagParameter("startUp", true, "Include the acceleration in the first step."),
                         flagParameter("project", false,
                                       "Restore lengths after the step, in place of spring forces."),
                         countParameter("sweeps", 10, 1, 10000, "Passes over the springs when projecting.")},
          .claims = {Claim::KeepsMomentum}};
}

}  // namespace pleat
