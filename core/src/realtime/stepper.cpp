#include "realtime/stepper.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "realtime/attachments/spring_drive.hpp"
#include "realtime/support/constants.hpp"
#include "realtime/support/tracing.hpp"

namespace pleat::realtime {

Stepper::Stepper(const Model& model, Particles& particles, const Surface& surface, const ExemptPairs& exempt,
                 Pins& pins, Obstacles& obstacles, RigidBodies& rigids)
    : model_(model),
      particles_(particles),
      pins_(pins),
      obstacles_(obstacles),
      rigidBodies_(rigids),
      integrator_(model, particles),
      skin_(model, particles),
      attachments_(model, particles, pins),
      elasticity_(model, particles, attachments_.all()),
      control_(model, elasticity_.trueRates(), elasticity_.typicalBendingRate()),
      air_(model, particles),
      search_(particles, surface),
      pairSearch_(particles, surface),
      vertexFace_(particles, exempt),
      edgeEdge_(particles, exempt),
      rigidPairs_(particles, obstacles, exempt),
      rigidContacts_(particles, obstacles),
      primitives_(model, particles, obstacles),
      pinches_(particles, obstacles),
      grab_(model, particles, surface),
      present_(particles.firstObstacle) {}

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

void Stepper::setGrab(const std::optional<Grab>& grab, const Points& x) {
  if (!grab) return grab_.release();
  // A target under the floor would only press the cloth down until friction held it.
  grab_.hold(grab->particle,
             primitives_.keptOut(particles_.fromWorld(grab->target), particles_.thickness, x));
}

Work Stepper::stepCost() const {
  return particles_.firstObstacle * cost::kParticleStep + elasticity_.stepCost() + attachments_.sweepCost();
}

bool Stepper::prepare(const CollisionStep& interval, Snapshot& now, const VerletSkin& verletSkin,
                      Work limit) {
  const Points& x = now.motion.x;
  pins_.plan(interval.start, interval.duration(), now.motion);
  limitPins(now);
  obstacles_.plan(interval.start, interval.duration());
  bool driven = obstacles_.anyIsMoving() || !obstacles_.copies().empty();
  for (int pin = 0; pin < countOf(model_.pins); ++pin) driven |= pins_.drive(pin).isMoving();
  grab_.setAgainstKeyframes(driven);

  integrator_.predict(x, now.drift, static_cast<float>(interval.duration()), expected_);
  pins_.predict(expected_);
  for (const auto& [k, copy] : obstacles_.copies()) {
    const Part& part = particles_.obstacle(k);
    std::copy_n(x.begin() + part.first, part.count, expected_.begin() + part.first);
    copy.setGrip(x, particles_.grip);
  }
  obstacles_.predict(expected_);
  primitives_.findNearby(x, expected_);
  primitives_.keepOut(expected_);

  markForSearch(interval, now, verletSkin);
  const bool foundFaces = search_.find(x, expected_, limit);
  const bool foundPairs = pairSearch_.find(x, expected_, limit);
  using Found = std::span<const Quad>;
  const Found faces = pairSearch_.found(PairKind::VertexFace);
  const Found edges = pairSearch_.found(PairKind::EdgeEdge);
  recallSweep(now);
  vertexFace_.rebuild(now.vertexFace, std::array{search_.found(), faces}, before_.x);
  edgeEdge_.rebuild(now.edgeEdge, std::array{edges}, before_.x);
  rigidPairs_.clear();
  rigidPairs_.collect(PairKind::VertexFace, now.vertexFace, std::array{search_.found(), faces});
  rigidPairs_.collect(PairKind::EdgeEdge, now.edgeEdge, std::array{edges});
  rigidContacts_.rebuild(rigidPairs_.finish(x, expected_), now.motion);
  for (auto& [k, copy] : obstacles_.copies()) {
    for (const Found found : {search_.found(), faces, edges}) {
      for (const Quad& pair : found) copy.touch(pair);
    }
    for (const std::vector<KeptContact>* kept : {&now.vertexFace, &now.edgeEdge}) {
      for (const KeptContact& contact : *kept) copy.touch(contact.particles);
    }
  }
  findPinches(now);
  return foundFaces && foundPairs;
}

// Contacts are put down and taken up again where the last sweep meant the particles to be. If that were done
// in two different places, their anchors would creep.
void Stepper::recallSweep(const Snapshot& now) {
  before_.x = now.motion.x;
  for (int i = 0; i < particles_.firstObstacle; ++i) before_.x[i] += now.shortfall[i];
}

// What lies still has its contacts already.
void Stepper::markForSearch(const CollisionStep& interval, const Snapshot& now,
                            const VerletSkin& verletSkin) {
  const auto duration = static_cast<float>(interval.duration());
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (particles_.mass[i] == 0) continue;
    if (verletSkin.hasLeftSkin(i) || !verletSkin.allows(i, now.motion.x[i] + now.drift[i] * duration))
      search_.markParticle(i);
  }
  for (int k = 0; k < particles_.obstacleCount(); ++k) {
    if (obstacles_.needsRefit(k)) {
      search_.outdatePart(particles_.bodyCount + k);
      pairSearch_.outdatePart(particles_.bodyCount + k);
    }
    if (obstacles_.isMoving(k)) search_.markPart(particles_.bodyCount + k);
  }
}

