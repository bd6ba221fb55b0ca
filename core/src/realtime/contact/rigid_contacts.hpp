// The contacts in which a rigid body takes part. They follow the law of the others, but one at a time: all of
// a body's contacts move the same six numbers, so no four are independent.
//
// One sweep cannot pass a heavy body's weight through a light one. So these contacts are solved to
// convergence, from the pushes of the last step, by projected Gauss–Seidel and a Subspace. The contacts of
// the cloth that lies under a rigid body are solved with them.
#pragma once

#include <span>
#include <vector>

#include "realtime/attachments/handle.hpp"
#include "realtime/attachments/obstacles.hpp"
#include "realtime/contact/contacts.hpp"
#include "realtime/contact/subspace.hpp"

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
  float finish(const Motion& motion, std::vector<KeptContact>& vertexFace, std::vector<KeptContact>& edgeEdge,
               std::vector<float>& penetrationRatio) const;
  /// A rigid body appears as its first particle.
  void listClosed(std::vector<ClosedContact>& contacts) const;

  /// Of the contacts, `rebuild` keeps only the pushes.
  void archive(auto& archive) {
    contacts_.resize(archive.count(contacts_.size()));
    for (Contact& contact : contacts_) archive(contact.pair, contact.push);
    archive(lastSeconds_);
  }

 private:
  struct Entry {
    Pair pair;
    Point strain;
  };
  /// kg·m
  struct Push {
    double pressing = 0;
    Vec3d tangential;
  };

  struct Contact {
    Pair pair;
    Handle first, second;
    Vec3d offset;  // Added to the handles' difference, it gives the separation of the closest points.
    Vec3d normal;
    Vec3d linearisedAt, anchor;  // As in Contacts.
    double gap = 0, softGap = 0, friction = 0;
    bool onBorder = false;
    bool isActive = false;  // In the current step.
    double slideSquared = 0;

    // Of the current step.
    double target = 0;    // m
    double mobility = 0;  // 1/kg
    Push push;
    bool sticks = false;

    [[nodiscard]] Vec3d separation(const Motion& motion) const {
      return first.position(motion) - second.position(motion) + offset;
    }
    [[nodiscard]] double mobilityAlong(const Vec3d& direction, const Particles& particles,
                                       const Motion& motion) const {
      return first.mobility(direction, particles, motion) + second.mobility(direction, particles, motion);
    }
  };

  void collectSupports();
  void collectPlanes(const Points& x, const Points& expected);
  [[nodiscard]] Closest<double> closestOf(const Contact& contact, const Offsets<double>& p) const;
  void linearise(Contact& contact, const Motion& motion, const Vec3d& strain) const;
  void relinearise(Contact& contact, const Motion& motion, const Motion& before) const;
  [[nodiscard]] bool repeatsAnother(const Contact& contact, const Motion& motion) const;
  void warmStart(double scale, float perSecond, Motion& motion);
  void converge(double settled, bool withFriction, float perSecond, Motion& motion, Work& work);
  void setPush(Contact& contact, const Push& push, float perSecond, Motion& motion) const;
  [[nodiscard]] bool isOnPlane(const Contact& contact) const;
  bool aim(Contact& contact, const Motion& motion, const Motion& before, const ContactLaw& law,
           Work& work) const;
  bool press(Contact& contact, bool withFriction, float perSecond, Motion& motion) const;
  void measure(const Motion& motion, bool everySlip, std::vector<double>& residuals) const;
  void takeBackExcess(float perSecond, Motion& motion);
  void leap(std::span<const double> step, float perSecond, Motion& motion);
  [[nodiscard]] Handle handleOn(const Contact& contact, const std::array<double, 4>& weights, bool first,
                                const Motion& motion) const;
  [[nodiscard]] int standInFor(int particle) const;

  const Particles& particles_;
  const Obstacles& obstacles_;
  const ExemptPairs& exempt_;
  std::vector<Entry> entries_;
  std::vector<Contact> contacts_;
  std::vector<std::pair<Pair, Push>> lastPushes_;  // Of the last collision step, in order.
  float lastSeconds_ = 1;                          // The step that the pushes are for.
  double maxPressing_ = 0;                         // kg·m, in this step.
  Subspace subspace_;
  std::vector<double> changes_, unpushed_, before_,
      after_;  // Four for each active contact: along its normal, then x, y and z.
  std::vector<Contact*> active_;
  std::vector<Entry> others_;  // Closed contacts without a rigid body, some of which may bear one.
  std::vector<char> loaded_;   // Per particle: how many contacts from a rigid body it is, or 0.
};

}  // namespace pleat::realtime
