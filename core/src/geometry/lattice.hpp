// Tetrahedra from Steiner points (Zachmann 2013). The points are the corners and centres of cubic cells,
// since random ones leave slivers, and the worst tetrahedron limits the time step.
#pragma once

#include <array>

#include "geometry/tetrahedra.hpp"

namespace pleat {

/// Along x, y and z; at most kWidestGrid / 2.
using CellCounts = std::array<int, 3>;

/// A box centred on the origin. The cells' corners are its first nodes, with x running fastest and then y. It
/// is its own mirror image along each axis that has an even count.
TetMesh boxTetrahedra(const Vec3d& size, const CellCounts& cells);

/// The ball of radius 1, `cells` across, with the nodes on its surface first.
TetMesh ballTetrahedra(int cells);

}  // namespace pleat
