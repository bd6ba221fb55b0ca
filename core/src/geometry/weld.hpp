// Turns a mesh as people save it into one that can be simulated.
#pragma once

#include <vector>

#include "geometry/mesh.hpp"

namespace pleat {

struct Welded {
  Mesh mesh;                      // Its vertices are in the order of their first appearance.
  std::vector<int> mergedVertex;  // For each input vertex, its number in `mesh`.
  std::vector<int> keptFaces;     // The input triangle behind each of `mesh`.
  int repeatedFaces = 0;          // Dropped: the corners of an earlier face, in any order.
  int collapsedFaces = 0;         // Dropped: no area.
};

/// Merges vertices that differ by rounding at most (1e-10 of the mesh's size), and drops useless faces.
Welded weld(const Mesh& input);

}  // namespace pleat
