// The contacts in which a rigid body takes part. They follow the law of the others, but one at a time: all of
// a body's contacts move the same six numbers, so no four are independent.
#pragma once

#include <span>
#include <vector>

#include "realtime/bodies/handle.hpp"
#include "realtime/collision/contacts.hpp"
#include "realtime/drivers/obstacles.hpp"

namespace pleat::realtime {

class RigidContacts {
 public:
  RigidContacts(const Particles& particles, const Obstacles& obstacles, const ExemptPairs& exempt)
      : particles_(particles), obstacles_(obstacles), exempt_(exempt) {}

  /// Takes those of the pairs that have a rigid body in them. Call for each kind, and then `rebuild`.
  void collect(PairKind kind, std::span<const KeptContact> kept, std::span<const Quad> found);
  /// Adds the vertices that may reach a plane by `expected`, and makes contacts: each once, `most` in all.
  void rebuild(const Motion& motion, const Points& expected, int most, Work& work);

  /// One sweep, which makes up for `seconds`. `before` is the motion as the last one left it.
  void solve(Motion& motion, const Motion& before, const ContactLaw& law, float seconds, Work& work);

  /// As in Contacts, but it adds to the two lists.
  void finish(const Motion& motion, std::vector<KeptContact>& vertexFace, std::vector<KeptContact>& edgeEdge,
              std::vector<float>& squeeze) const;
  /// A rigid body appears as its first particle.
  void listTouches(std::vector<Touch>& touches) const;
  void listBeds(std::vector<Bed>& beds) const;

 private:
  struct Entry {
    Pair pair;
    Point strain;
  };
  struct Contact {
    Pair pair;
    Handle first, second;
    Vec3d offset;  // Added to the handles' difference, it gives the separation of the closest points.
    Vec3d normal;
    Vec3d linearisedAt, anchor;  // As in Contacts.
    double gap = 0, softGap = 0, friction = 0;
    bool isHard = false;  // Neither side can deform.
    bool onBorder = false;
    double slideSquared = 0;

    // Of the current sweep.
    double target = 0;    // m
    double mobility = 0;  // 1/kg
    double pressing = 0;  // kg·m
    Vec3d rubbing;

    [[nodiscard]] Vec3d separation(const Motion& motion) const {
      return first.position(motion) - second.position(motion) + offset;
    }
    [[nodiscard]] double mobilityAlong(const Vec3d& direction, const Particles& particles,
                                       const Motion& motion) const {
      return first.mobility(direction, particles, motion) + second.mobility(direction, particles, motion);
    }
  };

  void collectPlanes(const Points& x, const Points& expected);
  void linearise(Contact& contact, const Motion& motion, const Vec3d& strain) const;
  bool aim(Contact& contact, const Motion& motion, const Motion& before, const ContactLaw& law,
           Work& work) const;
  double press(Contact& contact, float perSecond, Motion& motion, Work& work) const;
  [[nodiscard]] Handle handleOn(const Contact& contact, const std::array<double, 4>& weights, bool first,
                                const Motion& motion) const;
  [[nodiscard]] int standInFor(int particle) const;

  const Particles& particles_;
  const Obstacles& obstacles_;
  const ExemptPairs& exempt_;
  std::vector<Entry> entries_;
  std::vector<Contact> contacts_;
  std::vector<Contact*> order_, pressed_;
};

}  // namespace pleat::realtime
