// Linearises the contacts of rigid bodies and of their supports (RigidPairs), and sets their targets for
// RigidContactSolver. It takes them one at a time: all of a body's contacts move the same six numbers, so no
// four are independent.
#pragma once

#include <span>
#include <vector>

#include "realtime/contact/rigid_contact_solver.hpp"
#include "realtime/contact/rigid_pairs.hpp"

namespace pleat::realtime {

class RigidContacts {
 public:
  RigidContacts(const Particles& particles, const Obstacles& obstacles)
      : particles_(particles), obstacles_(obstacles), solver_(particles) {}

  void rebuild(std::span<const RigidPairs::Entry> pairs, const Motion& motion);
  /// As in Contacts.
  void relax(double kept);

  /// One sweep, which makes up for `seconds`. `before` is the motion as the last one left it.
  void solve(Motion& motion, const Motion& before, const ContactLaw& law, float seconds);

  /// As in Contacts, but it adds to the two lists.
  float finish(const Motion& motion, std::vector<KeptContact>& vertexFace, std::vector<KeptContact>& edgeEdge,
               std::vector<float>& penetrationRatio) const;
  /// A rigid body appears as its first particle.
  void listClosed(std::vector<ClosedContact>& contacts) const;

  /// Of the contacts, `rebuild` keeps only the pushes.
  void archive(auto& archive) {
    contacts_.resize(archive.count(contacts_.size()));
    for (RigidContact& contact : contacts_) archive(contact.pair, contact.push);
    archive(solver_);
  }

 private:
  [[nodiscard]] Closest<double> closestOf(const RigidContact& contact, const Offsets<double>& p) const;
  void linearise(RigidContact& contact, const Motion& motion, const Vec3d& strain) const;
  void relinearise(RigidContact& contact, const Motion& motion, const Motion& before) const;
  /// Only contacts between the same two bodies can repeat one another, and among cloth only those that begin
  /// with the same particle. So each is compared with those alone.
  void groupByBodies();
  [[nodiscard]] bool repeatsAnother(const RigidContact& contact, const Motion& motion) const;
  [[nodiscard]] bool isOnPlane(const RigidContact& contact) const;
  void follow(RigidContact& contact, const Motion& motion, const Motion& before) const;
  bool aim(RigidContact& contact, const Motion& motion, const Motion& before, const ContactLaw& law) const;
  /// Call with each distance that the contact reaches, in metres.
  void spendRebound(RigidContact& contact, double distance) const;
  [[nodiscard]] Handle handleOn(const RigidContact& contact, const std::array<double, 4>& weights, bool first,
                                const Motion& motion) const;
  [[nodiscard]] int standInFor(int particle) const;

  const Particles& particles_;
  const Obstacles& obstacles_;
  std::vector<RigidContact> contacts_;
  std::vector<std::pair<Pair, Push>> lastPushes_;  // Of the last collision step, in order.
  std::vector<RigidContact*> active_;
  std::vector<const RigidContact*> lastOfGroup_;  // The last of each group in `active_`.
  RigidContactSolver solver_;
};

}  // namespace pleat::realtime
