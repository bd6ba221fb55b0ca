#include "realtime/dynamics/elasticity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"
#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {

void Elasticity::Memory::dropResidue() {
  const auto drop = [](auto&... values) { (realtime::dropResidue(values), ...); };
  for (auto& [stress, rest, shown, regained] : membrane) {
    drop(rest.q);
    for (Tensor2<Float4>* tensor : {&stress.last, &stress.lagged})
      drop(tensor->mean, tensor->skew, tensor->shear);
  }
  for (auto& [shift, moment] : bending) drop(shift, moment.last, moment.lagged);
  for (auto& [moment, slack] : rods) {
    drop(slack);
    for (Lanes* lanes : {&moment.last, &moment.lagged}) drop(lanes->x, lanes->y, lanes->z);
  }
  for (auto& [offset, slack] : smoothing) drop(offset, slack);
  for (Float4& left : volumes) drop(left);
  for (Float4& left : distances) drop(left);
}

// The dampers' springs stiffen as 1 / h² (Viscoelastic). If they kept their stretch when the substep is
// shortened, they would gain energy.
void Elasticity::Memory::relaxDampers(StepSize nextStep, StepSize nextBendingStep) {
  if (const float ratio = nextStep.seconds / (step.seconds + kTiny); ratio < 1) {
    for (Membrane::BatchMemory& batch : membrane) batch.stress.relax(ratio * ratio);
  }
  if (const float ratio = nextBendingStep.seconds / (bendingStep.seconds + kTiny); ratio < 1) {
    for (Bending::HingeMemory& batch : bending) batch.moment.relax(ratio * ratio);
    for (RodBending::JointMemory& batch : rods) batch.moment.relax(ratio * ratio);
  }
}

Elasticity::Elasticity(const Model& model, const Particles& particles,
                       std::span<const Attachment> attachments)
    : particles_(particles),
      leastRate_(minSubstepRate(model)),
      membrane_(model, particles, stretchErrors_),
      bending_(model, particles, bendingErrors_, bendingSolves_),
      rods_(model, bendingSolves_),
      volumes_(model, particles, stretchErrors_),
      distances_(model, particles, stretchErrors_),
      limits_(model, particles),
      cables_(model, particles, attachments, rods_.implicitBodies()),
      midway_(particles.rest),
      bendingImpulses_(midway_.size()),
      everything_(particles.rest.size(), 1) {
  for (const Body& body : model.bodies) {
    const Material& material = body.material;
    if (body.springs.empty() &&
        (body.kind != BodyKind::Cloth || (!material.springStiffness && !material.strainLimit)))
      continue;
    swept_.push_back({body.firstParticle + countOf(body.skin), body.firstParticle + body.particleCount});
    fineBefore_.resize(swept_.back()[1]);
  }
}

Handover Elasticity::handOver(const Memory& memory) const {
  Handover bodies(particles_.bodyCount);
  membrane_.handOver(memory.membrane, bodies);
  cables_.handOver(memory.cables, bodies);
  return bodies;
}

Elasticity::Memory Elasticity::takeUp(const Motion& motion, const Handover& earlier) const {
  Memory memory;
  memory.membrane = membrane_.takeUp(earlier);
  memory.cables = cables_.takeUp(motion, earlier);
  return memory;
}

Work Elasticity::constraintCost() const {
  return volumes_.sweepCost() + distances_.sweepCost() + limits_.sweepCost() + cables_.sweepCost();
}

Work Elasticity::bendingCost() const {
  Work sum = bending_.sweepCost() + rods_.sweepCost();
  for (const BendingSolve& solve : bendingSolves_) sum += solve.cost();
  return sum;
}

double Elasticity::typicalBendingRate() const {
  return std::max({bending_.typicalRate(), rods_.typicalRate(), bendingSolves_.empty() ? 0 : leastRate_});
}

