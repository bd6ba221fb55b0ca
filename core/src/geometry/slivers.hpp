// Removes slivers, the triangles with almost no width (Botsch and Kobbelt 2001). Floats cannot tell which way
// such a triangle faces, and it needs substeps in proportion to 1 / its width, although it is too thin to
// see. A *needle* has one short edge, which is collapsed. A *cap* has a corner that all but lies on the
// opposite edge; that corner is moved off it, so that the faces stay those of the file.
#pragma once

#include "geometry/mesh.hpp"

namespace pleat {

/// Mends the slivers that are thinner than `resolution` once the mesh is scaled, moving no vertex by much
/// more than that, and returns how many. The ends of a collapsed edge are left in one place, for `weld` to
/// merge.
int removeSlivers(Mesh& mesh, const Vec3d& scale, double resolution);

}  // namespace pleat
