#include "textbook/step_chain.hpp"
#include "base/trace.hpp"

#include <chrono>
#include <utility>

namespace pleat {

double nowMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

void Mechanics::throwIfDiverged(const Motion& motion) const {
  if (std::string cause = runaway.cause(motion); !cause.empty()) throw Diverged{std::move(cause)};
}

Motion StepChain::advance(const Vectors& x, const Vectors& v, const Terms& terms) {
  Forces& forces = mechanics_.forces;
  const size_t lasting = forces.elements.size();
  const Vectors weights = forces.weights;
  forces.elements.insert(forces.elements.end(), terms.elements.begin(), terms.elements.end());
  if (!terms.forces.empty()) forces.weights = addScaled(weights, terms.forces, 1);

  Motion motion;
  if (depth_ < mechanics_.couplings.size()) {
    Correction done = mechanics_.couplings[depth_++]->advance(step_, *detector_, *this, x, v, motion);
    corrections.push_back(std::move(done));
    --depth_;
  } else {
    motion = integrate(x, v);
  }
  forces.elements.resize(lasting);
  forces.weights = weights;
  return motion;
}

Motion StepChain::integrate(const Vectors& x, const Vectors& v) {
  const double start = nowMs();
  Motion motion = mechanics_.integrator->advance(step_, x, v);
  iterations += motion.solve.iterations;
  change = addScaled(motion.v1, v, -1);
  integrateMs += nowMs() - start;
  trace::stage("integrator", motion.x1);
  finish(motion);
  return motion;
}

void StepChain::finish(Motion& motion) {
  const double start = nowMs();
  mechanics_.throwIfDiverged(motion);
  warnings.clear();
  if (!motion.solve.converged)
    warnings.emplace_back("solver.integrator: its linear solve stopped before it converged");
  const Vectors unlimited = trace::on() ? motion.x1 : Vectors{};
  if (!mechanics_.frames.restore(step_, motion)) {
    warnings.emplace_back("solver.substeps: a rigid body turns too far in one step, and loses spin");
  }
  if (!mechanics_.limits.enforce(step_, time_, held_, motion)) {
    warnings.emplace_back("a strain limit, a join or a rigid body's pin could not be held");
  }
  if (trace::on() && motion.x1 != unlimited) trace::stage("shapes, joins and limits", motion.x1);
  mechanics_.throwIfDiverged(motion);
  limitMs += nowMs() - start;
}

}  // namespace pleat
