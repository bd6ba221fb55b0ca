// The motion of one span, before the guard has seen it: find contacts, then take the steps.
#pragma once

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
#include "realtime/dynamics/ballast.hpp"
#include "realtime/dynamics/elasticity.hpp"
#include "realtime/dynamics/yielding.hpp"
#include "realtime/guard/stillness.hpp"
#include "realtime/schedule.hpp"
#include "realtime/step_count.hpp"
#include "realtime/stopwatch.hpp"

namespace pleat::realtime {

/// What a span changes, and a retry must put back.
struct Snapshot {
  Motion motion;
  /// m/s, over the last few steps. Where tension fights contact, velocities swing from step to step.
  Points drift;
  Elasticity::Memory memory;
  std::vector<KeptContact> vertexFace, edgeEdge;
  std::vector<float> squeeze;  // Per particle; see Contacts::finish.
  StepSize step;               // For which the memory holds.

  /// Adds pairs for the next span to take up as contacts.
  void learn(std::span<const Pair> pairs) {
    for (const Pair& pair : pairs) {
      (pair.kind == PairKind::EdgeEdge ? edgeEdge : vertexFace).push_back({pair.particles, {}});
    }
  }
};

class Stepper {
 public:
  Stepper(const Model& model, Particles& particles, const Surface& surface, const Fabric& fabric,
          const Network& network, const ExemptPairs& exempt, Pins& pins, Obstacles& obstacles, Rigids& rigids,
          Periods periods);

  void setConditions(const Conditions& conditions);
  void setGrab(const std::optional<Grab>& grab, const Points& x) { hand_.update(grab, x); }

  /// Plans the obstacles' moves and finds the span's contacts, no more than `contactAllowance` pays for per
  /// step. Returns false if the search gave up at `limit`, and so only the kept contacts are there.
  bool prepare(const Span& span, const Snapshot& now, const Stillness& stillness, Work& work, Work limit,
               Work contactAllowance);

  void advance(const Span& span, Snapshot& now, Work& work, Stopwatch& stopwatch);

  /// Once the guard has accepted the span, having `moved` some particles.
  void settle(const Span& span, std::span<const char> moved, Snapshot& now, Work& work);

  /// The work of one step without contacts.
  [[nodiscard]] Work stepCost() const;
  [[nodiscard]] Pace pace(const Snapshot& now) const { return integrator_.pace(now.drift); }
  [[nodiscard]] Landing landing(const Snapshot& now) const {
    return {.strainedShare = elasticity_.stretch().shareBeyond(float{StepCount::kImpactStrain}, now.motion.x),
            .contactsPerParticle = static_cast<double>(closedContacts_) / countOf(now.motion.x)};
  }
  void warn(const Motion& motion, std::vector<std::string>& warnings) const { ties_.warn(motion, warnings); }
  [[nodiscard]] int closedContacts() const { return closedContacts_; }

 private:
  void tune(StepSize step, Snapshot& now, Work& work);
  void markForSearch(const Span& span, const Snapshot& now, const Stillness& stillness);
  void limitObstacles(const Snapshot& now, Work& work);
  void takeStep(double time, float seconds, int lastSteps, bool afterContacts, Snapshot& now, Work& work);
  void solveContacts(float seconds, Motion& motion, Work& work);
  void finishContacts(Snapshot& now);
  [[nodiscard]] Handling handling() const;

  Particles& particles_;
  Pins& pins_;
  Obstacles& obstacles_;
  Rigids& rigids_;
  int stepsPerContact_;
  float restitution_;
  Conditions conditions_;

  Integrator integrator_;
  Skin skin_;
  Elasticity elasticity_;
  Yielding yielding_;
  Ballast ballast_;
  Air air_;
  Ties ties_;
  ContactSearch search_;
  PairSearch pairSearch_;
  Contacts<PairKind::VertexFace> vertexFace_;
  Contacts<PairKind::EdgeEdge> edgeEdge_;
  RigidContacts rigidContacts_;
  Solids solids_;
  Hand hand_;

  StepSize tunedFor_;
  Points expected_;  // At the end of the span.
  Motion before_;    // After the last sweep of the contacts, without velocities.
  std::vector<int> carried_;
  std::vector<char> everything_;
  std::vector<Touch> touches_;
  std::vector<Bed> beds_;
  int closedContacts_ = 0;
};

}  // namespace pleat::realtime
