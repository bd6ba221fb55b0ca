#include "realtime/contact/rigid_contacts.hpp"

#include <algorithm>
#include <utility>

#include "realtime/broad_phase/gaps.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// A contact's closest points are found again once it has slid by this fraction of its gap,
constexpr double kRigidSlideOnFace = 0.2;
/// or by this, where its normal turns as it slides.
constexpr double kRigidSlideOnEdge = 0.02;

Offsets<double> offsetsIn(const Motion& motion, const Quad& q) {
  const Vec3d first = motion.position(q[0]);
  return {motion.position(q[1]) - first, motion.position(q[2]) - first, motion.position(q[3]) - first};
}

}  // namespace

void RigidContacts::rebuild(std::span<const RigidPairs::Entry> pairs, const Motion& motion) {
  lastPushes_.clear();
  for (const RigidContact& contact : contacts_) {
    if (contact.push.pressing > 0) lastPushes_.emplace_back(contact.pair, contact.push);
  }
  std::ranges::sort(lastPushes_, {}, &std::pair<Pair, Push>::first);
  contacts_.clear();
  for (const auto& [pair, strain] : pairs) {
    const std::array quads{pair.particles, pair.particles, pair.particles, pair.particles};
    const Gaps gaps = pair.kind == PairKind::EdgeEdge
                          ? gapsOf<PairKind::EdgeEdge>(particles_, quads.data())
                          : gapsOf<PairKind::VertexFace>(particles_, quads.data());
    contacts_.push_back({.pair = pair,
                         .gap = double{gaps.core[0]} + gaps.soft[0],
                         .softGap = gaps.soft[0],
                         .friction = gaps.friction[0]});
    RigidContact& contact = contacts_.back();
    linearise(contact, motion, toVec3d(strain));
    contact.mayRebound = particles_.hasRigid(pair.particles) &&
                         particles_.rebounds(pair.particles[0]) * particles_.rebounds(pair.particles[3]) > 0;
    contact.target = dot(contact.linearisedAt, contact.normal);
    spendRebound(contact, contact.target);
    const auto last = std::ranges::lower_bound(lastPushes_, pair, {}, &std::pair<Pair, Push>::first);
    if (last != lastPushes_.end() && last->first == pair) contact.push = last->second;
  }
  groupByBodies();
  workDone += countOf(contacts_) * (cost::kContactSetUp + cost::kRigidLinearisation);
}

void RigidContacts::groupByBodies() {
  const auto bodiesOf = [&](const RigidContact* contact) {
    const Quad& q = contact->pair.particles;
    const std::pair<int, int> parts = std::minmax(particles_.partOf[q[0]], particles_.partOf[q[3]]);
    return std::pair(parts, particles_.hasRigid(q) ? -1 : q[0]);
  };
  active_.clear();
  for (RigidContact& contact : contacts_) active_.push_back(&contact);
  std::ranges::sort(active_, {}, bodiesOf);
  int group = 0;
  for (int k = 0; k < countOf(active_); ++k) {
    if (bodiesOf(active_[k]) != bodiesOf(active_[group])) group = k;
    active_[k]->group = group;
  }
}

void RigidContacts::relax(double kept) {
  for (RigidContact& contact : contacts_) {
    const double sunk = std::max(dot(contact.anchor - contact.linearisedAt, contact.normal), 0.0);
    contact.anchor -= contact.normal * (sunk * (1 - kept));
  }
}

Handle RigidContacts::handleOn(const RigidContact& contact, const std::array<double, 4>& weights, bool first,
                               const Motion& motion) const {
  const Quad& q = contact.pair.particles;
  const int split = contact.pair.kind == PairKind::EdgeEdge ? 2 : 1;
  const int from = first ? 0 : split;
  Handle blend;
  for (int k = from; k < (first ? split : 4); ++k) blend.add(q[k], first ? weights[k] : -weights[k]);
  const int rigid = particles_.parts[particles_.partOf[q[from]]].rigid;
  if (rigid < 0) return blend;
  // A ball touches with its surface, which is what lets it roll.
  const Vec3d point =
      blend.position(motion) + contact.normal * ((first ? -1.0 : 1.0) * particles_.core[q[from]]);
  return {motion, rigid, point - motion.rigids[rigid].pose.translation};
}

bool RigidContacts::isOnPlane(const RigidContact& contact) const {
  const int last = contact.pair.particles[3];
  return particles_.isObstacle(last) && particles_.parts[particles_.partOf[last]].elements.empty();
}

Closest<double> RigidContacts::closestOf(const RigidContact& contact, const Offsets<double>& p) const {
  if (!isOnPlane(contact))
    return contact.pair.kind == PairKind::EdgeEdge ? closestOnEdges(p) : closestOnFace(p);
  const Vec3d normal = obstacles_.planeNormal(particles_.obstacleOf(contact.pair.particles[3]));
  return {normal * -dot(p[0], normal), {1, -1, 0, 0}};
}

