#pragma once

#include <span>

#include "geometry/mesh.hpp"

namespace pleat {

/// False if the triangle's height is under 1e-7 of its longest side, which a float cannot tell from a line.
bool hasArea(const Vec3d& a, const Vec3d& b, const Vec3d& c);

/// Adds n - 2 triangles for a polygon of n vertices of `mesh`: a fan from the first corner where that
/// covers it, and otherwise ears clipped one by one.
void addPolygon(Mesh& mesh, std::span<const int> corners);

}  // namespace pleat
