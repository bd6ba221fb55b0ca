#include "realtime/island.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "base/archive.hpp"
#include "model/deformation.hpp"
#include "realtime/contact/closed_contacts.hpp"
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

Schedule::Load loadOf(const CcdPass::Verdict& verdict) {
  if (verdict.hits > kBusyHits) return Schedule::Load::Busy;
  const bool calm = verdict.rounds <= kCalmRounds && verdict.hits <= kCalmHits && verdict.push <= kCalmPush &&
                    !verdict.stopped;
  return calm ? Schedule::Load::Calm : Schedule::Load::Fair;
}

/// The middle of `bounds`, rounded to a power of two so that round coordinates stay exact.
Vec3d originFor(const Bounds& bounds) {
  int exponent = 0;
  std::frexp(bounds.longestSide() / 8, &exponent);
  const double grid = std::ldexp(1.0, std::min(exponent, 0));
  const auto rounded = [&](double value) { return std::round(value / grid) * grid; };
  return {rounded(bounds.centre().x), rounded(bounds.centre().y), rounded(bounds.centre().z)};
}

template <class Number>
std::vector<Pose> pick(const std::vector<Pose>& poses, std::size_t count, const Number& numberOf) {
  std::vector<Pose> picked;
  for (int k = 0; std::cmp_less(k, count); ++k) picked.push_back(poses[numberOf(k)]);
  return picked;
}

}  // namespace