void Stepper::findPinches(const Snapshot& now) {
  closed_.clear();
  if (particles_.obstacleCount() > 1 && obstacles_.anyHasMoved()) {
    vertexFace_.listClosed(closed_);
    edgeEdge_.listClosed(closed_);
    rigidContacts_.listClosed(closed_);
    primitives_.listClosed(now.motion.x, closed_);
    workDone += countOf(closed_) * cost::kContactSetUp;
  }
  pinches_.find(closed_, now.penetrationRatio, now.motion.x);
  obstacles_.restrict(pinches_.stops());
  if (!pinches_.any()) return;
  vertexFace_.markPinched(pinches_.pinched());
  edgeEdge_.markPinched(pinches_.pinched());
}

Motion& Stepper::scratchCopyOf(const Motion& motion) {
  before_.x = motion.x;
  before_.fine = motion.fine;
  before_.rigids = motion.rigids;
  return before_;
}

// Pins slow down once what they pull is halfway to its limit, and stop there. A pin pulls if its move would
// add elastic energy, with more force than lifts the body. A larger allowance would hardly hold a twist back,
// since a small torque winds a thin rope very tight.
void Stepper::limitPins(Snapshot& now) {
  const auto leftOf = [](double value, double limit) {
    return std::clamp(2 * (1 - value / limit), 0.0, 1.0);
  };
  double fraction = 1;
  // The substeps aim at the allowed penetration, so only what goes beyond it is a sign of overload.
  if (control_.contactsAreAtLimit())
    fraction = leftOf(now.lastingPenetration - kAllowedPenetration, kAllowedPenetration);
  if (control_.clothIsPressedHard())
    fraction = std::min(fraction, leftOf(elasticity_.largestStrain(), kUnbearableStrain));
  if (fraction == 1) return;
  for (int pin = 0; pin < countOf(model_.pins); ++pin) {
    if (!pins_.drive(pin).isMoving()) continue;
    Motion& probed = scratchCopyOf(now.motion);
    const double distance = pins_.probe(pin, kTouch * particles_.thickness, probed);
    if (distance == 0) continue;
    const double ahead = elasticity_.energy(probed, now.memory);
    pins_.probe(pin, -distance, probed);
    const double force = (ahead - elasticity_.energy(probed, now.memory)) / (2 * distance);
    workDone += 2 * elasticity_.stepCost();
    const Part& part = particles_.parts[particles_.partOf[model_.pins[pin].particles.front()]];
    if (force > kLiftingAcceleration * part.mass) pins_.holdBack(pin, fraction);
  }
}

Substeps Stepper::planSubsteps(const CollisionStep& interval, Snapshot& now) {
  const Substeps substeps = control_.plan(interval.duration(), interval.steps, pinches_.any());
  elasticity_.tune(substeps, pins_.takeChange(), now.motion, now.memory);
  return substeps;
}

