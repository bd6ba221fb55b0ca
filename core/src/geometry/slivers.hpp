// Removes slivers, the triangles with almost no width (Botsch and Kobbelt 2001). Floats cannot tell which way
// such a triangle faces, and it needs substeps in proportion to 1 / its width, although it is too thin to
// see. A *needle* has one short edge, which is collapsed. A *cap* has a corner that all but lies on the
// opposite edge; that corner is moved off it, so that the faces stay those of the file.
#pragma once

#include "geometry/weld.hpp"

namespace pleat {

/// Mends the slivers of `welded`, the weld of `input`, that are thinner than `resolution`. It moves no vertex
/// by much more than that, and returns how many it has mended.
int removeSlivers(const Mesh& input, Welded& welded, double resolution);

}  // namespace pleat
