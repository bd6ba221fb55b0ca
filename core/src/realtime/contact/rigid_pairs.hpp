// Chooses the pairs for RigidContacts: those with a rigid body in them, and its *supports*. These are the
// pairs of the cloth that lies under it, which must pass its weight on to the ground.
#pragma once

#include <span>
#include <vector>

#include "realtime/attachments/obstacles.hpp"
#include "realtime/contact/contacts.hpp"

namespace pleat::realtime {

class RigidPairs {
 public:
  struct Entry {
    Pair pair;
    Point strain;  // As in KeptContact.
  };

  RigidPairs(const Particles& particles, const Obstacles& obstacles, const ExemptPairs& exempt)
      : particles_(particles), obstacles_(obstacles), exempt_(exempt) {}

  void clear() { entries_.clear(); }
  /// Call for each kind, between `clear` and `finish`.
  void collect(PairKind kind, std::span<const KeptContact> kept,
               std::span<const std::span<const Quad>> found);
  /// Returns each pair once: those with a rigid body, their supports, and the vertices of both that
  /// may reach a plane on the way from `x` to `expected`. Of those between rigid bodies there are at most
  /// kMaxRigidPairsPerParticle.
  std::span<const Entry> finish(const Points& x, const Points& expected);

 private:
  void collectSupports();
  void collectPlanes(const Points& x, const Points& expected);

  const Particles& particles_;
  const Obstacles& obstacles_;
  const ExemptPairs& exempt_;
  std::vector<Entry> entries_;
  std::vector<Entry> others_;  // Without a rigid body. Some may bear one.
  std::vector<char> loaded_;   // Per particle: how many contacts from a rigid body it is, or 0.
};

}  // namespace pleat::realtime
