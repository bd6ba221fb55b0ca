// The motion of one collision step, before the CCD pass has seen it. It finds the contacts once, and then
// takes many small substeps with one Gauss–Seidel sweep each (Macklin et al. 2019):
//
//   v += h M⁻¹ f(x);   x += h v;   x += Δx from the constraints and contacts;   v += Δx / h.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/solver.hpp"
#include "realtime/attachments/attachments.hpp"
#include "realtime/attachments/grab.hpp"
#include "realtime/attachments/pins.hpp"
#include "realtime/broad_phase/verlet_skin.hpp"
#include "realtime/contact/contact_search.hpp"
#include "realtime/contact/contacts.hpp"
#include "realtime/contact/pair_search.hpp"
#include "realtime/contact/pinch.hpp"
#include "realtime/contact/primitive_contacts.hpp"
#include "realtime/contact/rigid_contacts.hpp"
#include "realtime/dynamics/air.hpp"
#include "realtime/dynamics/elasticity.hpp"
#include "realtime/dynamics/integrator.hpp"
#include "realtime/dynamics/rigid_bodies.hpp"
#include "realtime/dynamics/skin.hpp"
#include "realtime/schedule.hpp"
#include "realtime/support/stopwatch.hpp"

namespace pleat::realtime {

/// What a collision step changes, and a retry must put back.
struct Snapshot {
  Motion motion;
  /// m/s, over the last few substeps. Where tension fights contact, velocities swing from substep to substep.
  Points drift;
  /// m: from each particle to where the last sweep of the contacts meant it to be. Friction holds it to
  /// there.
  Points shortfall;
  Elasticity::Memory memory;
  std::vector<KeptContact> vertexFace, edgeEdge;
  std::vector<float> penetrationRatio;  // Per particle; see Contacts::finish.
  float penetration = 0;                // The most of it that is due to load.
  /// The same for two collision steps in a row. Crumpled cloth jams a contact for a moment under any load.
  float lastingPenetration = 0;
  float sweepSeconds = 0;  // From one sweep of those contacts to the next.

  /// A plain copy would grow only to fit, and so again with each contact that a pile gains.
  void copy(const Snapshot& other) {
    vertexFace.reserve(other.vertexFace.capacity());
    edgeEdge.reserve(other.edgeEdge.capacity());
    *this = other;
  }

  /// Adds pairs for the next collision step to take up as contacts.
  void learn(std::span<const Pair> pairs) {
    for (const Pair& pair : pairs) {
      (pair.kind == PairKind::EdgeEdge ? edgeEdge : vertexFace).emplace_back(pair.particles);
    }
  }

  void archive(auto& archive) {
    archive(motion, drift, shortfall, memory, vertexFace, edgeEdge, penetrationRatio, penetration,
            lastingPenetration, sweepSeconds);
  }
};

class Stepper {
 public:
  Stepper(const Model& model, Particles& particles, const Surface& surface, const ExemptPairs& exempt,
          Pins& pins, Obstacles& obstacles, RigidBodies& rigids);

  void setConditions(const Conditions& conditions);
  void setGrab(const std::optional<Grab>& grab, const Points& x);

  /// Plans the moves of pins and obstacles, and finds the collision step's contacts. Returns false if the
  /// search gave up at `limit`, and so only the kept contacts are there.
  bool prepare(const CollisionStep& interval, Snapshot& now, const VerletSkin& verletSkin, Work limit);

  /// Chooses the substeps, and tunes the materials and their memory to them. A retry goes on from there.
  Substeps planSubsteps(const CollisionStep& interval, Snapshot& now);

  /// Takes the collision step's substeps, and returns how many. Returns nothing, leaving `now` unfit for use,
  /// if they turn out too long for the tolerance; the next attempt then has shorter ones.
  std::optional<int> advance(const CollisionStep& interval, const Substeps& substeps, Snapshot& now,
                             Stopwatch& stopwatch);

  /// Once the CCD pass has accepted the collision step, having `moved` some particles.
  void settle(const CollisionStep& interval, std::span<const char> moved, Snapshot& now);

  /// The work of one substep without contacts.
  [[nodiscard]] Work stepCost() const;
  [[nodiscard]] double pace(const Snapshot& now) const { return integrator_.pace(now.drift); }
  /// J
  double elasticEnergy(const Snapshot& now);
  /// J: the same, at the instant for which the velocities hold.
  double synchronousElasticEnergy(const Snapshot& now);
  /// J: kinetic, and perhaps gravitational.
  [[nodiscard]] double energyOfMotion(const Motion& motion, bool withGravity) const;
  [[nodiscard]] const Elasticity& elasticity() const { return elasticity_; }
  [[nodiscard]] SubstepControl& control() { return control_; }
  void warn(const Motion& motion, std::vector<std::string>& warnings) const {
    attachments_.warn(motion, warnings);
  }
  [[nodiscard]] int closedContacts() const { return closedContacts_; }

  void archive(auto& archive) {
    archive(elasticity_, control_, attachments_, search_, pairSearch_, rigidContacts_, closedContacts_);
  }

 private:
  void markForSearch(const CollisionStep& interval, const Snapshot& now, const VerletSkin& verletSkin);
  void recallSweep(const Snapshot& now);
  void findPinches(const Snapshot& now);
  /// Without the particles' velocities. It lasts until contacts are next taken up.
  Motion& scratchCopyOf(const Motion& motion);
  void limitPins(Snapshot& now);
  void retimeContacts(float sweepSeconds, Snapshot& now);
  void takeStep(double time, float seconds, Snapshot& now);
  [[nodiscard]] ContactLaw lawFor(float seconds) const;
  void sweepContacts(float seconds, Motion& motion);
  void anticipateContacts(float seconds, float step, Motion& motion);
  void solveContacts(float seconds, Motion& motion);
  void finishContacts(Snapshot& now);

  const Model& model_;
  Particles& particles_;
  Pins& pins_;
  Obstacles& obstacles_;
  RigidBodies& rigidBodies_;
  Conditions conditions_;

  Integrator integrator_;
  Skin skin_;
  Attachments attachments_;
  Elasticity elasticity_;
  SubstepControl control_;
  Air air_;
  ContactSearch search_;
  PairSearch pairSearch_;
  Contacts<PairKind::VertexFace> vertexFace_;
  Contacts<PairKind::EdgeEdge> edgeEdge_;
  RigidPairs rigidPairs_;
  RigidContacts rigidContacts_;
  PrimitiveContacts primitives_;
  Pinches pinches_;
  GrabConstraint grab_;

  Rates needed_;     // By the last substeps that were taken.
  Points expected_;  // At the end of the collision step.
  Motion before_;    // After the last sweep of the contacts; without the particles' velocities.
  Points present_;   // While contacts are solved ahead.
  std::vector<ClosedContact> closed_;
  int closedContacts_ = 0;
};

}  // namespace pleat::realtime
