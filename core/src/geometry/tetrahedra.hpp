#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/mesh.hpp"

namespace pleat {

/// A tetrahedron's nodes, in an order that makes its volume positive.
using Corners = std::array<int, 4>;

struct TetMesh {
  std::vector<Vec3d> nodes;
  std::vector<Corners> tetrahedra;
};

/// The face that lacks corner `k`, facing outwards.
inline Triangle faceAcross(const Corners& c, int k) {
  const Triangle face{c[(k + 1) % 4], c[(k + 2) % 4], c[(k + 3) % 4]};
  return k % 2 == 0 ? face : Triangle{face[0], face[2], face[1]};
}

std::array<Edge, 6> edgesOf(const Corners& corners);

double volumeOf(const Corners& corners, std::span<const Vec3d> nodes);

/// They sum to 1, and none is negative inside.
std::array<double, 4> barycentric(const Vec3d& point, const Corners& corners, std::span<const Vec3d> nodes);

/// The faces that belong to one tetrahedron only, facing outwards.
std::vector<Triangle> boundaryOf(std::span<const Corners> tetrahedra);

/// Renumbers the nodes: those on the boundary first, then the inner ones, and none that is not used.
TetMesh withBoundaryFirst(const TetMesh& mesh);

/// How many nodes are on `boundary`, where they come first.
int countBoundaryNodes(std::span<const Triangle> boundary);

}  // namespace pleat
