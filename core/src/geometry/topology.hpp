#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.hpp"

namespace pleat {

/// Every edge once, lower end first, in rising order.
std::vector<Edge> distinctEdges(std::span<const Triangle> triangles);

/// Whether the triangles bound a volume: each edge is run along equally often in both directions.
bool isClosed(std::span<const Triangle> triangles);

/// The lowest vertex of each connected piece.
std::vector<int> oneVertexPerPiece(std::span<const Edge> edges);

}  // namespace pleat
