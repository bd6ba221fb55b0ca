// A sewing pattern, cut out: its panels as one mesh, and the vertices that are to be sewn together.
#pragma once

#include <vector>

#include "geometry/mesh.hpp"
#include "geometry/uv_map.hpp"
#include "io/formats/pattern.hpp"

namespace pleat {

struct Seam {
  Stitch stitch;
  std::vector<Edge> pairs;  // A vertex of each of its edges.
};

struct PatternPieces {
  Mesh mesh;                       // Where the file places the panels. All face outwards, once they are sewn.
  std::vector<Uv> uvs;             // Per vertex, m: the panels side by side, each upright.
  std::vector<int> firstVertices;  // Per panel, and one past the last.
  std::vector<Seam> seams;
};

/// Meshes each panel with edges of about `cell` metres. Throws Fault, naming the panel and the edge.
PatternPieces cutPattern(const Pattern& pattern, double cell);

}  // namespace pleat
