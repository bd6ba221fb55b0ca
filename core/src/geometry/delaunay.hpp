// Delaunay tetrahedra by inserting one point at a time (Bowyer 1981, Watson 1981).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/tetrahedra.hpp"

namespace pleat {

/// Whole coordinates make every test exact, however many points share a plane or a sphere.
using GridPoint = Vec3<std::int64_t>;

/// Two points may be this far apart on an axis before a test overflows.
constexpr int kWidestGrid = 2048;

/// Tetrahedra that fill a box, and have no point inside their circumspheres. The first eight points are the
/// box's corners, in the order of `boxMesh`; the rest are distinct, and lie in it or on it. Where points
/// share a sphere, edges between the earlier ones win. It is quickest on points in random order.
std::vector<Corners> delaunay(std::span<const GridPoint> points);

}  // namespace pleat