void Elasticity::tune(const Substeps& substeps, bool massesChanged, const Motion& motion, Memory& memory) {
  const bool stepChanged = std::exchange(step_, substeps.step) != substeps.step;
  if (stepChanged || massesChanged) {
    membrane_.tune(step_);
    volumes_.tune(step_);
    distances_.tune(step_);
    limits_.tune();
    workDone += membrane_.sweepCost() + constraintCost();
  }
  memory.smoothing.resize(bendingSolves_.empty() ? 0 : particles_.firstObstacle);
  if (std::exchange(bendingStep_, substeps.bending) != substeps.bending || massesChanged) {
    bending_.tune(bendingStep_);
    rods_.tune(bendingStep_);
    if (!bendingSolves_.empty()) tuneSolves(motion, memory);
  }
  if (memory.step.base != step_.base) membrane_.stiffen(motion.x, memory.membrane);
  if (memory.step == StepSize{}) {
    forget(motion, everything_, memory);
  } else if (memory.step != step_) {
    // What a sweep leaves of an error depends on the substep.
    volumes_.forget(motion, everything_, memory.volumes);
    distances_.forget(motion, everything_, memory.distances);
    if (step_.seconds < memory.step.seconds)
      cables_.stiffen(step_.seconds / memory.step.seconds, motion, memory.cables);
  }
  memory.relaxDampers(step_, bendingStep_);
  memory.step = step_;
  memory.bendingStep = bendingStep_;
}

void Elasticity::tuneSolves(const Motion& motion, Memory& memory) {
  smooth(motion, memory);
  rods_.noteMoments(midway_, memory.rods);
  for (BendingSolve& solve : bendingSolves_)
    solve.tune(bendingStep_.base, particles_, motion.x, midway_, memory.smoothing);
  smoothRest();
  smooth(motion, memory);
  rods_.keepMoments(midway_, memory.rods);
}

void Elasticity::recover(float seconds, Memory& memory) const {
  const float kept = 1 / (1 + seconds / kStiffeningTime);
  membrane_.recover(kept, memory.membrane);
  for (auto& [extension, slack] : memory.cables.segments) slack = std::abs(slack) > kTiny ? slack * kept : 0;
  for (auto& [moment, slack] : memory.rods) slack = slack * kept;
  for (auto& [offset, slack] : memory.smoothing) slack = slack * kept;
}

void Elasticity::smoothRest() {
  if (bendingSolves_.empty()) return;
  midway_ = particles_.rest;
  for (BendingSolve& solve : bendingSolves_) solve.smoothRest(midway_);
  rods_.setRest(midway_);
}

void Elasticity::smooth(const Motion& motion, const Memory& memory) {
  midway_ = motion.x;
  if (memory.smoothing.empty()) return;  // There is no direct solve, or no substep has been taken.
  for (BendingSolve& solve : bendingSolves_) solve.smooth(midway_, memory.smoothing);
}

void Elasticity::forget(const Motion& motion, std::span<const char> marked, Memory& memory) {
  membrane_.forget(motion.x, marked, memory.membrane);
  smooth(motion, memory);
  bending_.forget(midway_, marked, memory.bending);
  rods_.forget(midway_, marked, memory.rods);
  volumes_.forget(motion, marked, memory.volumes);
  distances_.forget(motion, marked, memory.distances);
  cables_.forget(motion, marked, memory.cables);
  workDone += membrane_.sweepCost() + bending_.sweepCost() + constraintCost();
}

