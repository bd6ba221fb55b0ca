#pragma once

#include <vector>

#include "model/model.hpp"
#include "scene/pattern_pieces.hpp"

namespace pleat {

struct OpenSeam {
  Stitch stitch;
  double gap = 0;  // m, where it is widest.
};

struct SewnGarment {
  /// Per vertex of the pieces. Those that are sewn together have the same position, to the last bit.
  std::vector<Vec3d> positions;
  std::vector<OpenSeam> openSeams;  // That would not close, since something is in the way.
};

/// Draws the seams shut round the scene's obstacles, and round the cloth that it has so far. The pieces are
/// in world space.
SewnGarment sew(const PatternPieces& pieces, const Model& scene);

}  // namespace pleat
