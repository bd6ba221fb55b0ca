// Rigid bodies as particles, so that every integrator and response runs them.
//
// Four equal masses at the corners of a tetrahedron can have any body's mass, centre and inertia (Routh's
// equimomental points). They are its frame, and its surface is a skin on them. Mobility lets forces move a
// frame only rigidly, and after each step its shape is restored as SHAKE does (Ryckaert, Ciccotti and
// Berendsen 1977), which keeps its angular momentum exactly.
#pragma once

#include <vector>

#include "model/solver.hpp"
#include "textbook/dynamics/integrator.hpp"

namespace pleat {

/// Adds each rigid body's frame as a further body, after all the others.
Model withRigidFrames(Model model);

/// Of a model that has frames: fills in the state of each rigid body, from its frame's `x` and `v`.
void readFrames(const Model& model, const Vectors& x, const Vectors& v, std::span<RigidState> rigids);
/// The other way.
void writeFrames(const Model& model, std::span<const RigidState> rigids, Vectors& x, Vectors& v);

class RigidFrames {
 public:
  /// Of a model that has frames.
  explicit RigidFrames(const Model& model);

  /// Tells `mobility` where the frames are.
  void place(const Vectors& x, Mobility& mobility) const;

  /// Returns false if a body turned too far in the step, about a radian, and so lost some of its spin.
  bool restore(const Step& step, Motion& motion) const;

 private:
  struct Frame {
    int first = 0;
    Vec3d lengths;  // Of its three axes.
  };

  std::vector<Frame> frames_;
};

/// With the model's skins and frames, as it starts, and no pins.
Mobility makeMobility(const Model& model, size_t vertexCount);

}  // namespace pleat
