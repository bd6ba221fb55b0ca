#include "realtime/guard/guard.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "realtime/guard/repair.hpp"

namespace pleat::realtime {
namespace {

constexpr int kRepairRounds = 10;
/// In edges. A longer push strains the fabric, which is energy from nowhere; it is better to try a shorter
/// span.
constexpr float kMostPush = 0.5F;
constexpr int kRoundsWithTrueMasses = 2;
// Stopping a particle can bring its neighbours into collision, so the region grows, faster as the rounds go
// by.
constexpr int kRoundsBeforeNeighbours = 2;
constexpr int kRoundsBeforeParts = 12;
constexpr float kTearingDistance = 3;  // In edges. A particle is not put back further without its whole part.

}  // namespace

Guard::Guard(const Particles& particles, const Surface& surface, Pins& pins, Obstacles& obstacles,
             ExemptPairs& exempt, const Points& x)
    : particles_(particles),
      surface_(surface),
      pins_(pins),
      obstacles_(obstacles),
      exempt_(exempt),
      margins_(particles),
      stillness_(particles, margins_),
      detector_(particles, surface, margins_, obstacles, exempt),
      stirred_(x.size()),
      pushed_(x.size()),
      troubled_(particles.parts.size()) {
  exempt.add(detector_.touchingPairs(x));
}

void Guard::reviewExemptions(const Points& x) {
  exempt_.removeIf([&](const Pair& pair) { return detector_.hasParted(pair, x); });
}

Guard::Verdict Guard::repair(const Motion& start, Motion& end, Work& work, Work limit) {
  Span span{start, end, work, limit};
  verdict_ = {};
  hits_.clear();
  near_.clear();
  moved_.assign(end.x.size(), 0);
  stopped_.assign(end.x.size(), 0);
  partStopped_.assign(particles_.parts.size(), 0);
  markWhatMoved(end.x);
  detect(span);
  verdict_.hits = countOf(hits_);
  proposed_ = end.x;
  repairRounds(span, kMostPush);
  verdict_.crowded = !complete_ && verdict_.rounds == 0;
  return isClear() ? accept(span) : verdict_;
}

Guard::Verdict Guard::insist(const Motion& start, Motion& end, Work& work, Work limit) {
  Span span{start, end, work, work + (limit - work) / 3};
  if (!complete_) detect(span);
  if (complete_) loosenPins(false);
  repairRounds(span, std::numeric_limits<float>::infinity());

  // Each round stops something that moved, for good, so this ends: at worst in `start`, which is safe.
  for (int round = 0; !isClear(); ++round) {
    verdict_.stopped = true;
    span.limit = work + (limit - work) / 2;
    const int crowded = complete_ ? 0 : detector_.crowdedPart();
    if (complete_) {
      stopFreshHits(span, round >= kRoundsBeforeNeighbours, round >= kRoundsBeforeParts);
    } else if (partStopped_[crowded] == 0) {
      stopPart(span, crowded);
    } else {
      for (int part = 0; part < countOf(particles_.parts); ++part) stopPart(span, part);
    }
    if (std::ranges::count(partStopped_, 0) == 0) break;
    detect(span);
  }
  return accept(span);
}

void Guard::markWhatMoved(const Points& end) {
  for (int body = 0; body < particles_.bodyCount; ++body) detector_.outdatePart(body);
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    stirred_[i] = stillness_.allows(i, end[i]) ? 0 : 1;
    if (stirred_[i] != 0) detector_.markParticle(i);
  }
  for (const Pair& pair : nearAtStart_) detector_.markParticle(std::ranges::min(pair.particles));
  for (int k = 0; particles_.bodyCount + k < countOf(particles_.parts); ++k) {
    if (obstacles_.hasEverMoved(k)) detector_.outdatePart(particles_.bodyCount + k);
    if (obstacles_.isMoving(k)) detector_.markPart(particles_.bodyCount + k);
  }
}

void Guard::detect(Span& span) {
  firstFresh_ = hits_.size();
  complete_ = detector_.detect(span.start.x, span.end.x, hits_, near_, span.work, span.limit);
  for (const Hit& hit : freshHits()) {
    for (const int i : hit.particles) troubled_[particles_.partOf[i]] = 1;
  }
  if (complete_) return;
  hits_.resize(firstFresh_);
  troubled_[detector_.crowdedPart()] = 1;
}

