// What programs read of a run, in their own numbering.
#pragma once

#include <optional>
#include <vector>

#include "model/solver.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

inline Vector3 toArray(const Vec3d& v) { return {v.x, v.y, v.z}; }

std::vector<BodyShape> bodyShapesOf(const Model& model);

/// None if the body is not rigid.
std::optional<RigidPose> rigidPoseOf(int body, const Model& model, const State& state);

std::vector<ContactPoint> contactPointsOf(const std::vector<ContactReading>& contacts, const Model& model);

ForceByName forcesByName(const SupportForces& forces, const Model& model);

}  // namespace pleat
