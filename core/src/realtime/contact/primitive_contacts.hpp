// Contacts with planes, spheres and capsules, by their signed distance function φ. Each particle keeps
//
//   φ(x) ≥ its radius.
//
// A face or an edge can still meet a round obstacle between its corners; the CCD pass finds that,
// and it becomes one of the Contacts. A cylinder's side is such a function too, just outside the prism that
// stands for it, whose corners would add to the friction.
#pragma once

#include <span>
#include <vector>

#include "realtime/attachments/obstacles.hpp"
#include "realtime/contact/contact_law.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class PrimitiveContacts {
 public:
  PrimitiveContacts(const Model& model, const Particles& particles, const Obstacles& obstacles);

  /// Notes the particles that may reach a primitive, when neither goes much further than from `x` to
  /// `expected`.
  void findNearby(const Points& x, const Points& expected);

  /// One sweep, once the obstacles have been placed. `before` holds the positions after the last one.
  /// `pinched` is as Pinches gives it.
  void solve(Motion& motion, const Points& before, const ContactLaw& law, const std::vector<float>& pinched);
  /// Adds what the sweeps since `findNearby` have put on the primitives; see Motion::borne.
  void bear(Points& borne) const;

  /// The nearest place to `p` that is `gap` clear of each primitive in turn, as they are in
  /// `x`.
  [[nodiscard]] Point keptOut(Point p, float gap, const Points& x) const;
  /// The same for every nearby particle of `x`.
  void keepOut(Points& x) const;

  /// As in Contacts. Returns the number of closed contacts, and the largest fraction of a gap that a
  /// `shortfall` is.
  std::pair<int, float> finish(const Points& x, const Points& shortfall,
                               std::vector<float>& penetrationRatio) const;
  void listClosed(const Points& x, std::vector<ClosedContact>& contacts) const;

 private:
  struct Primitive {
    int obstacle = 0;
    bool isPlane = false;
    float sleeve = 0;                  // m; a cylinder's radius.
    std::vector<int> nearby;           // The first particles of groups of four.
    std::vector<Lanes> pushes{};       // m/s, that each of those has been given.
    std::vector<Float4> mayRebound{};  // Likewise: 1 or 0; see ContactLaw::rebound.
  };
  class Field;

  [[nodiscard]] Field fieldOf(const Primitive& primitive, const Points& x) const;

  const Particles& particles_;
  const Obstacles& obstacles_;
  float beyondSleeves_;     // m; too far for any contact.
  std::vector<float> gap_;  // m, per particle; kAbsent for rigid bodies and for the inside of soft ones.
  std::vector<Primitive> primitives_;  // Planes come last, so that nothing is pressed into the floor.
};

}  // namespace pleat::realtime
