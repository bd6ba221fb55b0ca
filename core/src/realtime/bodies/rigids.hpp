// Rigid bodies: each is a pose in doubles, from which its particles are placed for the searches and the
// guard.
#pragma once

#include <vector>

#include "realtime/particles.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

class Rigids {
 public:
  Rigids(const Model& model, const Particles& particles);

  [[nodiscard]] std::vector<RigidMotion> atStart() const;

  // These three do for rigid bodies what Integrator's do for particles.
  void begin(Motion& motion, float seconds);
  void coast(Motion& motion, int lastSteps, const Vec3d& gravity) const;
  void absorb(Motion& motion, int lastSteps) const;

  /// Gives the particles their positions and velocities.
  void place(Motion& motion, Work& work) const;

  /// Writes the world positions and velocities of the vertices of balls, which have no particles here.
  void publishBalls(const Motion& motion, std::vector<Vec3d>& positions,
                    std::vector<Vec3d>& velocities) const;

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
