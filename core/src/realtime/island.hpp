// An island is a set of bodies that may touch, with the obstacles near them. It has its own substeps and
// origin, so nothing outside it affects it. Start reading at Island::step.
#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.hpp"
#include "realtime/ccd/ccd_pass.hpp"
#include "realtime/sleep.hpp"
#include "realtime/stepper.hpp"
#include "realtime/subscene.hpp"

namespace pleat::realtime {

/// All that an island needs to take up its bodies between two frames, in the scene's numbers and in world
/// space.
struct SceneState : State {
  std::vector<Rates> rates;  // Per body.
  SupportForces forces;
  Handover stresses;  // Only while islands are being made anew.
};

/// A pair that one island hands on to the next: a contact, or one that is exempt.
struct ScenePair {
  PairKind kind = PairKind::VertexFace;
  Quad parts{}, offsets{};  // Of each particle: its part in the scene, and its place in that part.
  Point strain;
  bool isExempt = false;
};

class Island {
 public:
  /// `parts` is as for Subscene. Of the `pairs`, it takes those that are its own.
  Island(const Model& scene, std::vector<int> parts, const SceneState& state,
         std::span<const ScenePair> pairs);
  Island(const Island&) = delete;
  Island& operator=(const Island&) = delete;

  /// Once it has been made for an edited scene: exempts what touches within the altered parts, and throws
  /// Clash if two parts touch that have moved to each other.
  void admit(std::span<const PartChange> changes);
  /// See Subscene::rebase.
  void rebase(const Model& scene, std::vector<int> parts);
  /// See Solver::archive.
  void archive(Archive& archive);

  /// Advances one frame from `state`, which it must have left or been made from. It writes to nothing but
  /// itself, so islands can do this side by side.
  FrameReport step(const SceneState& state, const std::optional<Grab>& grab);
  /// Writes where its parts have come to, and adds what gave way to `report`.
  void publish(SceneState& state, FrameReport& report);

  [[nodiscard]] const std::vector<int>& parts() const { return subscene_.parts(); }
  /// Per body: a box round all that it went through in the last frame, its thickness included.
  [[nodiscard]] const std::vector<Bounds>& sweeps() const { return sweeps_; }
  void warnOfExemptions(std::vector<std::string>& warnings) const;
  /// Appends its exempt pairs, and with `contacts` those too.
  void listPairs(bool contacts, std::vector<ScenePair>& pairs) const;
  /// Fills in its own bodies, by their numbers in the scene.
  void listStresses(Handover& stresses) const;
  /// Appends the contacts that are closed.
  void listContacts(std::vector<ContactReading>& contacts) const;
  /// J
  double elasticEnergy() { return stepper_.synchronousElasticEnergy(now_); }

 private:
  struct Frame;

  void findSceneRanges();
  void takeUp(const SceneState& state);
  void takeUp(std::span<const ScenePair> pairs);
  [[nodiscard]] Bounds boundsOf(int body) const;
  void followBodies();
  void followObstacles(const SceneState& state);
  [[nodiscard]] bool isDisturbed(int frame, const Conditions& conditions) const;
  bool repairAddsEnergy();
  void tryCollisionStep(Frame& frame);
  void publishForces(SupportForces& forces) const;
  void publishRest(SceneState& state) const;

  Subscene subscene_;
  const Model& model_;
  Conditions firstConditions_;
  Particles particles_;
  Surface surface_;
  Schedule schedule_;
  ExemptPairs exempt_;
  Pins pins_;
  Obstacles obstacles_;
  RigidBodies rigidBodies_;
  Snapshot now_;
  Snapshot safe_;  // Where the collision step began.
  Stepper stepper_;
  CcdPass ccd_;
  Sleep sleep_;
  std::vector<Bounds> sweeps_;
};

}  // namespace pleat::realtime