struct Island::Frame {
  FrameReport& report;
  Stopwatch& stopwatch;
  Work work = 0;  // That the budget counts.
  double substeps = 0;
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
      sweeps_(model_.bodies.size()) {
  takeUp(state);
  if (state.frame == 0) {
    std::vector<int> all(particles_.parts.size());
    std::iota(all.begin(), all.end(), 0);
    ccd_.exemptTouching(now_.motion.x, all);
  } else {
    takeUp(pairs);
    Work unused = 0;
    followObstacles(state, unused);
    pins_.loosenStrays(now_.motion.x);
  }
}

void Island::admit(std::span<const PartChange> changes) {
  std::vector<int> altered;
  for (int k = 0; k < countOf(parts()); ++k) {
    if (changes[parts()[k]].isAltered) altered.push_back(k);
  }
  if (altered.empty()) return;
  ccd_.exemptTouching(now_.motion.x, altered);
  for (const Pair& pair : exempt_.touching()) {
    const auto [first, last] = std::ranges::minmax(pair.particles);
    const Clash clash{parts()[particles_.partOf[first]], parts()[particles_.partOf[last]]};
    if (changes[clash.part].cohort != changes[clash.other].cohort) throw Clash(clash);
  }
}

void Island::rebase(const Model& scene, std::vector<int> parts) {
  subscene_.rebase(scene, std::move(parts));
  findSceneRanges();
}

void Island::archive(Archive& archive) {
  archive(particles_, schedule_, exempt_, pins_, obstacles_, now_, stepper_, ccd_);
}

void Island::findSceneRanges() {
  particles_.sceneRanges.clear();
  for (int k = 0; k < particles_.bodyCount; ++k) {
    const Body& body = subscene_.scene().bodies[parts()[k]];
    particles_.sceneRanges.push_back({body.firstParticle, body.firstParticle + body.particleCount});
  }
}

void Island::takeUp(const SceneState& state) {
  findSceneRanges();
  Bounds bounds;
  for (const auto [from, to] : particles_.sceneRanges) {
    for (int i = from; i < to; ++i) {
      if (subscene_.scene().masses[i] > 0) bounds.add(state.positions[i]);
    }
  }
  particles_.origin = originFor(bounds);

  Motion& motion = now_.motion;
  motion.x = particles_.rest;
  motion.fine = motion.v = motion.impulses = motion.borne = Points(motion.x.size());
  for (int k = 0; k < particles_.bodyCount; ++k) {
    const auto [from, to] = particles_.sceneRanges[k];
    for (int i = from; i < to; ++i) {
      const int own = particles_.parts[k].first + i - from;
      motion.setPosition(own, state.positions[i] - particles_.origin);
      motion.v[own] = toPoint(state.velocities[i]);
    }
    stepper_.control().resume(state.rates[parts()[k]]);
    if (const std::optional<RigidMass>& mass = model_.bodies[k].rigid) {
      motion.rigids.push_back(RigidBodies::motionOf(*mass, state.rigids[parts()[k]]));
      motion.rigids.back().pose.translation -= particles_.origin;
    }
  }
  Work unused = 0;
  rigidBodies_.place(motion, unused);
  for (const auto& [k, copy] : obstacles_.copies()) {
    std::ranges::transform(state.deformed[subscene_.obstacle(k)].colliding,
                           motion.x.begin() + particles_.obstacle(k).first,
                           [&](const Vec3d& p) { return particles_.fromWorld(p); });
  }
  obstacles_.followOrigin({}, motion.x);
  now_.drift = motion.v;
  now_.shortfall.resize(motion.x.size());
  now_.penetrationRatio.resize(motion.x.size());
}

void Island::takeUp(std::span<const ScenePair> pairs) {
  std::vector<Pair> exempt;
  for (const ScenePair& pair : pairs) {
    Quad own{};
    int known = 0;
    for (; known < 4; ++known) {
      const std::optional<int> part = subscene_.ownPart(pair.parts[known]);
      if (!part || pair.offsets[known] >= particles_.parts[*part].count) break;
      own[known] = particles_.parts[*part].first + pair.offsets[known];
    }
    if (known < 4) continue;
    if (pair.isExempt) {
      exempt.push_back({pair.kind, own});
    } else {
      (pair.kind == PairKind::EdgeEdge ? now_.edgeEdge : now_.vertexFace).push_back({own, pair.strain});
    }
  }
  exempt_.add(exempt);
}

void Island::listPairs(bool contacts, std::vector<ScenePair>& pairs) const {
  const auto add = [&](PairKind kind, const Quad& particles, Point strain, bool isExempt) {
    ScenePair& pair = pairs.emplace_back(ScenePair{.kind = kind, .strain = strain, .isExempt = isExempt});
    for (int k = 0; k < 4; ++k) {
      const int part = particles_.partOf[particles[k]];
      pair.parts[k] = parts()[part];
      pair.offsets[k] = particles[k] - particles_.parts[part].first;
    }
  };
  for (const Pair& pair : exempt_.touching()) add(pair.kind, pair.particles, {}, true);
  if (!contacts) return;
  for (const KeptContact& contact : now_.vertexFace)
    add(PairKind::VertexFace, contact.particles, contact.strain, false);
  for (const KeptContact& contact : now_.edgeEdge)
    add(PairKind::EdgeEdge, contact.particles, contact.strain, false);
}

void Island::listContacts(std::vector<ContactReading>& contacts) const {
  for (ContactReading contact :
       closedContacts(model_, particles_, obstacles_, now_.motion.x, now_.vertexFace, now_.edgeEdge)) {
    contact.part = parts()[contact.part];
    contact.other = parts()[contact.other];
    contacts.push_back(contact);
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
void Island::followObstacles(const SceneState& state, Work& work) {
  const Model& scene = subscene_.scene();
  for (auto& [k, copy] : obstacles_.copies()) {
    const int own = subscene_.obstacle(k);
    copy.beginFrame(scene.obstacles[own], state.deformed[own], state.frame, scene.fps, work);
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

void Island::step(const SceneState& state, const std::optional<Grab>& grab, FrameReport& report,
                  Stopwatch& stopwatch) {
  subscene_.refresh();
  particles_.scenePositions = state.positions;
  followBodies();
  followObstacles(state, report.work);
  ccd_.reviewExemptions(now_.motion.x);
  const Event* event = latestEvent(model_.events, state.frame, model_.fps);
  stepper_.setConditions(event != nullptr ? event->conditions : firstConditions_);
  const std::optional<int> held = grab ? subscene_.ownParticle(grab->particle) : std::nullopt;
  stepper_.setGrab(grab && held ? std::optional(Grab{*held, grab->target}) : std::nullopt, now_.motion.x);
  for (const auto& [k, copy] : obstacles_.copies()) {
    for (Redressing& redressing : pins_.redressings()) {
      if (redressing.obstacle() == k)
        redressing.plan(copy.shapeAhead(), held.has_value(), particles_, now_.motion.x, report.work);
    }
  }

  Frame frame{report, stopwatch};
  schedule_.beginFrame(state.frame, stepper_.stepCost());
  while (!schedule_.frameIsDone() && report.divergence.empty()) tryCollisionStep(frame);
  report.work += frame.work;
  report.substeps = std::max(report.substeps, frame.substeps);
}

// A repair strains the cloth. It may put back what the collision step has lost, and a tolerated fraction of
// what is in play.
bool Island::repairAddsEnergy() {
  const double elastic = stepper_.elasticEnergy(now_);
  const double tolerated =
      model_.tolerance * (elastic + stepper_.energyOfMotion(now_.motion, false) +
                          particles_.totalMass * norm(model_.gravity) * model_.thickness);
  ccd_.swapProposed(now_.motion.x);
  const double added = elastic - stepper_.elasticEnergy(now_);
  ccd_.swapProposed(now_.motion.x);
  return added > tolerated &&
         elastic + stepper_.energyOfMotion(now_.motion, true) >
             stepper_.elasticEnergy(safe_) + stepper_.energyOfMotion(safe_.motion, true) + tolerated;
}

// Takes one collision step, with its CCD pass. If it is rejected, leaves everything as it was but
// the schedule and the substeps.
void Island::tryCollisionStep(Frame& frame) {
  auto& [report, stopwatch, work, substeps] = frame;
  const Work atStart = work;
  const CollisionStep interval = schedule_.nextCollisionStep(work, stepper_.pace(now_));
  trace::stage(trace::kStart, traced(particles_, now_.motion.x));
  const bool searched = stepper_.prepare(interval, now_, ccd_.verletSkin(), work, schedule_.trialLimit(work));
  stopwatch.lap(Stage::Search);
  if (!searched && schedule_.shorten(work, true)) return;

  safe_ = now_;
  Work allSteps = 0;
  const std::optional<int> steps = stepper_.advance(interval, now_, allSteps, stopwatch);
  // What the materials need beyond the collision step's own substeps is never refused, so the budget does not
  // count it.
  const Work stepping = steps ? allSteps * interval.steps / *steps : 0;
  report.work += allSteps - stepping;
  work += stepping;
  if (!steps) {
    trace::stage("substeps too long, to be taken shorter", traced(particles_, now_.motion.x));
    report.work += work - atStart;
    work = atStart;
    std::swap(now_, safe_);
    return;
  }
  if (!isFinite(now_.motion.x)) {
    report.divergence = "a particle left the range that floats can hold";
    now_ = safe_;
    return;
  }
  obstacles_.setVelocities(safe_.motion.x, now_.motion);

  CcdPass::Verdict verdict = ccd_.repair(safe_.motion, now_.motion, work, schedule_.trialLimit(work));
  if ((!verdict.accepted || (verdict.rounds > 0 && repairAddsEnergy())) &&
      schedule_.shorten(work, verdict.crowded)) {
    trace::stage("collision step rejected, to be tried shorter", traced(particles_, now_.motion.x));
    std::swap(now_, safe_);
    stopwatch.lap(Stage::Ccd);
    return;
  }
  if (!verdict.accepted) verdict = ccd_.insist(safe_.motion, now_.motion, work);

  ccd_.commit(now_.motion, work);
  trace::stage("collision step accepted", traced(particles_, now_.motion.x));
  now_.learn(ccd_.near());
  stepper_.settle(interval, ccd_.moved(), now_, work);
  schedule_.accept(stepping, work - atStart - stepping, loadOf(verdict));
  for (int k = 0; k < particles_.bodyCount; ++k) sweeps_[k].add(boundsOf(k));
  substeps += *steps;
  report.unresolved |= verdict.stopped;
  stopwatch.lap(Stage::Ccd);
}

void Island::warnOfExemptions(std::vector<std::string>& warnings) const {
  std::set<Edge> parts;
  for (const Pair& pair : exempt_.touching()) {
    const auto [first, last] = std::ranges::minmax(pair.particles);
    parts.insert({particles_.partOf[first], particles_.partOf[last]});
  }
  const auto nameOf = [&](int part) {
    return part < particles_.bodyCount ? model_.bodies[part].name
                                       : model_.obstacles[part - particles_.bodyCount].name;
  };
  if (parts.empty()) return;
  const auto [a, b] = *parts.begin();
  warnings.push_back(nameOf(a) + " starts within 1 µm of " + (a == b ? "itself" : nameOf(b)) +
                     (parts.size() > 1 ? ", as do " + std::to_string(parts.size() - 1) + " more pairs" : "") +
                     "; they may cross there until they have parted");
}

void Island::publishForces(SupportForces& forces) {
  Points& borne = now_.motion.borne;
  for (int k = 0; k < countOf(model_.pins); ++k) {
    for (const int i : model_.pins[k].particles)
      forces.pins[subscene_.pins()[k]] += toVec3d(borne[i]) * model_.fps;
  }
  for (int k = 0; k < particles_.obstacleCount(); ++k) {
    const Part& part = particles_.obstacle(k);
    for (const Point& impulse : std::span(borne).subspan(part.first, part.count))
      forces.obstacles[subscene_.obstacle(k)] += toVec3d(impulse) * model_.fps;
  }
  std::ranges::fill(borne, Point());
}

void Island::publish(SceneState& state, FrameReport& report) {
  const Motion& motion = now_.motion;
  for (int k = 0; k < particles_.bodyCount; ++k) {
    const Part& part = particles_.parts[k];
    const auto [from, to] = particles_.sceneRanges[k];
    const std::span positions = std::span(state.positions).subspan(from, to - from);
    const std::span velocities = std::span(state.velocities).subspan(from, to - from);
    if (part.isBall) {
      rigidBodies_.publishBall(motion, part.rigid, positions, velocities);
    } else {
      for (int i = 0; i < to - from; ++i) {
        positions[i] = toVec3d(motion.x[part.first + i]) + particles_.origin;
        velocities[i] = toVec3d(motion.v[part.first + i]);
      }
    }
    state.rates[parts()[k]] = stepper_.control().rates();
    if (part.rigid < 0) continue;
    const RigidMotion& rigid = motion.rigids[part.rigid];
    state.rigids[parts()[k]] = {
        {rigid.pose.axes, rigid.pose.translation + particles_.origin}, rigid.velocity, rigid.angularMomentum};
  }
  for (int k = 0; k < particles_.obstacleCount(); ++k)
    state.obstaclePoses[subscene_.obstacle(k)] = obstacles_.pose(k);
  for (int k = 0; k < countOf(model_.pins); ++k) state.pinPoses[subscene_.pins()[k]] = pins_.drive(k).from();

  for (const auto& [k, copy] : obstacles_.copies()) {
    state.deformed[subscene_.obstacle(k)] = copy.reached(motion.x);
    if (copy.isGivingWay(motion.x))
      report.warnings.push_back("obstacle " + model_.obstacles[k].name + " gave way where it left no room");
  }
  publishForces(state.forces);
  report.contacts += stepper_.closedContacts();
  if (state.frame == 1) warnOfExemptions(report.warnings);
  pins_.warn(motion.x, report.warnings);
  obstacles_.warn(report.warnings);
  stepper_.warn(motion, report.warnings);
}

}  // namespace pleat::realtime
