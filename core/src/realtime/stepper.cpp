#include "realtime/stepper.hpp"

#include <algorithm>

#include "realtime/drivers/pinch.hpp"

namespace pleat::realtime {
namespace {

constexpr int kStepsPerContact = 2;
constexpr float kRecoveryRate = 10;  // Thicknesses per second.
constexpr int kDriftSteps = 4;
constexpr float kLeastImpact = 0.2F;  // m/s

}  // namespace

Stepper::Stepper(const Model& model, const Particles& particles, const Surface& surface, const Fabric& fabric,
                 const ExemptPairs& exempt, Pins& pins, Obstacles& obstacles, int bendingPeriod)
    : particles_(particles),
      pins_(pins),
      obstacles_(obstacles),
      restitution_(static_cast<float>(model.restitution)),
      bendingPeriod_(bendingPeriod),
      integrator_(model, particles),
      stretch_(particles, fabric.springs),
      bending_(particles, fabric.hinges),
      yielding_(fabric.springs),
      search_(particles, surface),
      vertexFace_(particles, exempt),
      edgeEdge_(particles, exempt),
      solids_(model, particles, obstacles),
      hand_(particles, surface, solids_),
      everything_(particles.rest.size(), 1) {}

Work Stepper::stepCost() const {
  return particles_.firstObstacle * cost::kParticleStep + stretch_.sweepCost() +
         bending_.sweepCost() / bendingPeriod_;
}

bool Stepper::prepare(const Span& span, const Snapshot& now, const Stillness& stillness, Work& work,
                      Work limit, Work contactAllowance) {
  const Points& x = now.motion.x;
  pins_.update(span.start, x);
  obstacles_.plan(span.start, span.duration());

  integrator_.predict(x, now.drift, static_cast<float>(span.duration()), expected_);
  pins_.predict(span.end, expected_);
  obstacles_.predict(expected_);
  solids_.findNearby(x, expected_, work);
  solids_.keepOut(expected_);

  markForSearch(span, now, stillness);
  const bool complete = search_.find(x, expected_, work, limit);
  const auto most = static_cast<int>(
      std::min(contactAllowance * kStepsPerContact * 4 / (cost::kContactBatch + cost::kLinearisation),
               Work{16} * particles_.firstObstacle + 1000));
  vertexFace_.rebuild(now.vertexFace, {search_.found().begin(), search_.found().end()}, x, most, work);
  edgeEdge_.rebuild(now.edgeEdge, {}, x, most / 2, work);
  if (obstacles_.anyIsMoving()) limitObstacles(now, work);
  return complete;
}

// What lies still has its contacts already.
void Stepper::markForSearch(const Span& span, const Snapshot& now, const Stillness& stillness) {
  const auto duration = static_cast<float>(span.duration());
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (particles_.mass[i] == 0 || particles_.parts[particles_.partOf[i]].waiting) continue;
    if (stillness.wasStirred(i) || !stillness.allows(i, now.motion.x[i] + now.drift[i] * duration))
      search_.markParticle(i);
  }
  for (int k = 0; k < particles_.obstacleCount(); ++k) {
    if (obstacles_.hasEverMoved(k)) search_.outdatePart(particles_.bodyCount + k);
    if (obstacles_.isMoving(k)) search_.markPart(particles_.bodyCount + k);
  }
}

void Stepper::limitObstacles(const Snapshot& now, Work& work) {
  touches_.clear();
  vertexFace_.listTouches(touches_);
  edgeEdge_.listTouches(touches_);
  solids_.listTouches(now.motion.x, touches_);
  work += countOf(touches_) * cost::kContactSetUp;
  obstacles_.restrict(findPinches(touches_, now.squeeze, now.motion.x, particles_, obstacles_));
}

void Stepper::tune(StepSize step, Snapshot& now, Work& work) {
  if (pins_.takeChange() || step != tunedFor_) {
    tunedFor_ = step;
    stretch_.tune(step);
    bending_.tune(step, bendingPeriod_);
    work += 3 * (stretch_.sweepCost() + bending_.sweepCost());
  }
  if (step != now.step) forget(everything_, now, work);
  now.step = step;
}

