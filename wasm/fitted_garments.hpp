// A skirt and a cape, made to measure for a figure that stands upright.
#pragma once

#include "geometry/mesh.hpp"

namespace pleat {

struct FittedGarment {
  Mesh mesh;            // Row by row, from the top.
  int topVertices = 0;  // Those of the waistband or the collar.
};

/// Degrees about y, from +z: the nearest axis to the way that its toes point, across its shoulders.
double headingOf(const Mesh& figure);

/// The figure faces +z, with its feet at y = 0 and its middle at x = 0. Its arms may be in any pose that
/// leaves the waist free.
FittedGarment fittedSkirt(const Mesh& figure);
FittedGarment fittedCape(const Mesh& figure);

}  // namespace pleat
