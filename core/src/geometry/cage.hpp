// Tetrahedra in and just round a closed mesh, which carry it (Zachmann 2013). They are as coarse as one
// likes, whatever the mesh's detail.
#pragma once

#include <array>
#include <vector>

#include "geometry/lattice.hpp"

namespace pleat {

struct Cage {
  /// Where a vertex of the surface lies.
  struct Place {
    int vertex = 0;
    int tetrahedron = 0;
    std::array<double, 4> weights{};
  };

  TetMesh mesh;               // Only what holds some of the solid, or a vertex. Its outer nodes come first.
  std::vector<double> fills;  // The fraction of each tetrahedron that is inside the surface.
  std::vector<Place> places;  // In rising order, for each vertex that is in a triangle.
};

/// The cubes of side `cell` along each axis that `buildCage` starts from. They may not fit an int.
Vec3d cageCells(const Mesh& surface, double cell);

/// `surface` is closed and faces outwards.
Cage buildCage(const Mesh& surface, double cell);

}  // namespace pleat
