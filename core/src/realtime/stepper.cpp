#include "realtime/stepper.hpp"

#include <algorithm>

#include "realtime/drivers/pinch.hpp"
#include "realtime/tracing.hpp"

namespace pleat::realtime {
namespace {

constexpr int kStepsPerGust = 4;
constexpr float kRecoveryRate = 10;  // Thicknesses per second.
constexpr int kDriftSteps = 4;
constexpr float kLeastImpact = 0.2F;  // m/s

}  // namespace

Stepper::Stepper(const Model& model, Particles& particles, const Surface& surface, const Fabric& fabric,
                 const Network& network, const ExemptPairs& exempt, Pins& pins, Obstacles& obstacles,
                 Rigids& rigids, Periods periods)
    : particles_(particles),
      pins_(pins),
      obstacles_(obstacles),
      rigids_(rigids),
      stepsPerContact_(periods.contacts),
      restitution_(static_cast<float>(model.restitution)),
      integrator_(model, particles),
      skin_(model, particles),
      elasticity_(model, particles, fabric, network, periods.bending),
      yielding_(fabric.springs, network.strands),
      ballast_(model, particles, network.limits),
      air_(model, particles),
      ties_(model, particles),
      search_(particles, surface),
      pairSearch_(particles, surface),
      vertexFace_(particles, exempt),
      edgeEdge_(particles, exempt),
      rigidContacts_(particles, obstacles, exempt),
      solids_(model, particles, obstacles),
      hand_(model, particles, surface, solids_),
      everything_(particles.rest.size(), 1) {
  for (int i = 0; i < particles.firstObstacle; ++i) {
    if (particles.carried[i] != 0 && particles.mass[i] > 0) carried_.push_back(i);
  }
}

void Stepper::setConditions(const Conditions& conditions) {
  conditions_ = conditions;
  integrator_.setGravity(conditions.gravity);
  for (int k = 0; k < countOf(particles_.parts); ++k) {
    const int obstacle = k - particles_.bodyCount;
    particles_.parts[k].friction = static_cast<float>(
        obstacle < 0 ? conditions.friction
                     : conditions.obstacleFrictions[obstacle].value_or(conditions.friction));
  }
}

Work Stepper::stepCost() const {
  return particles_.firstObstacle * cost::kParticleStep + elasticity_.stepCost() + ties_.sweepCost();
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
  const bool foundFaces = search_.find(x, expected_, work, limit);
  const bool foundPairs = pairSearch_.find(x, expected_, work, limit);
  const auto most = static_cast<int>(
      std::min(contactAllowance * stepsPerContact_ * 4 / (cost::kContactBatch + cost::kLinearisation),
               Work{16} * particles_.firstObstacle + 1000));
  using Found = std::span<const Quad>;
  const Found faces = pairSearch_.found(PairKind::VertexFace);
  const Found edges = pairSearch_.found(PairKind::EdgeEdge);
  vertexFace_.rebuild(now.vertexFace, std::array{search_.found(), faces}, x, most, work);
  edgeEdge_.rebuild(now.edgeEdge, std::array{edges}, x, most / 2, work);
  rigidContacts_.collect(PairKind::VertexFace, now.vertexFace, faces);
  rigidContacts_.collect(PairKind::EdgeEdge, now.edgeEdge, edges);
  rigidContacts_.rebuild(now.motion, expected_, most / 2, work);
  if (obstacles_.anyIsMoving()) limitObstacles(now, work);
  return foundFaces && foundPairs;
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
    if (obstacles_.hasEverMoved(k)) {
      search_.outdatePart(particles_.bodyCount + k);
      pairSearch_.outdatePart(particles_.bodyCount + k);
    }
    if (obstacles_.isMoving(k)) search_.markPart(particles_.bodyCount + k);
  }
}

void Stepper::limitObstacles(const Snapshot& now, Work& work) {
  touches_.clear();
  vertexFace_.listTouches(touches_);
  edgeEdge_.listTouches(touches_);
  rigidContacts_.listTouches(touches_);
  solids_.listTouches(now.motion.x, touches_);
  work += countOf(touches_) * cost::kContactSetUp;
  obstacles_.restrict(findPinches(touches_, now.squeeze, now.motion.x, particles_, obstacles_));
}

void Stepper::tune(StepSize step, Snapshot& now, Work& work) {
  if (pins_.takeChange() || step != tunedFor_) {
    tunedFor_ = step;
    elasticity_.tune(step, work);
  }
  if (step != now.step) elasticity_.forget(now.motion.x, everything_, now.memory, work);
  now.step = step;
}

