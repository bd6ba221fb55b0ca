// Turns a mesh as people save it into one that can be simulated.
#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.hpp"

namespace pleat {

struct Welded {
  Mesh mesh;                      // Its vertices are in the order of their first appearance.
  std::vector<int> mergedVertex;  // For each input vertex, its number in `mesh`.
  std::vector<int> keptFaces;     // The input triangle behind each of `mesh`.
  std::vector<bool> isRepeated;   // For each of them, whether a later face had its corners.
  int repeatedFaces = 0;          // Dropped: the corners of an earlier face, in any order.
  int collapsedFaces = 0;         // Dropped: no area.
};

/// Merges vertices that differ only by the rounding of floats, and drops useless faces.
Welded weld(const Mesh& input);

/// The same, with the vertices moved to `placed`. What is merged does not depend on that.
Welded weld(const Mesh& input, std::span<const Vec3d> placed);

/// The second half of that: merges each vertex i into `earlier[i]`, which is the first of its kind, and drops
/// faces.
Welded mergeVertices(const Mesh& input, std::span<const Vec3d> placed, std::span<const int> earlier);

}  // namespace pleat
