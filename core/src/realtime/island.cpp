#include "realtime/island.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/deformation.hpp"
#include "realtime/support/constants.hpp"
#include "realtime/support/tracing.hpp"

namespace pleat::realtime {
namespace {

constexpr float kFurthest = 1e9F;  // m
/// m. The origin moves when the bodies have left it by their own size, but by no less than this.
constexpr double kMinOriginShift = 0.25;

bool isFinite(const Points& x) {
  unsigned finite = kAllLanes;
  for (const Point& p : x) finite &= (abs(p) < kFurthest).bits();
  return finite == kAllLanes;
}

/// Whether a collision step of twice the length might be repaired too.
bool isCalm(const CcdPass::Verdict& verdict) {
  return verdict.rounds <= kGentleRounds && 2 * verdict.push <= kMaxRepairDistance && !verdict.stopped;
}

template <class Number>
std::vector<Pose> pick(const std::vector<Pose>& poses, std::size_t count, const Number& numberOf) {
  std::vector<Pose> picked;
  for (int k = 0; std::cmp_less(k, count); ++k) picked.push_back(poses[numberOf(k)]);
  return picked;
}

}  // namespace

struct Island::Frame {
  FrameReport report;
  Stopwatch stopwatch;
  Work spent = 0;  // That the budget counts.
};

Island::Island(const Model& scene, std::vector<int> parts, const SceneState& state,
               std::span<const ScenePair> pairs)
    : subscene_(scene, std::move(parts)),
      model_(subscene_.model()),
      firstConditions_(conditionsAt(model_, -1)),
      particles_(model_),
      surface_(particles_),
      schedule_(model_),
      exempt_(joinedParticles(model_)),
      pins_(model_, particles_,
            pick(state.pinPoses, model_.pins.size(), [&](int k) { return subscene_.pins()[k]; }),
            state.frame / scene.fps),
      obstacles_(
          model_, particles_,
          pick(state.obstaclePoses, model_.obstacles.size(), [&](int k) { return subscene_.obstacle(k); }),
          state.frame / scene.fps),
      rigidBodies_(model_, particles_),
      stepper_(model_, particles_, surface_, exempt_, pins_, obstacles_, rigidBodies_),
      ccd_(particles_, surface_, pins_, obstacles_, exempt_),
      sleep_(model_),
      sweeps_(model_.bodies.size()) {
  takeUp(state);
  if (state.frame == 0) {
    std::vector<int> all(particles_.parts.size());
    std::iota(all.begin(), all.end(), 0);
    ccd_.exemptTouching(now_.motion.x, all);
  } else {
    takeUp(pairs);
    followObstacles(state);
    pins_.loosenStrays(now_.motion.x);
  }
}

Bounds Island::boundsOf(int body) const {
  const Part& part = particles_.parts[body];
  Point low = kFurthest;
  Point high = -kFurthest;
  for (int i = part.first; i < part.first + part.count; ++i) {
    if (particles_.collides[i] == 0) continue;
    const Float4 reach = particles_.core[i] + particles_.radius[i];
    low = min(low, now_.motion.x[i] - reach);
    high = max(high, now_.motion.x[i] + reach);
  }
  return {toVec3d(low) + particles_.origin, toVec3d(high) + particles_.origin};
}

// Floats are finest near zero, so the origin keeps up with the bodies.
void Island::followBodies() {
  Bounds bounds;
  for (int k = 0; k < particles_.bodyCount; ++k) bounds.add(sweeps_[k] = boundsOf(k));
  if (norm(bounds.centre() - particles_.origin) < std::max(bounds.longestSide(), kMinOriginShift)) return;
  const Vec3d shift = originFor(bounds) - particles_.origin;
  particles_.origin += shift;
  Motion& motion = now_.motion;
  for (const Body& body : model_.bodies) {
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i)
      motion.setPosition(i, motion.position(i) - shift);
  }
  for (RigidMotion& rigid : motion.rigids) rigid.pose.translation -= shift;
  obstacles_.followOrigin(toPoint(shift), motion.x);
  ccd_.forgetPositions();
}

// Plans the frame of the obstacles that deform, and of the pins that follow an obstacle.
void Island::followObstacles(const SceneState& state) {
  const Model& scene = subscene_.scene();
  for (auto& [k, copy] : obstacles_.copies()) {
    const int own = subscene_.obstacle(k);
    copy.beginFrame(scene.obstacles[own], state.deformed[own], state.frame, scene.fps);
  }
  const std::array times{state.frame / scene.fps, (state.frame + 1) / scene.fps};
  for (int k = 0; k < countOf(model_.pins); ++k) {
    const Pin& pin = model_.pins[k];
    const std::optional<int> followed = obstacleNamed(scene, pin.follow);
    if (!followed) continue;
    std::span<const Vec3d> ahead;
    for (const auto& [own, copy] : obstacles_.copies()) {
      if (subscene_.obstacle(own) == *followed) ahead = copy.shapeAhead();
    }
    const Obstacle& obstacle = scene.obstacles[*followed];
    pins_.follow(k,
                 {boundPlaces(pin.bindings, obstacle, times[0], state.deformed[*followed].eased),
                  boundPlaces(pin.bindings, obstacle, times[1], ahead)},
                 times);
  }
}

// Anything that may move a body at rest in the coming frame. A body that comes near makes a new island.
bool Island::isDisturbed(int frame, const Conditions& conditions) const {
  const double from = frame / model_.fps;
  const double to = (frame + 1) / model_.fps;
  for (int k = 0; k < countOf(model_.pins); ++k) {
    const Pin& pin = model_.pins[k];
    const bool letsGo = pin.until > from && pin.until <= to;
    if (letsGo || !pin.follow.empty() || !pins_.drive(k).staysStill(from, to)) return true;
  }
  return !obstacles_.stayStill(from, to) || (conditions.wind && conditions.wind->velocity != Vec3d{});
}

