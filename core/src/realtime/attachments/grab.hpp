// The user's grab: a spring drive on a patch of particles, as fingers would hold cloth.
#pragma once

#include <vector>

#include "realtime/attachments/handle.hpp"
#include "realtime/broad_phase/surface.hpp"

namespace pleat::realtime {

class GrabConstraint {
 public:
  GrabConstraint(const Model& model, const Particles& particles, const Surface& surface)
      : model_(model), particles_(particles), surface_(surface) {}

  /// Takes hold, or moves the target.
  void hold(int particle, Point target);
  void release() { patch_.clear(); }
  /// Before each collision step. A hand must not overpower keyframes, so it is weaker while they move
  /// anything.
  void setAgainstKeyframes(bool against) { againstKeyframes_ = against; }

  [[nodiscard]] bool isHolding() const { return !patch_.empty(); }

  /// Before each substep's pushes; see Handle::follow.
  void follow(const Motion& motion) { handle_.follow(motion); }

  /// After a substep's other forces.
  void pull(float seconds, Motion& motion) const;

 private:
  /// m/s²: the most that it can do to the whole body.
  [[nodiscard]] float acceleration() const;
  /// Of the centre of mass.
  [[nodiscard]] Vec3d bodyVelocity(const Motion& motion) const;
  void takeHold(int particle);
  void pullPoint(float seconds, Motion& motion) const;

  const Model& model_;
  const Particles& particles_;
  const Surface& surface_;

  std::vector<int> patch_;  // The grabbed particle first.
  Handle handle_;           // Takes the patch's place on all but cloth.
  float bodyMass_ = 0;      // kg; with what is joined to it.
  Point target_;
  bool againstKeyframes_ = false;
};

}  // namespace pleat::realtime
