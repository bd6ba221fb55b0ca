// How an island takes its bodies up from the scene, and hands them back: to the scene after each frame, and
// to the next island after an edit or a regrouping.
#include <algorithm>
#include <set>
#include <utility>

#include "base/archive.hpp"
#include "realtime/contact/closed_contacts.hpp"
#include "realtime/island.hpp"

namespace pleat::realtime {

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
  archive(particles_, schedule_, exempt_, pins_, obstacles_, now_, stepper_, ccd_, sleep_);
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
  rigidBodies_.place(motion);
  for (const auto& [k, copy] : obstacles_.copies()) {
    std::ranges::transform(state.deformed[subscene_.obstacle(k)].colliding,
                           motion.x.begin() + particles_.obstacle(k).first,
                           [&](const Vec3d& p) { return particles_.fromWorld(p); });
  }
  obstacles_.followOrigin({}, motion.x);
  Handover stresses(particles_.bodyCount);
  for (int k = 0; k < particles_.bodyCount; ++k) stresses[k] = state.stresses[parts()[k]];
  now_.memory = stepper_.elasticity().takeUp(motion, stresses);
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
      (pair.kind == PairKind::EdgeEdge ? now_.edgeEdge : now_.vertexFace).emplace_back(own, pair.strain);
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
    add(PairKind::VertexFace, contact.particles, contact.strain(), false);
  for (const KeptContact& contact : now_.edgeEdge)
    add(PairKind::EdgeEdge, contact.particles, contact.strain(), false);
}

void Island::listStresses(Handover& stresses) const {
  Handover own = stepper_.elasticity().handOver(now_.memory);
  for (int k = 0; k < countOf(own); ++k) stresses[parts()[k]] = std::move(own[k]);
}

void Island::listContacts(std::vector<ContactReading>& contacts) const {
  for (ContactReading contact :
       closedContacts(model_, particles_, obstacles_, now_.motion.x, now_.vertexFace, now_.edgeEdge)) {
    contact.part = parts()[contact.part];
    contact.other = parts()[contact.other];
    contacts.push_back(contact);
  }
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

void Island::publishForces(SupportForces& forces) const {
  const Points& borne = now_.motion.borne;
  for (int k = 0; k < countOf(model_.pins); ++k) {
    for (const int i : model_.pins[k].particles)
      forces.pins[subscene_.pins()[k]] += toVec3d(borne[i]) * model_.fps;
  }
  for (int k = 0; k < particles_.obstacleCount(); ++k) {
    const Part& part = particles_.obstacle(k);
    for (const Point& impulse : std::span(borne).subspan(part.first, part.count))
      forces.obstacles[subscene_.obstacle(k)] += toVec3d(impulse) * model_.fps;
  }
}

// Its own velocities stay as they are, since they balance the loads on its contacts when it wakes.
void Island::publishRest(SceneState& state) const {
  for (int k = 0; k < particles_.bodyCount; ++k) {
    const auto [from, to] = particles_.sceneRanges[k];
    std::ranges::fill(std::span(state.velocities).subspan(from, to - from), Vec3d{});
    state.rigids[parts()[k]].velocity = state.rigids[parts()[k]].angularMomentum = {};
  }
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
  sleep_.watch(particles_.sceneRanges, state.positions);
  if (sleep_.isAsleep()) publishRest(state);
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