void Stepper::advance(const Span& span, Snapshot& now, Work& work, Stopwatch& stopwatch) {
  tune(span.step, now, work);
  Motion& motion = now.motion;
  const float seconds = span.step.seconds();
  integrator_.begin(motion, seconds);
  rigids_.begin(motion, seconds);
  ties_.begin(span.start, motion);
  before_.x = motion.x;

  int lastSteps = 1;  // For how many the latest corrections made up.
  int driftSteps = 0;
  for (int done = 0; done < span.steps;) {
    const int steps = std::min(stepsPerContact_, span.steps - done);
    if (done == 0 || span.steps - done == kDriftSteps) {
      now.drift = motion.x;
      driftSteps = span.steps - done;
    }
    if (conditions_.wind && done % kStepsPerGust == 0) {
      const float blown = seconds * static_cast<float>(std::min(kStepsPerGust, span.steps - done));
      air_.blow(conditions_.wind->at(span.after(done)), blown, motion, work);
    }
    for (const int i : carried_) before_.x[i] = motion.x[i];
    before_.rigids = motion.rigids;
    for (int step = 0; step < steps; ++step)
      takeStep(span.after(++done), seconds, step == 0 ? lastSteps : 1, step == 0, now, work);
    integrator_.absorb(motion, 1);
    rigids_.absorb(motion, 1);
    stopwatch.lap(Stage::Elasticity);

    obstacles_.place(span.after(done), motion.x, before_.x, work);
    solveContacts(seconds * static_cast<float>(steps), motion, work);
    lastSteps = steps;
    trace::iteration("steps and contacts", traced(particles_, motion.x));
    stopwatch.lap(Stage::Contacts);
  }
  integrator_.absorb(motion, lastSteps);
  rigids_.absorb(motion, lastSteps);
  rigids_.place(motion, work);
  const float perDriftTime = 1 / (seconds * static_cast<float>(driftSteps));
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    now.drift[i] = particles_.inverseMass[i] > 0 ? (motion.x[i] - now.drift[i]) * perDriftTime : motion.v[i];
  }
  work += span.steps * stepCost();
  finishContacts(now);
  stopwatch.lap(Stage::Contacts);
}

void Stepper::takeStep(double time, float seconds, int lastSteps, bool afterContacts, Snapshot& now,
                       Work& work) {
  Motion& motion = now.motion;
  ballast_.buoyUp(toPoint(conditions_.gravity * seconds), motion.v);
  integrator_.coast(motion, lastSteps, afterContacts ? &before_.x : nullptr);
  rigids_.coast(motion, lastSteps, conditions_.gravity);
  pins_.place(time, seconds, integrator_, motion);
  elasticity_.follow(motion);
  hand_.follow(motion);
  ties_.follow(time, motion);

  ties_.solve(seconds, motion);
  elasticity_.solve(seconds, motion, now.memory, work);
  pins_.towLoose(seconds, yielding_.firmness(), integrator_, motion);
  hand_.tow(seconds, yielding_.firmness(), integrator_, motion);
}

void Stepper::solveContacts(float seconds, Motion& motion, Work& work) {
  const ContactLaw law{kRecoveryRate * particles_.thickness * seconds, restitution_, kLeastImpact * seconds};
  skin_.place(motion, work);
  rigidContacts_.solve(motion, before_, law, seconds, work);
  edgeEdge_.solve(motion.x, before_.x, law, work);
  vertexFace_.solve(motion.x, before_.x, law, work);
  solids_.solve(motion.x, before_.x, law, work);
  skin_.passOnPushes(motion.x);
  ties_.tidy(seconds, motion);
  rigids_.place(motion, work);
}

void Stepper::finishContacts(Snapshot& now) {
  const Points& x = now.motion.x;
  now.squeeze.assign(x.size(), 0);
  vertexFace_.finish(x, now.vertexFace, now.squeeze);
  edgeEdge_.finish(x, now.edgeEdge, now.squeeze);
  rigidContacts_.finish(now.motion, now.vertexFace, now.edgeEdge, now.squeeze);
  closedContacts_ = solids_.finish(x, now.squeeze) + countOf(now.vertexFace) + countOf(now.edgeEdge);
}

Handling Stepper::handling() const {
  if (pins_.anyIsPulling() || ties_.anyIsPulling() || obstacles_.anyIsMoving() || hand_.isHolding())
    return Handling::Pulled;
  const bool held = pins_.anyIsHolding() || ties_.anyIsHolding() || obstacles_.anyHasEverMoved();
  return held ? Handling::Held : Handling::Free;
}

void Stepper::settle(const Span& span, std::span<const char> moved, Snapshot& now, Work& work) {
  if (std::ranges::find(moved, 1) != moved.end()) elasticity_.forget(now.motion.x, moved, now.memory, work);
  now.memory.dropResidue();
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (moved[i] != 0) now.drift[i] = now.motion.v[i];
  }
  for (RigidMotion& rigid : now.motion.rigids) rigid.turned = {};
  const auto seconds = static_cast<float>(span.duration());
  yielding_.update(now.squeeze, seconds, handling());
  ties_.follow(span.end, now.motion);
  elasticity_.soften(yielding_.firmness(), work);
  beds_.clear();
  rigidContacts_.listBeds(beds_);
  if (ballast_.update(now.squeeze, beds_, seconds, now.motion)) {
    ballast_.easeContacts(now.vertexFace);
    ballast_.easeContacts(now.edgeEdge);
    tunedFor_ = {};
  }
}

}  // namespace pleat::realtime