std::optional<int> Stepper::advance(const CollisionStep& interval, const Substeps& substeps, Snapshot& now,
                                    Stopwatch& stopwatch) {
  const int count = substeps.count;
  const float seconds = substeps.step.seconds;
  const auto timeAfter = [&](int steps) {
    return steps == count ? interval.end : interval.start + interval.duration() * steps / count;
  };
  const auto slowSteps = static_cast<int>(Work{kSlowSteps} * count / interval.steps);
  const int driftSteps = std::min(slowSteps, count);

  Motion& motion = now.motion;
  retimeContacts(seconds * static_cast<float>(substeps.perContacts), now);
  rigidBodies_.begin(motion, seconds);
  attachments_.begin(interval.start, motion);
  before_.fine = motion.fine;
  before_.rigids = motion.rigids;
  needed_ = {};
  for (int done = 0; done < count;) {
    const auto secondsFor = [&](int steps) {
      return seconds * static_cast<float>(std::min(steps, count - done));
    };
    if (done == count - driftSteps) now.drift = motion.x;
    if (conditions_.wind && done % slowSteps == 0)
      air_.blow(conditions_.wind->at(timeAfter(done)), secondsFor(slowSteps), motion);
    if (done % substeps.perBending == 0)
      elasticity_.findBending(std::min(substeps.perBending, count - done), motion, now.memory);
    elasticity_.addImpulses(motion, now.memory);
    if (substeps.perContacts > 1 && done % substeps.perContacts == 0) {
      stopwatch.lap(Stage::Elasticity);
      obstacles_.place(timeAfter(std::min(done + substeps.perContacts, count)), motion.x, before_.x);
      anticipateContacts(secondsFor(substeps.perContacts), seconds, motion);
      trace::iteration("steps and contacts", traced(particles_, motion.x));
      stopwatch.lap(Stage::Contacts);
    }
    takeStep(timeAfter(++done), seconds, now);
    if (substeps.perContacts == 1) {
      stopwatch.lap(Stage::Elasticity);
      obstacles_.place(timeAfter(done), motion.x, before_.x);
      solveContacts(seconds, motion);
      trace::iteration("steps and contacts", traced(particles_, motion.x));
      stopwatch.lap(Stage::Contacts);
    }
    if (done % slowSteps == 0 || done == count) {
      elasticity_.recover(seconds * static_cast<float>((done - 1) % slowSteps + 1), now.memory);
      needed_ = max(needed_, elasticity_.neededRates(motion, now.memory));
      if (control_.reject(needed_)) return std::nullopt;
    }
  }

  const float perDriftTime = 1 / (seconds * static_cast<float>(driftSteps));
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    now.drift[i] = particles_.inverseMass[i] > 0 ? (motion.x[i] - now.drift[i]) * perDriftTime : motion.v[i];
  }
  for (const auto& [k, copy] : obstacles_.copies()) copy.finish(motion.x);
  finishContacts(now);
  // A contact that is solved once a substep bears a load in proportion to the rate squared.
  needed_.contacts = std::sqrt(now.penetration / kAllowedPenetration) / now.sweepSeconds;
  stopwatch.lap(Stage::Contacts);
  return control_.reject(needed_) ? std::nullopt : std::optional(count);
}

// A contact that is δ short of its anchor is a spring that holds ½ m δ² / h². If the sweeps simply came more
// often, that energy would grow, and throw the load off. So δ shrinks with h, and the rest is overlap.
void Stepper::retimeContacts(float sweepSeconds, Snapshot& now) {
  const float before = std::exchange(now.sweepSeconds, sweepSeconds);
  if (sweepSeconds >= before) return;
  const float kept = sweepSeconds / before;
  vertexFace_.relax(kept, now.motion.x);
  edgeEdge_.relax(kept, now.motion.x);
  rigidContacts_.relax(kept);
  // The anchor of a contact with a plane or a round obstacle is where the last sweep meant its particle to
  // be.
  for (Point& shortfall : now.shortfall) shortfall = shortfall * kept;
  recallSweep(now);
}

void Stepper::takeStep(double time, float seconds, Snapshot& now) {
  Motion& motion = now.motion;
  pins_.bearImpulses(motion);
  integrator_.advance(motion, seconds);
  rigidBodies_.advance(motion, conditions_.gravity);
  pins_.place(time, seconds, motion);
  grab_.follow(motion);
  attachments_.follow(time, motion);

  elasticity_.solveConstraints(seconds, motion, now.memory);
  // The cables' solve takes their joins to be closed, and is unstable if anything opens them before it.
  attachments_.solve(seconds, motion);
  elasticity_.solveCables(seconds, motion, now.memory);
  pins_.pullLoose(seconds, motion);
  grab_.pull(seconds, motion);
  rigidBodies_.updateVelocities(motion);
  workDone += particles_.firstObstacle * cost::kParticleStep + attachments_.sweepCost();
}

ContactLaw Stepper::lawFor(float seconds) const {
  return {kOverlapRecoveryRate * particles_.thickness * seconds, static_cast<float>(model_.restitution),
          kMinImpactSpeed * seconds, 1 / seconds};
}

void Stepper::sweepContacts(float seconds, Motion& motion) {
  const ContactLaw law = lawFor(seconds);
  edgeEdge_.solve(motion, before_.x, law);
  vertexFace_.solve(motion, before_.x, law);
  primitives_.solve(motion, before_.x, law, pinches_.pinched());
  if (!obstacles_.copies().empty()) {
    vertexFace_.dentObstacles(motion.x);
    edgeEdge_.dentObstacles(motion.x);
  }
  skin_.passOnPushes(motion, law.perSecond);
}

// Pushing particles by several substeps' worth at once would strain stiff cloth, which is energy from
// nowhere. So contacts that skip substeps are solved where the velocities lead in `seconds`, and change only
// those. Symplectic Euler's velocities lag by half a `step` behind the positions, and by kLead more behind
// the forces. Stopping those in place of the present ones would make a stuck particle ring ever louder.
void Stepper::anticipateContacts(float seconds, float step, Motion& motion) {
  const Point fall = toPoint(conditions_.gravity) * step;
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    const float inverseMass = particles_.inverseMass[i];
    const Point lag = inverseMass > 0 ? (motion.impulses[i] * inverseMass + fall) * (0.5F + kLead) : Point();
    present_[i] = std::exchange(motion.x[i], motion.x[i] + (motion.v[i] + lag) * seconds);
  }
  sweepContacts(seconds, motion);
  for (int i = 0; i < particles_.firstObstacle; ++i) before_.x[i] = std::exchange(motion.x[i], present_[i]);
}

