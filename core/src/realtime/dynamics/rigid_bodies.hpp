// Rigid bodies. Each is a pose in doubles that follows the Newton–Euler equations,
//
//   dL/dt = torque,   ω = I⁻¹ L,
//
// by the implicit midpoint rule. Its particles are placed from that pose, for the contact search and the CCD
// pass.
#pragma once

#include <span>
#include <vector>

#include "model/solver.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class RigidBodies {
 public:
  RigidBodies(const Model& model, const Particles& particles);

  /// In world space.
  static RigidMotion motionOf(const RigidMass& mass, const RigidState& state);

  // These three do for rigid bodies what Integrator does for particles.
  void begin(Motion& motion, float seconds);
  void advance(Motion& motion, const Vec3d& gravity) const;
  void updateVelocities(Motion& motion) const;

  /// Gives the particles their positions and velocities.
  void place(Motion& motion) const;

  /// Writes the world positions and velocities of a ball's vertices, which have no particles here.
  void publishBall(const Motion& motion, int ball, std::span<Vec3d> positions,
                   std::span<Vec3d> velocities) const;

 private:
  struct Item {
    const Body* body;
    const Part* part;
    Symmetric inverseInertia;  // At the start.
  };

  const Model& model_;
  const Particles& particles_;
  std::vector<Item> items_;
  double seconds_ = 0;
};

}  // namespace pleat::realtime