// As in Contacts: where the last substep left the pair, unless it has since passed by a border.
void RigidContacts::relinearise(RigidContact& contact, const Motion& motion, const Motion& before) const {
  const Vec3d strain = contact.anchor - contact.separation(before);
  linearise(contact, before, strain);
  if (!contact.onBorder && contact.pair.kind == PairKind::VertexFace) return;
  const Offsets<double> now = offsetsIn(motion, contact.pair.particles);
  const Closest<double> earlier = closestOf(contact, offsetsIn(before, contact.pair.particles));
  if (!grazes(earlier, now, closestOf(contact, now), contact.gap - contact.softGap / 2)) return;
  linearise(contact, motion, {});
  contact.anchor = contact.separation(before) + strain;
}

void RigidContacts::linearise(RigidContact& contact, const Motion& motion, const Vec3d& strain) const {
  const Closest<double> closest = closestOf(contact, offsetsIn(motion, contact.pair.particles));
  if (isOnPlane(contact)) {
    contact.normal = obstacles_.planeNormal(particles_.obstacleOf(contact.pair.particles[3]));
  } else {
    const double distance = norm(closest.separation);
    const bool interior = contact.pair.kind == PairKind::EdgeEdge
                              ? closest.interior<PairKind::EdgeEdge>() != 0
                              : closest.interior<PairKind::VertexFace>() != 0;
    contact.onBorder = !interior;
    // A pair that has been pressed through itself remembers which side it came from.
    const bool through =
        interior && dot(closest.separation, contact.normal) < 0 && distance < contact.softGap;
    if (distance > 1e-7) contact.normal = closest.separation / (through ? -distance : distance);
  }
  contact.first = handleOn(contact, closest.weights, true, motion);
  contact.second = handleOn(contact, closest.weights, false, motion);
  contact.offset = closest.separation - (contact.first.position(motion) - contact.second.position(motion));
  contact.linearisedAt = closest.separation;
  contact.anchor = closest.separation + strain;
  const double slide = std::max(
      (contact.onBorder || contact.pair.kind == PairKind::EdgeEdge ? kRigidSlideOnEdge : kRigidSlideOnFace) *
          contact.softGap,
      (dot(closest.separation, contact.normal) - contact.gap) / 2);
  contact.slideSquared = slide * slide;
}

void RigidContacts::solve(Motion& motion, const Motion& before, const ContactLaw& law, float seconds) {
  workDone += countOf(contacts_) * cost::kRigidContact;
  double blow = 0;  // m: the furthest that a rigid body has closed in on anything in this substep.
  for (RigidContact& contact : contacts_) {
    follow(contact, motion, before);
    if (contact.distance < contact.gap && particles_.hasRigid(contact.pair.particles))
      blow = std::max(blow, dot(contact.separation(before), contact.normal) - contact.distance);
  }
  // A blow can close any contact within its reach, such as that between the floor and a cloth which it drives
  // down. Left out, that contact would be deep in the next substep.
  for (RigidContact& contact : contacts_) {
    const double reach = contact.gap + contact.softGap * kTouch + 2 * blow;
    contact.isActive = contact.distance < reach && aim(contact, motion, before, law);
  }
  // Borders come last. Their normals lean, and would drive a ball along if they took the load of a face.
  active_.clear();
  lastOfGroup_.assign(contacts_.size(), nullptr);
  for (const bool onBorder : {false, true}) {
    for (RigidContact& contact : contacts_) {
      if (!contact.isActive || contact.onBorder != onBorder) continue;
      contact.isActive = !repeatsAnother(contact, motion);
      if (!contact.isActive) continue;
      active_.push_back(&contact);
      contact.previousOfGroup = std::exchange(lastOfGroup_[contact.group], &contact);
    }
  }
  for (RigidContact& contact : contacts_) {
    if (contact.isActive) continue;
    contact.push = {};
    contact.anchor = contact.unpushed;
  }
  solver_.solve(active_, seconds, law.restitution, motion);
}

// Where two corners meet, each of their faces and edges reports the same contact.
bool RigidContacts::repeatsAnother(const RigidContact& contact, const Motion& motion) const {
  if (!contact.onBorder) return false;
  const auto partOf = [&](const RigidContact& c, int k) { return particles_.partOf[c.pair.particles[k]]; };
  const Vec3d point = contact.first.position(motion);
  for (const RigidContact* other = lastOfGroup_[contact.group]; other != nullptr;
       other = other->previousOfGroup) {
    const bool swapped = partOf(*other, 0) != partOf(contact, 0);
    if (std::abs(other->distance - contact.distance) < kTouch * contact.softGap &&
        norm(other->normal * (swapped ? -1.0 : 1.0) - contact.normal) < kTouch &&
        norm((swapped ? other->second : other->first).position(motion) - point) < kTouch * contact.softGap)
      return true;
  }
  return false;
}