void Stepper::forget(std::span<const char> moved, Snapshot& now, Work& work) const {
  stretch_.forget(now.motion.x, moved, now.stretchMemory);
  bending_.forget(now.motion.x, moved, now.bendingMemory);
  work += stretch_.sweepCost() + bending_.sweepCost();
}

void Stepper::advance(const Span& span, Snapshot& now, Work& work, Stopwatch& stopwatch) {
  tune(span.step, now, work);
  Motion& motion = now.motion;
  const float seconds = span.step.seconds();
  integrator_.begin(motion, seconds);
  before_ = motion.x;

  int lastSteps = 1;  // For how many the latest corrections made up.
  int driftSteps = 0;
  for (int done = 0; done < span.steps;) {
    const int steps = std::min(kStepsPerContact, span.steps - done);
    if (done == 0 || span.steps - done == kDriftSteps) {
      now.drift = motion.x;
      driftSteps = span.steps - done;
    }
    for (int step = 0; step < steps; ++step) {
      integrator_.coast(motion, step == 0 ? lastSteps : 1, step == 0 ? &before_ : nullptr);
      pins_.place(span.after(++done), seconds, integrator_, motion);
      solveElasticity(seconds, now);
    }
    integrator_.absorb(motion, 1);
    stopwatch.lap(Stage::Elasticity);

    obstacles_.place(span.after(done), motion.x, before_, work);
    solveContacts(seconds * static_cast<float>(steps), motion.x, work);
    lastSteps = steps;
    stopwatch.lap(Stage::Contacts);
  }
  integrator_.absorb(motion, lastSteps);
  const float perDriftTime = 1 / (seconds * static_cast<float>(driftSteps));
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    now.drift[i] = particles_.inverseMass[i] > 0 ? (motion.x[i] - now.drift[i]) * perDriftTime : motion.v[i];
  }
  work += span.steps * stepCost();

  now.squeeze.assign(motion.x.size(), 0);
  vertexFace_.finish(motion.x, now.vertexFace, now.squeeze);
  edgeEdge_.finish(motion.x, now.edgeEdge, now.squeeze);
  closedContacts_ = solids_.finish(motion.x, now.squeeze) + countOf(now.vertexFace) + countOf(now.edgeEdge);
  stopwatch.lap(Stage::Contacts);
}

void Stepper::solveElasticity(float seconds, Snapshot& now) {
  if (--now.stepsToBending < 0) {
    bending_.solve(now.motion.x, now.bendingMemory);
    now.stepsToBending = bendingPeriod_ - 1;
  }
  stretch_.solve(now.motion.x, now.stretchMemory);
  pins_.towLoose(seconds, yielding_.firmness(), integrator_, now.motion);
  hand_.tow(seconds, yielding_.firmness(), integrator_, now.motion);
}

void Stepper::solveContacts(float seconds, Points& x, Work& work) {
  const ContactLaw law{kRecoveryRate * particles_.thickness * seconds, restitution_, kLeastImpact * seconds};
  edgeEdge_.solve(x, before_, law, work);
  vertexFace_.solve(x, before_, law, work);
  solids_.solve(x, before_, law, work);
}

void Stepper::settle(const Span& span, std::span<const char> moved, Snapshot& now, Work& work) {
  if (std::ranges::find(moved, 1) != moved.end()) forget(moved, now, work);
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (moved[i] != 0) now.drift[i] = now.motion.v[i];
  }
  yielding_.update(now.squeeze, static_cast<float>(span.duration()),
                   pins_.anyIsPulling() || obstacles_.anyIsMoving() || hand_.isHolding());
  stretch_.soften(yielding_.firmness());
  if (!yielding_.firmness().empty()) work += 2 * stretch_.sweepCost();
}

}  // namespace pleat::realtime