FrameReport Island::step(const SceneState& state, const std::optional<Grab>& grab) {
  Frame frame;
  const Work atStart = workDone;
  subscene_.refresh();
  particles_.scenePositions = state.positions;
  followBodies();
  const Event* event = latestEvent(model_.events, state.frame, model_.fps);
  const Conditions& conditions = event != nullptr ? event->conditions : firstConditions_;
  const std::optional<int> held = grab ? subscene_.ownParticle(grab->particle) : std::nullopt;
  sleep_.wakeIfChanged(conditions);
  if (held || isDisturbed(state.frame, conditions)) sleep_.wake();
  if (sleep_.isAsleep()) return {.stages = frame.stopwatch.times()};

  std::ranges::fill(now_.motion.borne, Point());
  followObstacles(state);
  ccd_.reviewExemptions(now_.motion.x);
  stepper_.setConditions(conditions);
  stepper_.setGrab(grab && held ? std::optional(Grab{*held, grab->target}) : std::nullopt, now_.motion.x);
  for (const auto& [k, copy] : obstacles_.copies()) {
    for (Redressing& redressing : pins_.redressings()) {
      if (redressing.obstacle() == k)
        redressing.plan(copy.shapeAhead(), held.has_value(), particles_, now_.motion.x);
    }
  }

  schedule_.beginFrame(state.frame, stepper_.stepCost());
  while (!schedule_.frameIsDone() && frame.report.divergence.empty()) tryCollisionStep(frame);
  if (frame.report.unresolved) sleep_.wake();  // What is held back is not at rest.
  frame.report.work = workDone - atStart;
  frame.report.stages = frame.stopwatch.times();
  return frame.report;
}

// A repair strains and lifts what it pushes. It may put back what the collision step has lost, and a
// tolerated fraction of what is in play.
bool Island::repairAddsEnergy() {
  const auto energyOf = [&](const Snapshot& snapshot) {
    return stepper_.elasticEnergy(snapshot) + stepper_.energyOfMotion(snapshot.motion, true);
  };
  const double elastic = stepper_.elasticEnergy(now_);
  const double tolerated =
      model_.tolerance * (elastic + stepper_.energyOfMotion(now_.motion, false) +
                          particles_.totalMass * norm(model_.gravity) * model_.thickness);
  const double repaired = elastic + stepper_.energyOfMotion(now_.motion, true);
  ccd_.swapProposed(now_.motion);
  const double proposed = energyOf(now_);
  ccd_.swapProposed(now_.motion);
  return repaired > proposed + tolerated && repaired > energyOf(safe_) + tolerated;
}

// Takes one collision step, with its CCD pass. If it is rejected, leaves everything as it was but
// the schedule and the substeps.
void Island::tryCollisionStep(Frame& frame) {
  auto& [report, stopwatch, spent] = frame;
  const Work spentBefore = spent;
  Work counted = workDone;
  const auto charge = [&] { return spent += workDone - std::exchange(counted, workDone); };
  const CollisionStep interval = schedule_.nextCollisionStep(spent, stepper_.pace(now_));
  trace::stage(trace::kStart, traced(particles_, now_.motion.x));
  const bool searched = stepper_.prepare(interval, now_, ccd_.verletSkin(), schedule_.trialLimit());
  stopwatch.lap(Stage::Search);
  charge();
  if (!searched && schedule_.shorten(spent, true)) return;

  const Substeps substeps = stepper_.planSubsteps(interval, now_);
  safe_.copy(now_);
  const std::optional<int> steps = stepper_.advance(interval, substeps, now_, stopwatch);
  const bool overflowed = steps && !isFinite(now_.motion.x);
  if (!steps || (overflowed && stepper_.control().refine())) {
    trace::stage("substeps too long, to be taken shorter", traced(particles_, now_.motion.x));
    spent = spentBefore;
    std::swap(now_, safe_);
    return;
  }
  // What the materials need beyond the collision step's own substeps is never refused, so the budget does not
  // count it.
  const Work stepping = (workDone - std::exchange(counted, workDone)) * interval.steps / *steps;
  spent += stepping;
  if (overflowed) {
    report.divergence = "a particle left the range that floats can hold";
    now_ = safe_;
    return;
  }
  obstacles_.setVelocities(safe_.motion.x, now_.motion);

  CcdPass::Verdict verdict = ccd_.repair(safe_.motion, now_.motion, schedule_.trialLimit());
  if ((!verdict.accepted || (verdict.rounds > 0 && repairAddsEnergy())) &&
      schedule_.shorten(charge(), verdict.crowded)) {
    trace::stage("collision step rejected, to be tried shorter", traced(particles_, now_.motion.x));
    std::swap(now_, safe_);
    stopwatch.lap(Stage::Ccd);
    return;
  }
  if (!verdict.accepted) verdict = ccd_.insist(safe_.motion, now_.motion);
  if (verdict.stopped) schedule_.noteJam(charge());

  ccd_.commit(now_.motion);
  trace::stage("collision step accepted", traced(particles_, now_.motion.x));
  now_.learn(ccd_.near());
  stepper_.settle(interval, ccd_.moved(), now_);
  schedule_.accept(stepping, charge() - spentBefore - stepping, isCalm(verdict));
  for (int k = 0; k < particles_.bodyCount; ++k) sweeps_[k].add(boundsOf(k));
  report.substeps += *steps;
  report.unresolved |= verdict.stopped;
  stopwatch.lap(Stage::Ccd);
}

}  // namespace pleat::realtime
