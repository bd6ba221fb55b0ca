// The user's grab. It tows a patch of particles, as fingers would: a single one would be drawn out in a
// spike.
#pragma once

#include <optional>
#include <vector>

#include "model/solver.hpp"
#include "realtime/attachments/handle.hpp"
#include "realtime/broad_phase/surface.hpp"
#include "realtime/contact/primitive_contacts.hpp"

namespace pleat::realtime {

class GrabConstraint {
 public:
  GrabConstraint(const Model& model, const Particles& particles, const Surface& surface,
                 const PrimitiveContacts& primitives)
      : model_(model), particles_(particles), surface_(surface), primitives_(primitives) {}

  /// Takes hold, moves the target or lets go.
  void update(const std::optional<Grab>& grab, const Points& x);

  [[nodiscard]] bool isHolding() const { return !patch_.empty(); }

  /// Before each step's pushes; see Handle::follow.
  void follow(const Motion& motion) { handle_.follow(motion); }

  /// After a step's other forces.
  void pull(float seconds, Motion& motion) const;

 private:
  void takeHold(int particle);
  void pullPoint(float seconds, Motion& motion) const;

  const Model& model_;
  const Particles& particles_;
  const Surface& surface_;
  const PrimitiveContacts& primitives_;
  std::vector<int> patch_;  // The grabbed particle first.
  Handle handle_;           // Takes the patch's place on all but cloth.
  float bodyMass_ = 0;      // kg; with what is joined to it.
  Point target_;
};

}  // namespace pleat::realtime
