#include "realtime/dynamics/ballast.hpp"

#include <algorithm>

namespace pleat::realtime {
namespace {

// Between these shares of a gap the mass stays as it is, so that a heap can come to rest.
constexpr float kRelieved = 0.1F;
constexpr float kDistressed = 0.25F;
constexpr float kGrowth = 6;        // Per span, and per unit of squeeze beyond that.
constexpr float kDecay = 10;        // 1/s
constexpr float kMostShare = 0.1F;  // Of the scene's mass.

}  // namespace

Ballast::Ballast(const Model& model, Particles& particles, std::span<const Limit> limits)
    : particles_(particles),
      limits_(limits),
      heavyOnLight_(std::ranges::any_of(model.bodies, isCompact)),
      ownMass_(particles.mass),
      bedMass_(particles.rigidCount) {}

void Ballast::measureDistress(std::span<const float> squeeze, const Points& x) {
  distress_.assign(particles_.firstObstacle, 0);
  if (heavyOnLight_) std::copy_n(squeeze.begin(), distress_.size(), distress_.begin());
  for (const Limit& limit : limits_) {
    const double excess = length(x[limit.particles[0]] - x[limit.particles[1]]) - limit.length;
    if (excess < 0) continue;
    const float share = kRelieved + static_cast<float>(excess / (limit.spare + kTiny));
    for (const int i : limit.particles) distress_[i] = std::max(distress_[i], share);
  }
}

// All that a rigid body lies on is equally heavy, and stays so. Particles that stiffened one by one, once
// they were pressed, would be a ramp behind a ball, and drive it on.
void Ballast::makeBeds(std::span<const Bed> beds, float seconds) {
  leastMass_ = ownMass_;
  for (int rigid = 0; rigid < countOf(bedMass_); ++rigid) {
    if (std::ranges::find(beds, rigid, &Bed::rigid) == beds.end()) bedMass_[rigid] /= 1 + kDecay * seconds;
  }
  for (const auto [rigid, i] : beds) {
    if (distress_[i] < kRelieved) continue;
    const float wanted = particles_.mass[i] * (1 + kGrowth * (std::min(distress_[i], 1.0F) - kRelieved / 2));
    bedMass_[rigid] = std::max(bedMass_[rigid], std::min(wanted, kMostShare * particles_.totalMass));
  }
  for (const Bed& bed : beds)
    leastMass_[bed.particle] = std::max(leastMass_[bed.particle], bedMass_[bed.rigid]);
}

bool Ballast::update(std::span<const float> squeeze, std::span<const Bed> beds, float seconds,
                     Motion& motion) {
  if (!heavyOnLight_ && limits_.empty()) return false;
  measureDistress(squeeze, motion.x);
  makeBeds(beds, seconds);

  bool changed = false;
  laden_.clear();
  oldShare_.assign(particles_.rest.size(), 1);
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    if (particles_.carried[i] != 0 || ownMass_[i] == 0) continue;
    float mass = particles_.mass[i];
    if (distress_[i] > kDistressed) mass *= 1 + kGrowth * (std::min(distress_[i], 1.0F) - kDistressed);
    if (distress_[i] < kRelieved) mass /= 1 + kDecay * seconds;
    mass = std::max(std::min(mass, kMostShare * particles_.totalMass), leastMass_[i]);
    if (mass > ownMass_[i]) laden_.push_back({i, 1 - ownMass_[i] / mass});
    if (mass == particles_.mass[i]) continue;
    changed = true;
    oldShare_[i] = std::min(particles_.mass[i] / mass, 1.0F);
    motion.v[i] = motion.v[i] * oldShare_[i];  // The added mass brings no momentum, and so no energy.
    particles_.mass[i] = mass;
    if (particles_.inverseMass[i] > 0) particles_.inverseMass[i] = 1 / mass;
  }
  return changed;
}

void Ballast::easeContacts(std::span<KeptContact> contacts) const {
  for (KeptContact& contact : contacts) {
    const auto& [a, b, c, d] = contact.particles;
    contact.strain = contact.strain * std::min({oldShare_[a], oldShare_[b], oldShare_[c], oldShare_[d]});
  }
}

void Ballast::buoyUp(Point fall, Points& v) const {
  for (const auto [i, addedShare] : laden_) {
    if (particles_.inverseMass[i] > 0) v[i] -= fall * addedShare;
  }
}

}  // namespace pleat::realtime
