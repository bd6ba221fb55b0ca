// Fills a flat outline with triangles that are nearly equilateral.
#pragma once

#include <optional>
#include <span>

#include "geometry/mesh.hpp"

namespace pleat {

/// Twice the area of an outline in the xy plane; positive if it runs anticlockwise.
double doubleSignedArea(std::span<const Vec3d> outline);

/// Two sides of the outline that cross or touch, if any do. Side k leads from point k to the next.
std::optional<Edge> findCrossingSides(std::span<const Vec3d> outline);

/// A constrained Delaunay mesh whose first vertices are the outline's, and whose inner edges are about `cell`
/// long. No inner edge joins two points of the outline that are both `keptApart`. The outline lies in the xy
/// plane, and must not cross itself; the triangles run anticlockwise. None if it is too thin to be filled.
std::optional<Mesh> meshOutline(std::span<const Vec3d> outline, const std::vector<bool>& keptApart,
                                double cell);

}  // namespace pleat
