#pragma once

#include "geometry/exact/surface.hpp"
#include "geometry/mesh.hpp"

namespace pleat {

/// The edges of a welded mesh that pass through a triangle with which they share no vertex, pair by pair.
inline long long countCrossings(const Mesh& mesh) {
  const exact::Surface surface(mesh.positions, mesh.triangles);
  return surface.meetings(surface).crossing;
}

}  // namespace pleat
