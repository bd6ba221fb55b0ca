#include "realtime/contact/contacts.hpp"

#include <atomic>
#include <cassert>
#include <compare>
#include <limits>
#include <utility>

#include "base/parallel.hpp"
#include "realtime/broad_phase/gaps.hpp"
#include "realtime/support/constants.hpp"
#include "realtime/support/scratch.hpp"

namespace pleat::realtime {
namespace {

constexpr int kNone = -1;
constexpr int kBatchGrain = 16;  // Batches.
/// A contact's closest points are found again once it has slid by this fraction of the finest edge,
constexpr float kSlideOnFace = 0.1F;
/// or on a border, by this fraction of its gap.
constexpr float kSlideOnBorder = 0.05F;

/// N. Cables and springs can hook into each other, and a recovery of unlimited force would pry at them until
/// they tore.
float recoveryForceOn(int particle, const Particles& particles) {
  const Part& part = particles.parts[particles.partOf[particle]];
  const bool isLine = !particles.isObstacle(particle) && !part.hasPrisms;
  return isLine ? kDriveAcceleration * part.mass : std::numeric_limits<float>::infinity();
}

}  // namespace

template <PairKind Kind>
Contacts<Kind>::Contacts(const Particles& particles, const ExemptPairs& exempt)
    : particles_(particles), exempt_(exempt) {
  float finestEdge = particles.parts.front().meanEdge;
  for (int k = 1; k < particles.bodyCount; ++k)
    finestEdge = std::min(finestEdge, particles.parts[k].meanEdge);
  flatSlide_ = kSlideOnFace * finestEdge;
}

template <PairKind Kind>
inline Lanes Contacts<Kind>::Batch::separation(const Point* x) const {
  std::array<Point, 4> result;
  for (int lane = 0; lane < 4; ++lane) {
    const auto& [a, b, c, d] = particles[lane];
    const Float4& w = weights[lane];
    result[lane] = (x[b] - x[a]) * w[1] + (x[c] - x[a]) * w[2] + (x[d] - x[a]) * w[3];
  }
  return toLanes(result);
}

template <PairKind Kind>
void Contacts<Kind>::collect(const Quad& q, const KeptContact* kept) {
  if (particles_.hasRigid(q)) return;
  assert(!particles_.isObstacle(std::ranges::min(q)));
  // The key is a body's particle, whose chain is short. Chains are sorted, so that the order of the contacts
  // does not depend on how they were found.
  int previous = kNone;
  int next = firstEntry_[std::min(q[0], q[1])];
  for (; next != kNone; previous = std::exchange(next, entries_[next].next)) {
    const std::strong_ordering order = *entries_[next].particles <=> q;
    if (std::is_eq(order)) return;
    if (std::is_gt(order)) break;
  }
  const std::vector<float>& inverse = particles_.inverseMass;
  const bool canMove = inverse[q[0]] + inverse[q[1]] + inverse[q[2]] + inverse[q[3]] > 0 ||
                       particles_.deforms(q[0]) || particles_.deforms(q[3]);
  if (!canMove || exempt_.contains({Kind, q})) return;
  (previous == kNone ? firstEntry_[std::min(q[0], q[1])] : entries_[previous].next) = countOf(entries_);
  entries_.push_back({&q, kept, next});
}

template <PairKind Kind>
void Contacts<Kind>::rebuild(std::span<const KeptContact> kept, std::span<const std::span<const Quad>> found,
                             const Points& x) {
  firstEntry_.assign(particles_.firstObstacle, kNone);
  entries_.clear();
  for (const KeptContact& contact : kept) collect(contact.particles, &contact);
  for (const std::span<const Quad> list : found) {
    for (const Quad& pair : list) collect(pair, nullptr);
  }
  workDone += countOf(entries_) * cost::kContactSetUp;

  // In the particles' order, which memory likes.
  order_.clear();
  for (const int first : firstEntry_) {
    for (int k = first; k != kNone; k = entries_[k].next) order_.push_back(k);
  }
  colouring_.reassign(
      countOf(order_), particles_.firstObstacle,
      [&](int k) -> const Quad& { return *entries_[order_[k]].particles; },
      [&](int k) {
        const KeptContact* earlier = entries_[order_[k]].kept;
        return earlier != nullptr ? earlier->colour : Colouring::kNoColour;
      });

  // Batches are large, and none is carried over, so they grow by little and are not copied.
  const std::size_t count = colouring_.batches().size();
  if (count > batches_.capacity()) {
    batches_ = std::vector<Batch>();
    batches_.reserve(count + count / 8);
  }
  batches_.resize(count);
  parallelFor(countOf(batches_), kBatchGrain, [&](int from, int to) {
    for (int k = from; k < to; ++k) {
      Batch& batch = batches_[k];
      std::array<Point, 4> strain;
      for (int lane = 0; lane < 4; ++lane) {
        const int item = colouring_.batches()[k][lane];
        const Entry entry = item == Colouring::kEmpty ? Entry{&particles_.spare} : entries_[order_[item]];
        batch.particles[lane] = *entry.particles;
        batch.recoveryForce.set(lane, std::min(recoveryForceOn(batch.particles[lane][0], particles_),
                                               recoveryForceOn(batch.particles[lane][3], particles_)));
        strain[lane] = entry.kept != nullptr ? entry.kept->strain() : Point();
      }
      batch.colour = colouring_.colourOf(colouring_.batches()[k][0]);
      batch.allMove = std::ranges::all_of(
          batch.particles, [&](const Quad& q) { return std::ranges::max(q) < particles_.firstObstacle; });
      const Gaps gaps = gapsOf<Kind>(particles_, batch.particles.data());
      batch.gap = gaps.core + gaps.soft;
      batch.softGap = gaps.soft;
      batch.friction = gaps.friction;
      batch.normal = batch.impulse = {};
      batch.pinched = {};
      batch.bears = std::ranges::any_of(
          batch.particles, [&](const Quad& q) { return (gather(particles_.inverseMass, q) == 0.0F).any(); });
      linearise(batch, closestPoints<Kind>(gatherOffsets(x.data(), batch.particles.data())), toLanes(strain),
                Mask4());
      if (particles_.restitution == 0) continue;
      batch.mayRebound = 0;
      const Mask4 open = dot(batch.linearisedAt, batch.normal) > batch.gap + batch.softGap * kTouch;
      forEachBit(open.bits(), [&](int lane) {
        const Quad& q = batch.particles[lane];
        batch.mayRebound.set(lane, particles_.rebounds(q[0]) * particles_.rebounds(q[3]));
      });
    }
  });
}

template <PairKind Kind>
void Contacts<Kind>::markPinched(const std::vector<float>& pinched) {
  for (Batch& batch : batches_) {
    const auto in = [&](int lane) { return pinched[std::ranges::min(batch.particles[lane])]; };
    batch.pinched = Float4(in(0), in(1), in(2), in(3)) > 0.0F;
  }
}

template <PairKind Kind>
void Contacts<Kind>::relax(float kept, const Points& x) {
  for (Batch& batch : batches_) {
    const Float4 sunk = max(dot(batch.anchor - batch.separation(x.data()), batch.normal), 0.0F);
    batch.anchor -= batch.normal * (sunk * (1 - kept));
  }
}

template <PairKind Kind>
void Contacts<Kind>::relinearise(Batch& batch, const Point* x, const Point* before) const {
  const Offsets<Float4> from = gatherOffsets(before, batch.particles.data());
  const Lanes earlier = batch.separation(before);
  Closest<Float4> closest = closestPoints<Kind>(from);
  Lanes strain = batch.anchor - earlier;
  // Edges that are all but parallel have no true interior.
  const Mask4 onBorder =
      select(closest.template interior<Kind>(), Kind == PairKind::EdgeEdge ? 1.0F : 0.0F, 1.0F) > 0.0F;
  if (onBorder.any()) {
    const Offsets<Float4> to = gatherOffsets(x, batch.particles.data());
    const Closest<Float4> now = closestPoints<Kind>(to);
    const Mask4 passing = onBorder & grazes(closest, to, now, batch.gap - batch.softGap * 0.5F);
    closest.separation = select(passing, now.separation, closest.separation);
    for (int k = 0; k < 4; ++k) closest.weights[k] = select(passing, now.weights[k], closest.weights[k]);
    strain = select(passing, strain + closest.separationIn(from) - closest.separation, strain);
  }
  linearise(batch, closest, strain, dot(earlier, batch.normal) < batch.softGap * 0.5F);
}

template <PairKind Kind>
void Contacts<Kind>::linearise(Batch& batch, const Closest<Float4>& closest, const Lanes& strain,
                               Mask4 pressedFlat) const {
  // A pair that has been pressed through itself remembers which side it came from.
  const Lanes direction = normalized(closest.separation);
  const Float4 squared = dot(closest.separation, closest.separation);
  const Mask4 through = pressedFlat & closest.template interior<Kind>() &
                        (dot(direction, batch.normal) < 0.0F) & (squared < batch.softGap * batch.softGap);
  const Mask4 touching = squared < 1e-14F;
  batch.normal = select(touching, batch.normal, select(through, -direction, direction));
  batch.linearisedAt = closest.separation;
  // Round a border the true surface curves away from the plane, which would act as a bump.
  const Float4 slide =
      select(closest.template interior<Kind>(), flatSlide_, min(kSlideOnBorder * batch.softGap, flatSlide_));
  batch.slideSquared = slide * slide;
  batch.anchor = closest.separation + strain;

  std::array<Float4, 4> shares;
  Float4 mobility = kTiny;
  Float4 lightest = 0;
  const std::vector<float>& inverseMass = particles_.inverseMass;
  for (int k = 0; k < 4; ++k) {
    const auto& [a, b, c, d] = batch.particles;
    const Float4 inverse(inverseMass[a[k]], inverseMass[b[k]], inverseMass[c[k]], inverseMass[d[k]]);
    shares[k] = closest.weights[k] * inverse;
    mobility += shares[k] * closest.weights[k];
    lightest = max(lightest, abs(shares[k]));
  }
  // A contact that rests almost wholly on pins would otherwise lever its free particle far away.
  const Float4 scale = 1.0F / max(mobility, lightest * (1 / kMaxLeverage));
  batch.mass = scale;
  batch.weights = transpose(closest.weights[0], closest.weights[1], closest.weights[2], closest.weights[3]);
  batch.shares = transpose(shares[0] * scale, shares[1] * scale, shares[2] * scale, shares[3] * scale);
}

// Returns whether it had to linearise the batch again.
template <PairKind Kind>
inline bool Contacts<Kind>::solveBatch(Batch& batch, Lanes separation, Point* x, Point* v,
                                       const Point* before, const ContactLaw& law) const {
  Float4 distance = dot(separation, batch.normal);
  const Mask4 closed = distance < batch.gap;
  if (!closed.any()) {
    batch.anchor = separation;
    return false;
  }
  const Lanes slid = separation - batch.linearisedAt;
  // A face that tilts under a contact moves its closest point by the gap times the angle, as a plank does on
  // a ball. Under load that is a stiffness, and one that came a collision step late would keep the face
  // rocking.
  const Float4 approach = dot(batch.anchor, batch.normal) - distance;
  const Mask4 loaded = approach * batch.gap > batch.softGap * batch.softGap * kTouch;
  const bool stale = (closed & (loaded | (dot(slid, slid) > batch.slideSquared))).any();
  if (stale) {
    relinearise(batch, x, before);
    separation = batch.separation(x);
    distance = dot(separation, batch.normal);
  }

  const Lanes moved = separation - batch.anchor;
  const Float4 parted = dot(moved, batch.normal);
  const Float4 earlier = distance - parted;
  // Edges are found only once they are deep. To part them briskly from there would kick a flap at each of its
  // swings, so that is done only while they overlap.
  const Float4 briskly = batch.gap - batch.softGap * (Kind == PairKind::EdgeEdge ? 1 : kAllowedPenetration);
  const Float4 force = approach * batch.mass * (law.perSecond * law.perSecond);
  const Float4 slowly = select(force > batch.recoveryForce, 0.0F, Float4(law.recovery * kSlowRecovery));
  const Float4 held = min(batch.gap, max(earlier + slowly, briskly));
  Float4 depth = law.depth(earlier, distance, held);
  if (law.restitution > 0) {
    // The anchor does not know how other contacts have pushed since, so it would overstate an impact's speed.
    const Float4 last = min(earlier, dot(batch.separation(before), batch.normal));
    depth = max(depth, law.rebound(last, distance, batch.gap) * batch.mayRebound);
    batch.mayRebound = select(distance < batch.gap, 0.0F, batch.mayRebound);
  }
  Float4 load = depth;
  if (batch.pinched.any()) {
    depth = select(batch.pinched, law.depth(dot(batch.separation(before), batch.normal), distance, batch.gap),
                   depth);
    load = select(batch.pinched, max(batch.gap - distance, 0.0F), load);
  }
  const Lanes push =
      pushWithFriction(batch.normal, depth, moved - batch.normal * parted, batch.friction * load);
  batch.anchor = separation + push;
  if (batch.bears) batch.impulse += push * (batch.mass * law.perSecond);
  const std::array<Point, 4> pushes = toPoints(push);
  const Float4 perSecond = law.perSecond;
  const auto pushWhere = [&](const auto& moves) {
    for (int lane = 0; lane < 4; ++lane) {
      for (int k = 0; k < 4; ++k) {
        const int i = batch.particles[lane][k];
        if (!moves(i)) continue;
        // The velocity keeps what the position rounds away, or a heavy particle would lose a light one's
        // push.
        const Point shift = pushes[lane] * batch.shares[lane][k];
        x[i] += shift;
        v[i] += shift * perSecond;
      }
    }
  };
  if (batch.allMove) {
    pushWhere([](int /*i*/) { return true; });
  } else {
    pushWhere([&](int i) { return i < particles_.firstObstacle; });  // Other threads may be reading the rest.
  }
  return stale;
}

template <PairKind Kind>
void Contacts<Kind>::solve(Motion& motion, const Points& before, const ContactLaw& law) {
  std::atomic<int> linearisations = 0;
  colouring_.sweep([&, x = motion.x.data(), v = motion.v.data(), before = before.data(),
                    batches = batches_.data(), law](int from, int to) {
    Scratch<Lanes> separations(from);
    for (int k = from; k < to; ++k) separations.set(k, batches[k].separation(x));
    int stale = 0;
    for (int k = from; k < to; ++k)
      stale += solveBatch(batches[k], separations[k], x, v, before, law) ? 1 : 0;
    if (stale > 0) linearisations += stale;
  });
  workDone += sweepCost() + linearisations * cost::kLinearisation;
}

template <PairKind Kind>
void Contacts<Kind>::dentObstacles(Points& x) const {
  for (const Batch& batch : batches_) {
    if (batch.allMove) continue;
    // Less deep than that at which contacts are solved more often, which would not make room.
    const Float4 least =
        min(dot(batch.anchor, batch.normal), batch.gap) - batch.softGap * (kAllowedPenetration / 2);
    workDone += cost::kContactBatch / 2;
    forEachBit((dot(batch.separation(x.data()), batch.normal) < least).bits(), [&](int lane) {
      const Quad& q = batch.particles[lane];
      const Point normal = inLane(batch.normal, lane);
      float distance = 0;  // Anew, since the lanes before may share its vertices.
      float mobility = 0;
      for (int k = 0; k < 4; ++k) {
        const float weight = batch.weights[lane][k];
        distance += weight * dot3(x[q[k]] - x[q[0]], normal);
        if (particles_.deforms(q[k])) mobility += weight * weight;
      }
      for (int k = 0; k < 4 && distance < least[lane]; ++k) {
        if (particles_.deforms(q[k]))
          x[q[k]] += normal * ((least[lane] - distance) * batch.weights[lane][k] / mobility);
      }
    });
  }
}

template <PairKind Kind>
float Contacts<Kind>::finish(const Points& x, const Points& swept, std::vector<KeptContact>& kept,
                             std::vector<float>& penetrationRatio) const {
  kept.clear();
  float most = 0;
  for (const Batch& batch : batches_) {
    const Lanes strain = batch.anchor - batch.separation(swept.data());
    const Float4 held = dot(batch.anchor, batch.normal);
    const Float4 softGap = batch.softGap + kTiny;
    const Float4 meant = select(batch.pinched, batch.gap, min(held, batch.gap));
    const Float4 lost = (meant - dot(batch.separation(x.data()), batch.normal)) / softGap;
    const Mask4 closed = held < batch.gap + softGap * (kContactReach - 1);
    // A strain beyond the gap is a slip that no friction could hold.
    const std::array<Point, 4> strains =
        toPoints(select(dot(strain, strain) < softGap * softGap, strain, Lanes{}));
    forEachBit(closed.bits(),
               [&](int lane) { kept.emplace_back(batch.particles[lane], strains[lane], batch.colour); });
    forEachBit((closed & (lost > kTouch)).bits(), [&](int lane) {
      for (const int i : batch.particles[lane])
        penetrationRatio[i] = std::max(penetrationRatio[i], lost[lane]);
      if ((batch.pinched.bits() >> lane & 1) == 0) most = std::max(most, lost[lane]);
    });
  }
  return most;
}

template <PairKind Kind>
void Contacts<Kind>::bear(Points& borne) const {
  for (const Batch& batch : batches_) {
    for (int lane = 0; lane < 4 && batch.bears; ++lane) {
      const Quad& q = batch.particles[lane];
      const unsigned held = (gather(particles_.inverseMass, q) == 0.0F).bits();
      if (held == kAllLanes) continue;  // Its mass is infinite, and it has moved nothing.
      forEachBit(held, [&](int k) { borne[q[k]] += inLane(batch.impulse, lane) * batch.weights[lane][k]; });
    }
  }
}

template <PairKind Kind>
void Contacts<Kind>::listClosed(std::vector<ClosedContact>& contacts) const {
  for (const Batch& batch : batches_) {
    const Float4 softGap = batch.softGap;
    const Mask4 closed = dot(batch.linearisedAt, batch.normal) < batch.gap + softGap * kTouch;
    forEachBit(closed.bits(), [&](int lane) {
      contacts.push_back({batch.particles[lane], inLane(batch.normal, lane), softGap[lane]});
    });
  }
}

template class Contacts<PairKind::VertexFace>;
template class Contacts<PairKind::EdgeEdge>;

}  // namespace pleat::realtime
