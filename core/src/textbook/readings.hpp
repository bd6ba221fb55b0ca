// What a program reads of a textbook run. It is worked out from the state, and so is the same for every
// method.
#pragma once

#include <vector>

#include "model/solver.hpp"
#include "textbook/detection/collision_mesh.hpp"
#include "textbook/detection/contact.hpp"

namespace pleat {

/// Of their thickness. Features at rest lie about that far apart, on either side of it.
constexpr double kRestingReach = 1.1;

/// The features that rest on each other at `x`. It uses a detector of its own, which the run does not feel.
std::vector<Contact> restingContacts(const Model& model, const CollisionMesh& mesh, const Vectors& x);

/// Halfway between the contact's two points.
Vec3d midpointOf(const Contact& contact, const Vectors& x);

}  // namespace pleat
