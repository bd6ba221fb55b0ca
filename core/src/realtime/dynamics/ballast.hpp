// One sweep lets a particle pass on a force of only its mass times its error over the step squared. So a
// sheet under a heavy body is squeezed flat, and one that carries it passes its strain limit. Such particles
// gain inertia, but no weight, until they cope (selective mass scaling; Olovsson et al. 2005), and lose it
// again once they are relieved.
#pragma once

#include <span>
#include <vector>

#include "realtime/collision/contacts.hpp"
#include "realtime/dynamics/network.hpp"
#include "realtime/particles.hpp"

namespace pleat::realtime {

class Ballast {
 public:
  Ballast(const Model& model, Particles& particles, std::span<const Limit> limits);

  /// After a span of `seconds`; `squeeze` is as Contacts::finish leaves it.
  /// Returns whether a mass has changed.
  bool update(std::span<const float> squeeze, std::span<const Bed> beds, float seconds, Motion& motion);

  /// After an update that changed a mass: lets the contacts of particles that have gained push no harder for
  /// it.
  void easeContacts(std::span<KeptContact> contacts) const;

  /// Before each step: takes back the `fall`, gravity times the step, that the added mass will be given.
  void buoyUp(Point fall, Points& v) const;

 private:
  struct Laden {
    int particle;
    float addedShare;
  };

  void measureDistress(std::span<const float> squeeze, const Points& x);
  void makeBeds(std::span<const Bed> beds, float seconds);

  Particles& particles_;
  std::span<const Limit> limits_;
  bool heavyOnLight_;           // Cloth alone has no need of it.
  std::vector<float> ownMass_;  // kg
  std::vector<float> distress_;
  std::vector<float> bedMass_;    // kg, per rigid body: the least for a particle under it.
  std::vector<float> leastMass_;  // kg, per particle.
  std::vector<float> oldShare_;  // Per particle: its mass before the last update, over that after; at most 1.
  std::vector<Laden> laden_;
};

}  // namespace pleat::realtime
