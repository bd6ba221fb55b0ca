#pragma once

#include <array>
#include <vector>

#include "geometry/mesh.hpp"

namespace pleat {

/// As in OBJ, the origin is at the bottom left of the image.
using Uv = std::array<double, 2>;

/// Texture coordinates. They belong to corners, since a vertex on a seam has several. Empty if there are
/// none.
struct UvMap {
  std::vector<Uv> uvs;
  std::vector<Triangle> triangles;  // Of numbers in `uvs`; one for each triangle of the mesh.
};

/// The map of `faces`, which are some of the `mapped` triangles, in any order and facing either way.
UvMap uvMapOfFaces(UvMap map, const std::vector<Triangle>& mapped, const std::vector<Triangle>& faces);

}  // namespace pleat
