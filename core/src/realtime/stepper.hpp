// The motion of one span, before the guard has seen it: find contacts, then take the steps.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "realtime/bodies/rigids.hpp"
#include "realtime/bodies/skin.hpp"
#include "realtime/collision/contact_search.hpp"
#include "realtime/collision/contacts.hpp"
#include "realtime/collision/pair_search.hpp"
#include "realtime/collision/rigid_contacts.hpp"
#include "realtime/collision/solids.hpp"
#include "realtime/drivers/hand.hpp"
#include "realtime/drivers/pins.hpp"
#include "realtime/drivers/ties.hpp"
#include "realtime/dynamics/air.hpp"
#include "realtime/dynamics/elasticity.hpp"
#include "realtime/dynamics/integrator.hpp"
#include "realtime/guard/stillness.hpp"
#include "realtime/schedule.hpp"
#include "realtime/stopwatch.hpp"

namespace pleat::realtime {

/// What a span changes, and a retry must put back.
struct Snapshot {
  Motion motion;
  /// m/s, over the last few steps. Where tension fights contact, velocities swing from step to step.
  Points drift;
  /// m: from each particle to where the last sweep of the contacts meant it to be. Friction holds it to
  /// there.
  Points shortfall;
  Elasticity::Memory memory;
  std::vector<KeptContact> vertexFace, edgeEdge;
  std::vector<float> squeeze;  // Per particle; see Contacts::finish.
  float penetration = 0;       // The most of it that is due to load.

  /// Adds pairs for the next span to take up as contacts.
  void learn(std::span<const Pair> pairs) {
    for (const Pair& pair : pairs) {
      (pair.kind == PairKind::EdgeEdge ? edgeEdge : vertexFace).push_back({pair.particles, {}});
    }
  }
};

class Stepper {
 public:
  Stepper(const Model& model, Particles& particles, const Surface& surface, const ExemptPairs& exempt,
          Pins& pins, Obstacles& obstacles, Rigids& rigids);

  void setConditions(const Conditions& conditions);
  void setGrab(const std::optional<Grab>& grab, const Points& x) { hand_.update(grab, x); }

  /// Plans the moves of pins and obstacles, and finds the span's contacts. Returns false if the search gave
  /// up at `limit`, and so only the kept contacts are there.
  bool prepare(const Span& span, Snapshot& now, const Stillness& stillness, Work& work, Work limit);

  /// Takes the span's steps, and returns how many. Returns nothing, leaving `now` unfit for use, if they turn
  /// out too long for the tolerance; the next attempt then has shorter ones.
  std::optional<int> advance(const Span& span, Snapshot& now, Work& work, Stopwatch& stopwatch);

  /// Once the guard has accepted the span, having `moved` some particles.
  void settle(const Span& span, std::span<const char> moved, Snapshot& now, Work& work);

  /// The work of one step without contacts.
  [[nodiscard]] Work stepCost() const;
  [[nodiscard]] double pace(const Snapshot& now) const { return integrator_.pace(now.drift); }
  /// J
  double elasticEnergy(const Snapshot& now);
  /// J: kinetic, and perhaps gravitational.
  [[nodiscard]] double energyOfMotion(const Motion& motion, bool withGravity) const;
  [[nodiscard]] SubstepControl& control() { return control_; }
  void warn(const Motion& motion, std::vector<std::string>& warnings) const { ties_.warn(motion, warnings); }
  [[nodiscard]] int closedContacts() const { return closedContacts_; }

 private:
  void markForSearch(const Span& span, const Snapshot& now, const Stillness& stillness);
  void limitObstacles(const Snapshot& now, Work& work);
  void limitPins(Snapshot& now, Work& work);
  void takeStep(double time, float seconds, Snapshot& now, Work& work);
  [[nodiscard]] ContactLaw lawFor(float seconds) const;
  void sweepContacts(float seconds, Motion& motion, Work& work);
  void anticipateContacts(float seconds, float step, Motion& motion, Work& work);
  void solveContacts(float seconds, Motion& motion, Work& work);
  void finishContacts(Snapshot& now);

  const Model& model_;
  Particles& particles_;
  Pins& pins_;
  Obstacles& obstacles_;
  Rigids& rigids_;
  Conditions conditions_;

  Integrator integrator_;
  Skin skin_;
  Elasticity elasticity_;
  SubstepControl control_;
  Air air_;
  Ties ties_;
  ContactSearch search_;
  PairSearch pairSearch_;
  Contacts<PairKind::VertexFace> vertexFace_;
  Contacts<PairKind::EdgeEdge> edgeEdge_;
  RigidContacts rigidContacts_;
  Solids solids_;
  Hand hand_;

  Rates needed_;        // By the last steps that were taken.
  Points expected_;     // At the end of the span.
  Motion before_;       // After the last sweep of the contacts; only `x` and the rigid bodies.
  Points uncorrected_;  // Before the sweep that is under way.
  Points present_;      // While contacts are solved ahead.
  std::vector<Touch> touches_;
  int closedContacts_ = 0;
};

}  // namespace pleat::realtime
