// Closed meshes of built-in shapes, centred on the origin, with triangles that face outwards.
#pragma once

#include "geometry/bounds.hpp"
#include "geometry/mesh.hpp"

namespace pleat {

/// `size` holds full lengths.
Mesh boxMesh(Vec3d size);

/// A prism along y whose flat sides touch the true cylinder, and so enclose it.
Mesh cylinderMesh(double radius, double length, int sides);

/// An icosahedron whose triangles are split in four, `splits` times, with its vertices on the unit sphere.
Mesh sphereMesh(int splits);

/// Leaves out vertices that are in no triangle.
Bounds boundsOfFaces(const Mesh& mesh);

}  // namespace pleat