// Finds its distance, and its closest points anew if they have moved.
void RigidContacts::follow(RigidContact& contact, const Motion& motion, const Motion& before) const {
  Vec3d separation = contact.separation(motion);
  // A ball that rolls does not slide, but its point of contact moves on.
  const Vec3d slid = separation - contact.linearisedAt;
  const bool closed = dot(separation, contact.normal) < contact.gap + contact.softGap * kTouch;
  if (dot(slid, slid) > contact.slideSquared ||
      (closed && (contact.first.hasTurned(motion) || contact.second.hasTurned(motion)))) {
    relinearise(contact, motion, before);
    separation = contact.separation(motion);
    workDone += cost::kRigidLinearisation;
  }
  contact.unpushed = separation;
  contact.distance = dot(separation, contact.normal);
}

// Sets what the solver is to do with the contact. Returns false if nothing can move it.
bool RigidContacts::aim(RigidContact& contact, const Motion& motion, const Motion& before,
                        const ContactLaw& law) const {
  const Vec3d left = contact.separation(before);
  if (!contact.isActive) contact.anchor = left;
  const auto recovered = [&](double distance) {
    return distance < contact.gap
               ? distance + std::min<double>(law.recovery, kRigidRecoveryFraction * (contact.gap - distance))
               : contact.gap;
  };
  const double last = dot(left, contact.normal);
  // A contact that is short of its anchor is a spring, which would throw back what lands on it. So it is
  // stiffer as it opens (Walton and Braun 1986), and lets go once it opens fast enough to count as a bounce.
  const double opened = contact.isActive ? std::max(last - contact.target, 0.0) : 0;
  double held = dot(contact.anchor, contact.normal);
  held -= std::min(std::max(held - last, 0.0), (kUnloadingStiffness - 1) * opened);
  if (opened > law.leastImpact) held = std::min(held, last);
  contact.rebounds = law.restitution > 0 && contact.mayRebound &&
                     law.rebound(static_cast<float>(last - contact.gap),
                                 static_cast<float>(contact.distance - contact.gap), 0.0F)[0] > 0;
  spendRebound(contact, contact.distance);
  contact.target = contact.rebounds ? last : recovered(last);
  contact.held = recovered(held);
  contact.sunk = std::max(held - last, 0.0);
  contact.mobility = contact.first.mobility(contact.normal, particles_, motion) +
                     contact.second.mobility(contact.normal, particles_, motion);
  return contact.mobility > 0;
}

// See ContactLaw::rebound. Nothing elastic lies between two rigid things, so they may rebound at any time.
void RigidContacts::spendRebound(RigidContact& contact, double distance) const {
  const auto isHard = [&](int i) { return particles_.isRigid(i) || particles_.isObstacle(i); };
  if (distance < contact.gap && !std::ranges::all_of(contact.pair.particles, isHard))
    contact.mayRebound = false;
}

int RigidContacts::standInFor(int particle) const {
  const Part& part = particles_.parts[particles_.partOf[particle]];
  return part.rigid >= 0 ? part.first : particle;
}

float RigidContacts::finish(const Motion& motion, std::vector<KeptContact>& vertexFace,
                            std::vector<KeptContact>& edgeEdge, std::vector<float>& penetrationRatio) const {
  double most = 0;
  for (const RigidContact& contact : contacts_) {
    if (dot(contact.anchor, contact.normal) > contact.gap + contact.softGap * kTouch) continue;
    const Vec3d separation = contact.separation(motion);
    const Vec3d strain = contact.anchor - separation;
    if (particles_.hasRigid(contact.pair.particles))
      (contact.pair.kind == PairKind::EdgeEdge ? edgeEdge : vertexFace)
          .emplace_back(contact.pair.particles, norm(strain) < contact.softGap ? toPoint(strain) : Point());
    const auto lost =
        static_cast<float>((contact.gap - dot(separation, contact.normal)) / (contact.softGap + kTiny));
    for (const int i : contact.pair.particles)
      penetrationRatio[standInFor(i)] = std::max(penetrationRatio[standInFor(i)], lost);
    most = std::max(most, dot(strain, contact.normal) / (contact.softGap + kTiny));
  }
  return static_cast<float>(most);
}

void RigidContacts::listClosed(std::vector<ClosedContact>& contacts) const {
  for (const RigidContact& contact : contacts_) {
    if (dot(contact.linearisedAt, contact.normal) > contact.gap + contact.softGap * kTouch) continue;
    ClosedContact& item = contacts.emplace_back(
        ClosedContact{{}, toPoint(contact.normal), static_cast<float>(contact.softGap)});
    for (int k = 0; k < 4; ++k) item.particles[k] = standInFor(contact.pair.particles[k]);
  }
}

}  // namespace pleat::realtime
