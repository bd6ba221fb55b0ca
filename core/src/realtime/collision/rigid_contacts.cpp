#include "realtime/collision/rigid_contacts.hpp"

#include <algorithm>
#include <utility>

#include "realtime/collision/gaps.hpp"

namespace pleat::realtime {
namespace {

constexpr int kMostPasses = 8;
constexpr double kSettled = 0.02;  // Of the first pass's largest change.
/// Of the gap. A slip this small leaves the anchor where it is, so that what the passes miss does not add up.
constexpr double kPlay = 0.002;

}  // namespace

void RigidContacts::collect(PairKind kind, std::span<const KeptContact> kept, std::span<const Quad> found) {
  if (particles_.rigidCount == 0) return;
  const auto take = [&](const Quad& q, Point strain) {
    // A ball that starts touching still knows which side it is on.
    const bool round = particles_.core[q[0]] + particles_.core[q[3]] > 0;
    if (particles_.hasRigid(q) && (round || !exempt_.contains({kind, q})))
      entries_.push_back({{kind, q}, strain});
  };
  for (const KeptContact& contact : kept) take(contact.particles, contact.strain);
  for (const Quad& q : found) take(q, {});
}

void RigidContacts::collectPlanes(const Points& x, const Points& expected) {
  for (const int plane : obstacles_.planes()) {
    const int own = particles_.obstacle(plane).first;
    const Point normal = toPoint(obstacles_.planeNormal(plane));
    for (const Part& part : particles_.parts) {
      if (part.rigid < 0) continue;
      // An impact at one corner can throw the others down as fast.
      float furthest = length(expected[own] - x[own]);
      for (int i = part.first; i < part.first + part.count; ++i)
        furthest = std::max(furthest, length(expected[i] - x[i]));
      for (int i = part.first; i < part.first + part.count; ++i) {
        const float reach = particles_.core[i] + 2 * (particles_.radius[i] + furthest);
        if (particles_.collides[i] != 0 && dot3(x[i] - x[own], normal) < reach) {
          entries_.push_back({{PairKind::VertexFace, {i, own, own, own}}, {}});
        }
      }
    }
  }
}

void RigidContacts::rebuild(const Motion& motion, const Points& expected, int most, Work& work) {
  contacts_.clear();
  if (particles_.rigidCount == 0) return;
  entries_.resize(std::min(countOf(entries_), most));
  collectPlanes(motion.x, expected);
  // In one order in every span, as in Contacts. Obstacles come last, so that nothing is pressed into them.
  const auto rank = [&](const Entry& entry) {
    return std::pair(particles_.isObstacle(std::ranges::max(entry.pair.particles)), entry.pair);
  };
  std::ranges::stable_sort(entries_, {}, rank);
  for (const auto& [pair, strain] : entries_) {
    if (!contacts_.empty() && contacts_.back().pair == pair) continue;
    const std::array quads{pair.particles, pair.particles, pair.particles, pair.particles};
    const Gaps gaps = pair.kind == PairKind::EdgeEdge
                          ? gapsOf<PairKind::EdgeEdge>(particles_, quads.data())
                          : gapsOf<PairKind::VertexFace>(particles_, quads.data());
    contacts_.push_back({.pair = pair,
                         .gap = double{gaps.core[0]} + gaps.soft[0],
                         .softGap = gaps.soft[0],
                         .friction = gaps.friction[0],
                         .isHard = std::ranges::all_of(pair.particles, [&](int i) {
                           return particles_.isRigid(i) || particles_.isObstacle(i);
                         })});
    linearise(contacts_.back(), motion, toVec3d(strain));
  }
  work += countOf(contacts_) * (cost::kContactSetUp + cost::kRigidLinearisation);
  entries_.clear();
}

Handle RigidContacts::handleOn(const Contact& contact, const std::array<double, 4>& weights, bool first,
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

void RigidContacts::linearise(Contact& contact, const Motion& motion, const Vec3d& strain) const {
  const Quad& q = contact.pair.particles;
  const Offsets<double> p = offsetsOf(motion.x, q);
  Closest<double> closest{{}, {1, -1, 0, 0}};
  const bool plane =
      particles_.isObstacle(q[3]) && particles_.parts[particles_.partOf[q[3]]].elements.empty();
  if (plane) {
    contact.normal = obstacles_.planeNormal(particles_.obstacleOf(q[3]));
    closest.separation = contact.normal * -dot(p[0], contact.normal);
  } else {
    const bool edges = contact.pair.kind == PairKind::EdgeEdge;
    closest = edges ? closestOnEdges(p) : closestOnFace(p);
    const double distance = norm(closest.separation);
    const bool interior =
        edges ? closest.interior<PairKind::EdgeEdge>() != 0 : closest.interior<PairKind::VertexFace>() != 0;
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
  const double slide =
      std::max(0.2 * contact.softGap, (dot(closest.separation, contact.normal) - contact.gap) / 2);
  contact.slideSquared = slide * slide;
}

void RigidContacts::solve(Motion& motion, const Motion& before, const ContactLaw& law, float seconds,
                          Work& work) {
  work += countOf(contacts_) * cost::kRigidContact;
  pressed_.clear();
  double firstChange = 0;
  // Borders come last. Their normals lean, and would drive a ball along if they took the load of a face.
  order_.clear();
  for (const bool onBorder : {false, true}) {
    for (Contact& contact : contacts_) {
      if (contact.onBorder == onBorder) order_.push_back(&contact);
    }
  }
  for (Contact* contact : order_) {
    if (!aim(*contact, motion, before, law, work)) continue;
    const double change = press(*contact, 1 / seconds, motion, work);
    if (contact->isHard) {
      pressed_.push_back(contact);
      firstChange = std::max(firstChange, change);
    } else {
      contact->anchor = contact->separation(motion);
    }
  }

  // Each corner of a resting box tips it onto the others, so one sweep would make it walk.
  double change = firstChange;
  for (int pass = 1; pass < kMostPasses && pressed_.size() > 1 && change > kSettled * firstChange; ++pass) {
    change = 0;
    for (Contact* contact : pressed_) change = std::max(change, press(*contact, 1 / seconds, motion, work));
  }
  for (Contact* contact : pressed_) {
    const Vec3d separation = contact->separation(motion);
    const Vec3d since = separation - contact->anchor;
    const Vec3d slip = since - contact->normal * dot(since, contact->normal);
    contact->anchor = separation - slip * std::min(1.0, kPlay * contact->softGap / (norm(slip) + kTiny));
  }
}

// Returns whether the contact may have to push in this sweep.
bool RigidContacts::aim(Contact& contact, const Motion& motion, const Motion& before, const ContactLaw& law,
                        Work& work) const {
  Vec3d separation = contact.separation(motion);
  // A ball that rolls does not slide, but its point of contact moves on.
  const Vec3d slid = separation - contact.linearisedAt;
  const double reach = contact.gap + (contact.isHard ? contact.softGap * (kClosed - 1) : 0);
  const bool closed = dot(separation, contact.normal) < reach;
  if (dot(slid, slid) > contact.slideSquared ||
      (closed && (contact.first.hasTurned(motion) || contact.second.hasTurned(motion)))) {
    linearise(contact, before, contact.anchor - contact.separation(before));
    separation = contact.separation(motion);
    work += cost::kRigidLinearisation;
  }
  const double distance = dot(separation, contact.normal);
  if (distance >= reach) {
    contact.anchor = separation;
    return false;
  }
  // From the gap, because floats would round the depth of a resting body away.
  const double depth = law.depth(static_cast<float>(dot(contact.anchor, contact.normal) - contact.gap),
                                 static_cast<float>(distance - contact.gap), 0.0F)[0];
  const double allowed = std::min(contact.gap, dot(contact.anchor, contact.normal) + law.recovery);
  contact.target = depth > 0 ? distance + depth : allowed;
  contact.mobility = contact.mobilityAlong(contact.normal, particles_, motion);
  contact.pressing = 0;
  contact.rubbing = {};
  return contact.mobility > 0;
}

// Revises this sweep's pushes, of which the totals obey the law (Catto 2005). Returns the change, m.
double RigidContacts::press(Contact& contact, float perSecond, Motion& motion, Work& work) const {
  const auto pushApart = [&](const Vec3d& push) {
    contact.first.push(push, perSecond, particles_, motion);
    contact.second.push(-push, perSecond, particles_, motion);
  };
  const Vec3d& normal = contact.normal;
  const double more = std::max((contact.target - dot(contact.separation(motion), normal)) / contact.mobility,
                               -contact.pressing);
  work += cost::kRigidContact;
  if (more == 0 && contact.pressing == 0) return 0;
  contact.pressing += more;
  pushApart(normal * more);

  const Vec3d since = contact.separation(motion) - contact.anchor;
  const Vec3d slip = since - normal * dot(since, normal);
  const double slipLength = norm(slip);
  Vec3d rubbing = contact.rubbing;
  if (slipLength > 0) rubbing -= slip / contact.mobilityAlong(slip / slipLength, particles_, motion);
  rubbing = rubbing * std::min(1.0, contact.friction * contact.pressing / (norm(rubbing) + kTiny));
  const Vec3d rubbed = rubbing - std::exchange(contact.rubbing, rubbing);
  pushApart(rubbed);
  work += 2 * cost::kRigidContact;
  return (std::abs(more) + norm(rubbed)) * contact.mobility;
}

int RigidContacts::standInFor(int particle) const {
  const Part& part = particles_.parts[particles_.partOf[particle]];
  return part.rigid >= 0 ? part.first : particle;
}

void RigidContacts::finish(const Motion& motion, std::vector<KeptContact>& vertexFace,
                           std::vector<KeptContact>& edgeEdge, std::vector<float>& squeeze) const {
  for (const Contact& contact : contacts_) {
    if (dot(contact.anchor, contact.normal) > contact.gap + contact.softGap * (kClosed - 1)) continue;
    const Vec3d separation = contact.separation(motion);
    const Vec3d strain = contact.anchor - separation;
    (contact.pair.kind == PairKind::EdgeEdge ? edgeEdge : vertexFace)
        .push_back({contact.pair.particles, norm(strain) < contact.softGap ? toPoint(strain) : Point()});
    const auto lost =
        static_cast<float>((contact.gap - dot(separation, contact.normal)) / (contact.softGap + kTiny));
    for (const int i : contact.pair.particles)
      squeeze[standInFor(i)] = std::max(squeeze[standInFor(i)], lost);
  }
}

void RigidContacts::listBeds(std::vector<Bed>& beds) const {
  for (const Contact& contact : contacts_) {
    if (contact.isHard) continue;
    const Quad& q = contact.pair.particles;
    const int rigid = std::max(particles_.parts[particles_.partOf[q[0]]].rigid,
                               particles_.parts[particles_.partOf[q[3]]].rigid);
    for (const int i : q) {
      if (!particles_.isRigid(i)) beds.push_back({rigid, i});
    }
  }
}

void RigidContacts::listTouches(std::vector<Touch>& touches) const {
  for (const Contact& contact : contacts_) {
    if (dot(contact.linearisedAt, contact.normal) > contact.gap + contact.softGap * (kClosed - 1)) continue;
    Touch& touch =
        touches.emplace_back(Touch{{}, toPoint(contact.normal), static_cast<float>(contact.softGap)});
    for (int k = 0; k < 4; ++k) touch.particles[k] = standInFor(contact.pair.particles[k]);
  }
}

}  // namespace pleat::realtime
