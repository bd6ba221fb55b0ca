// The user's grab. It tows a patch of particles, as fingers would: a single one would be drawn out in a
// spike.
#pragma once

#include <optional>
#include <vector>

#include "model/solver.hpp"
#include "realtime/bodies/handle.hpp"
#include "realtime/collision/solids.hpp"
#include "realtime/collision/surface.hpp"

namespace pleat::realtime {

class Hand {
 public:
  Hand(const Model& model, const Particles& particles, const Surface& surface, const Solids& solids)
      : model_(model), particles_(particles), surface_(surface), solids_(solids) {}

  /// Takes hold, moves the target or lets go.
  void update(const std::optional<Grab>& grab, const Points& x);

  [[nodiscard]] bool isHolding() const { return !patch_.empty(); }

  /// Before each step's pushes; see Handle::follow.
  void follow(const Motion& motion) { handle_.follow(motion); }

  /// After a step's other forces.
  void tow(float seconds, Motion& motion) const;

 private:
  void takeHold(int particle);
  void towPoint(float seconds, Motion& motion) const;

  const Model& model_;
  const Particles& particles_;
  const Surface& surface_;
  const Solids& solids_;
  std::vector<int> patch_;  // The grabbed particle first.
  Handle handle_;           // Takes the patch's place on all but cloth.
  float bodyMass_ = 0;      // kg; with what is joined to it.
  Point target_;
};

}  // namespace pleat::realtime
