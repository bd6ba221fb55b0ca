#include "realtime/ccd/fail_safe.hpp"

#include <algorithm>
#include <utility>

#include "realtime/support/constants.hpp"

namespace pleat::realtime {

FailSafe::FailSafe(const Particles& particles, const Surface& surface, Pins& pins, Obstacles& obstacles,
                   Detector& detector, const Motion& start, Motion& end, std::vector<char>& moved)
    : particles_(particles),
      surface_(surface),
      pins_(pins),
      obstacles_(obstacles),
      detector_(detector),
      start_(start),
      end_(end),
      moved_(moved),
      stopped_(start.x.size()),
      partStopped_(particles.parts.size()) {}

void FailSafe::stopHits(std::span<const Hit> hits, bool mayTear) {
  // An obstacle gives way only to cloth that has stopped already, or else every snag would hold it up.
  const auto cannotMove = [&](int i) { return particles_.isObstacle(i) || stopped_[i] != 0; };
  for (const Hit& hit : hits) {
    const int last = std::ranges::max(hit.particles);
    if (!particles_.isObstacle(last)) continue;
    if (round_ < kRepairRounds &&
        (particles_.deforms(last) || !std::ranges::all_of(hit.particles, cannotMove)))
      continue;
    const Point outwards = particles_.isObstacle(hit.particles[0]) ? -hit.normal : hit.normal;
    obstacles_.noteStop(particles_.obstacleOf(last), start_.x[std::ranges::min(hit.particles)], outwards);
    stopPart(particles_.partOf[last]);
  }
  for (const Hit& hit : hits) {
    for (const int i : hit.particles) {
      if (!particles_.isObstacle(i)) stopAround(i, mayTear);
      if (particles_.deforms(i)) stopParticle(i);
    }
  }
  ++round_;
}

void FailSafe::stopAround(int i, bool mayTear) {
  const int part = particles_.partOf[i];
  const bool tears = length(end_.x[i] - start_.x[i]) > kTearingDistance * particles_.parts[part].meanEdge;
  if (particles_.carried[i] != 0) {
    stopPart(part);
    if (mayTear) bringToRest(part);
    return;
  }
  if (round_ >= kRepairRounds || (tears && !mayTear)) {
    stopPart(part);
    return;
  }
  stopParticle(i);
  if (round_ < kGentleRounds) return;
  for (const int element : surface_.fan(i)) {
    for (const int neighbour : surface_.elements[element]) stopParticle(neighbour);
  }
}

bool FailSafe::everythingHasStopped() const { return std::ranges::count(partStopped_, 0) == 0; }

void FailSafe::stopParticle(int i) {
  putBack(i, Point());
  detector_.markParticle(i);
}

// A whole body keeps its speed: it only falls behind the clock.
void FailSafe::stopPart(int part) {
  if (std::exchange(partStopped_[part], 1) != 0) return;
  const Part& stuck = particles_.parts[part];
  const bool isObstacle = part >= particles_.bodyCount;
  for (int i = stuck.first; i < stuck.first + stuck.count; ++i)
    putBack(i, isObstacle ? Point() : start_.v[i]);
  if (stuck.rigid >= 0) end_.rigids[stuck.rigid] = start_.rigids[stuck.rigid];
  if (isObstacle) obstacles_.holdBack(part - particles_.bodyCount);
  detector_.markPart(part);
}

void FailSafe::bringToRest(int part) {
  const Part& stuck = particles_.parts[part];
  std::fill_n(end_.v.begin() + stuck.first, stuck.count, Point());
  if (stuck.rigid >= 0) end_.rigids[stuck.rigid].velocity = end_.rigids[stuck.rigid].angularMomentum = {};
}

void FailSafe::putBack(int i, Point velocity) {
  if (std::exchange(stopped_[i], 1) != 0) return;
  if ((end_.x[i] == start_.x[i]).bits() != kAllLanes) pins_.loosen(i);
  end_.x[i] = start_.x[i];
  end_.v[i] = velocity;
  moved_[i] = 1;
}

}  // namespace pleat::realtime