void Guard::repairRounds(Span& span, float mostPush) {
  for (int round = 0; round < kRepairRounds && complete_ && !isClear(); ++round) {
    if (span.work + 16 * cost::kHitProjection * countOf(hits_) > span.limit) return;
    loosenPins(true);
    for (Hit& hit : freshHits()) {
      // A pair can end apart and still graze on the way. Only asking for more than it has will free it.
      if (verdict_.rounds > 0) hit.target = std::max(hit.target, distanceOf(hit, span.end.x) + hit.step);
      detector_.markParticle(std::ranges::min(hit.particles));
    }
    pushApart(hits_, particles_, verdict_.rounds >= kRoundsWithTrueMasses, span.end.x, pushed_, span.work);
    for (int i = 0; i < particles_.firstObstacle; ++i) {
      if (std::exchange(pushed_[i], 0) == 0) continue;
      moved_[i] = stirred_[i] = 1;
      detector_.markParticle(i);
      verdict_.push = std::max(verdict_.push, length(span.end.x[i] - proposed_[i]) /
                                                  particles_.parts[particles_.partOf[i]].meanEdge);
    }
    ++verdict_.rounds;
    complete_ = false;
    if (verdict_.push > mostPush) return;
    detect(span);
  }
}

void Guard::loosenPins(bool onlyWhereNothingElseMoves) {
  for (const Hit& hit : freshHits()) {
    float freeWeight = 0;
    for (int k = 0; k < 4; ++k) {
      if (particles_.inverseMass[hit.particles[k]] > 0) freeWeight += std::abs(hit.weights[k]);
    }
    if (onlyWhereNothingElseMoves && freeWeight > 0.01F) continue;
    for (const int i : hit.particles) pins_.loosen(i);
  }
}

void Guard::stopFreshHits(Span& span, bool withNeighbours, bool wholeParts) {
  for (const Hit& hit : freshHits()) {
    // An obstacle gives way only to what has stopped already, or else every snag would hold it up.
    const bool stuck = std::ranges::all_of(
        hit.particles, [&](int i) { return particles_.isObstacle(i) || stopped_[i] == 1; });
    for (const int i : hit.particles) {
      const int part = particles_.partOf[i];
      if (particles_.isObstacle(i)) {
        if (!stuck && !wholeParts) continue;
        obstacles_.noteStop(part - particles_.bodyCount, span.start.x[i],
                            i == hit.particles[0] ? -hit.normal : hit.normal);
        stopPart(span, part);
      } else if (wholeParts || length(span.end.x[i] - span.start.x[i]) >
                                   kTearingDistance * particles_.parts[part].meanEdge) {
        stopPart(span, part);
      } else {
        stopParticle(span, i);
        for (const int element : withNeighbours ? surface_.fan(i) : std::span<const int>()) {
          for (const int neighbour : surface_.elements[element]) stopParticle(span, neighbour);
        }
      }
    }
  }
  for (char& flag : stopped_) flag = flag != 0 ? 1 : 0;
}

void Guard::stopParticle(Span& span, int i) {
  if (stopped_[i] != 0) return;
  stopped_[i] = 2;
  moved_[i] = 1;
  if ((span.end.x[i] == span.start.x[i]).bits() != kAllLanes) pins_.loosen(i);
  span.end.x[i] = span.start.x[i];
  span.end.v[i] = Point();
  detector_.markParticle(i);
}

// A whole body keeps its speed: it only falls behind the clock.
void Guard::stopPart(Span& span, int part) {
  if (std::exchange(partStopped_[part], 1) != 0) return;
  const Part& stuck = particles_.parts[part];
  for (int i = stuck.first; i < stuck.first + stuck.count; ++i) {
    if ((span.end.x[i] == span.start.x[i]).bits() != kAllLanes) pins_.loosen(i);
    if (stopped_[i] == 0) span.end.v[i] = particles_.isObstacle(i) ? Point() : span.start.v[i];
    span.end.x[i] = span.start.x[i];
    stopped_[i] = moved_[i] = 1;
  }
  if (part >= particles_.bodyCount) obstacles_.holdBack(part - particles_.bodyCount);
  detector_.markPart(part);
}

Guard::Verdict Guard::accept(Span& span) {
  stopApproach(hits_, particles_, span.end.v, span.work);
  nearAtStart_ = near_;
  if (verdict_.stopped) {
    stillness_.reset();
  } else {
    stillness_.commit(span.end.x, stirred_);
  }
  verdict_.accepted = true;
  return verdict_;
}

}  // namespace pleat::realtime