void Stepper::solveContacts(float seconds, Motion& motion) {
  skin_.place(motion);
  rigidBodies_.place(motion);
  rigidContacts_.solve(motion, before_, lawFor(seconds), seconds);
  sweepContacts(seconds, motion);
  attachments_.tidy(seconds, motion);
  rigidBodies_.updateVelocities(motion);
  rigidBodies_.place(motion);

  std::copy_n(motion.x.begin(), particles_.firstObstacle, before_.x.begin());
  if (particles_.rigidCount == 0) return;
  std::copy_n(motion.fine.begin(), particles_.firstObstacle, before_.fine.begin());
  before_.rigids = motion.rigids;
}

void Stepper::finishContacts(Snapshot& now) {
  const Points& x = now.motion.x;
  vertexFace_.bear(now.motion.borne);
  edgeEdge_.bear(now.motion.borne);
  primitives_.bear(now.motion.borne);
  for (int i = 0; i < particles_.firstObstacle; ++i) now.shortfall[i] = before_.x[i] - x[i];
  recallSweep(now);
  now.penetrationRatio.assign(x.size(), 0);
  const float faces = vertexFace_.finish(x, before_.x, now.vertexFace, now.penetrationRatio);
  const float edges = edgeEdge_.finish(x, before_.x, now.edgeEdge, now.penetrationRatio);
  const float rigid = rigidContacts_.finish(now.motion, now.vertexFace, now.edgeEdge, now.penetrationRatio);
  const auto [onPrimitives, primitives] = primitives_.finish(x, now.shortfall, now.penetrationRatio);
  const float before = std::exchange(now.penetration, std::max({faces, edges, rigid, primitives}));
  now.lastingPenetration = std::min(before, now.penetration);
  closedContacts_ = onPrimitives + countOf(now.vertexFace) + countOf(now.edgeEdge);
}

void Stepper::settle(const CollisionStep& interval, std::span<const char> moved, Snapshot& now) {
  if (std::ranges::find(moved, 1) != moved.end()) elasticity_.forget(now.motion, moved, now.memory);
  now.memory.dropResidue();
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (moved[i] == 0) continue;
    now.drift[i] = now.motion.v[i];
    now.shortfall[i] = Point();
  }
  for (RigidMotion& rigid : now.motion.rigids) rigid.turned = {};
  attachments_.follow(interval.end, now.motion);
  control_.accept(needed_, interval.duration());
  pins_.commit();
  obstacles_.commit();
}

double Stepper::energyOfMotion(const Motion& motion, bool withGravity) const {
  const Vec3d gravity = withGravity ? conditions_.gravity : Vec3d{};
  double sum = 0;
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (particles_.carried[i] == 0)
      sum += particles_.mass[i] * (dot3(motion.v[i], motion.v[i]) / 2 - dot(gravity, toVec3d(motion.x[i])));
  }
  for (const RigidMotion& rigid : motion.rigids) {
    sum +=
        (dot(rigid.velocity, rigid.velocity) / 2 - dot(gravity, rigid.pose.translation)) / rigid.inverseMass +
        dot(rigid.angularMomentum, rigid.inverseInertia * rigid.angularMomentum) / 2;
  }
  return sum;
}

double Stepper::elasticEnergy(const Snapshot& now) {
  return elasticity_.energy(now.motion, now.memory) + attachments_.energy(now.motion);
}

// Symplectic Euler's velocities are those between the last two positions, x₀ and x₁. With them, it conserves
// ½ x₀ᵀ K x₁, which is 2 W(midway) − (W(x₀) + W(x₁)) / 2. By any one W alone, a blow would count twice for a
// moment: as speed, and as the dent that is about to stop it.
double Stepper::synchronousElasticEnergy(const Snapshot& now) {
  const auto energyBefore = [&](float substeps) {
    Motion& earlier = scratchCopyOf(now.motion);
    const float seconds = substeps * now.memory.step.seconds;
    for (int i = 0; i < particles_.firstObstacle; ++i)
      earlier.setPosition(i, earlier.position(i) - toVec3d(now.motion.v[i] * seconds));
    return elasticity_.energy(earlier, now.memory);
  };
  const double midway = energyBefore(0.5F);
  const double start = energyBefore(1);
  return std::max(2 * midway - (start + energyBefore(0)) / 2, 0.0) + attachments_.energy(now.motion);
}

}  // namespace pleat::realtime