// One kick for several substeps would make resting cloth hop on its contacts and creep. So the force is held
// steady. It is measured where the particles will be midway, which keeps the stability and the energy of a
// kick at that time.
void Elasticity::findBending(int steps, const Motion& motion, Memory& memory) {
  if (bendingCost() == 0) return;
  const Float4 lead = step_.seconds * static_cast<float>(steps - 1) / 2;
  parallelFor(particles_.firstObstacle, kParticleGrain, [&](int from, int to) {
    for (int i = from; i < to; ++i) {
      midway_[i] = motion.x[i] + motion.v[i] * lead;
      bendingImpulses_[i] = Point();
    }
  });
  const float seconds = step_.seconds * static_cast<float>(steps);
  for (BendingSolve& solve : bendingSolves_) {
    solve.lookAhead(midway_, motion.v, kLead * seconds);
    solve.smooth(midway_, memory.smoothing);
  }
  bending_.addImpulses(midway_, seconds, memory.bending, bendingImpulses_);
  rods_.addImpulses(midway_, seconds, memory.rods, bendingImpulses_);
  for (BendingSolve& solve : bendingSolves_) solve.solve(bendingImpulses_, seconds, memory.smoothing);
  bendingFraction_ = 1 / static_cast<float>(steps);
  workDone += bendingCost();
}

void Elasticity::addImpulses(Motion& motion, Memory& memory) {
  parallelFor(bendingCost() > 0 ? particles_.firstObstacle : 0, kParticleGrain,
              [impulses = motion.impulses.data(), bending = bendingImpulses_.data(),
               fraction = Float4(bendingFraction_)](int from, int to) {
                for (int i = from; i < to; ++i) impulses[i] += bending[i] * fraction;
              });
  membrane_.addImpulses(motion, memory.membrane);
  workDone += membrane_.sweepCost();
}

void Elasticity::solveConstraints(float seconds, Motion& motion, Memory& memory) {
  for (const auto [from, to] : swept_) std::copy(&motion.fine[from], &motion.fine[to], &fineBefore_[from]);
  volumes_.solve(motion, memory.volumes);
  distances_.solve(motion, memory.distances);
  limits_.solve(seconds, motion);
  for (const auto [from, to] : swept_) {
    for (int i = from; i < to; ++i) {
      const Point correction = std::exchange(motion.fine[i], fineBefore_[i]) - fineBefore_[i];
      const Point before = motion.v[i];
      motion.nudge(i, correction, 1 / seconds);
      // What rounding has left out of the velocity waits for the next substep.
      motion.impulses[i] += (correction * (1 / seconds) - (motion.v[i] - before)) * particles_.mass[i];
    }
  }
  workDone += constraintCost();
}

Rates Elasticity::neededRates(const Motion& motion, const Memory& memory) {
  Rates rates;
  if (stretchErrors_.trueRate() > leastRate_) {
    membrane_.report(memory.membrane, stretchErrors_);
    volumes_.report(motion, stretchErrors_);
    distances_.report(motion, stretchErrors_);
    rates.stretch = stretchErrors_.takeRate();
    workDone += (membrane_.sweepCost() + constraintCost()) / 3;
  }
  bending_.report(bendingErrors_);
  rates.bending = bendingErrors_.takeRate();
  if (!bendingSolves_.empty()) smooth(motion, memory);  // A blow may have come since the last solve.
  for (const BendingSolve& solve : bendingSolves_) {
    rates.bending = std::max(rates.bending, solve.neededRate());
    workDone += solve.cost() / 2;
  }
  // A constraint that is solved once a substep bears a load in proportion to the rate squared.
  rates.constraints =
      std::sqrt(std::max(limits_.overload(motion), cables_.takeOverload(motion, memory.cables))) /
      step_.seconds;
  return rates;
}

double Elasticity::energy(const Motion& motion, const Memory& memory) {
  smooth(motion, memory);
  double springs = 0;
  for (const BendingSolve& solve : bendingSolves_) springs += solve.springEnergy();
  trial_.x.assign(motion.x.begin(), motion.x.begin() + countOf(fineBefore_));
  trial_.fine.assign(motion.fine.begin(), motion.fine.begin() + countOf(fineBefore_));
  springs += volumes_.energy(motion, trial_);
  springs += distances_.energy(motion, trial_);
  return springs + membrane_.energy(motion.x, memory.membrane) + bending_.energy(midway_, memory.bending) +
         rods_.energy(midway_, memory.rods) +
         cables_.energy(motion, memory.cables, step_.base > 0 ? step_.base : 1 / leastRate_);
}

}  // namespace pleat::realtime
