// What the scene moves by itself: pins, obstacles and the user's hand.
#pragma once

#include <vector>

#include "model/solver.hpp"
#include "textbook/detection/collision_mesh.hpp"
#include "textbook/dynamics/forces.hpp"

namespace pleat {

/// The bodies' particles, and then each obstacle as a group of vertices at its start pose. A curved obstacle
/// becomes a polyhedron that encloses it. A soft body with a skin has no use for tetrahedra in it.
CollisionMesh makeCollisionMesh(const Model& model, bool withTetrahedra = false);

/// Where the mesh's obstacle vertices are in a state, or are asked to be at a time.
Vectors obstaclesAt(const Model& model, const CollisionMesh& mesh, const State& reached);
Vectors obstaclesAt(const Model& model, const CollisionMesh& mesh, double time);

std::vector<Pose> obstaclePosesAt(const Model& model, double time);

/// For `State::deformed`. Nothing gives way but by waiting, so the colliding copy is the animation.
std::vector<DeformedShape> deformedShapesAt(const Model& model, double time);

/// Gives each pinned particle the velocity that takes it to its place at the time `end`, and frees those
/// whose pins have let go. A rigid body's vertices cannot be held so; it returns the limits that hold those.
std::vector<Element> drivePins(const Model& model, double end, double dt, const Vectors& x, Vectors& v,
                               Mobility& mobility);

/// Three springs, one along each axis, that pull the grabbed particle with a limited force. With a
/// `stableFor` above zero they are soft enough for an explicit step of that length.
std::vector<Element> grabSprings(const Model& model, const Grab& grab, const Mobility& mobility,
                                 const Vectors& x, double stableFor);

}  // namespace pleat
