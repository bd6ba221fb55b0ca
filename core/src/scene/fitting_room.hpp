// Garments are sewn, and worked free of the figure, in small runs of the real-time solver before the first
// frame. These have no gravity and no friction, and nothing in them moves by itself.
#pragma once

#include <span>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// A model with no body yet, and with the scene's obstacles held as they are at the start.
Model emptyFittingRoom(const Model& scene);

/// Adds cloth that is light, soft and heavily damped, so that it takes few steps and soon comes to rest.
/// `restShapes` is as for a Body.
void addFittedCloth(const Mesh& mesh, std::vector<TriangleShape> restShapes, bool selfCollision, Model& room);

/// One for each triangle, whether the body lists them or takes them from its start.
std::vector<TriangleShape> restShapesOf(const Body& body, const Model& model);

/// A body's triangles, with its particles numbered from 0.
Mesh surfaceOfBody(const Body& body, const Model& model);

/// Of unit length, and weighted by the areas of the faces. Zero for a vertex that is in none.
std::vector<Vec3d> vertexNormals(const Mesh& mesh);

}  // namespace pleat
