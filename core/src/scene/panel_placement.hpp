// Where a pattern's panels start, on a figure that is not the one that they were placed for.
#pragma once

#include <vector>

#include "model/model.hpp"
#include "scene/pattern_pieces.hpp"

namespace pleat {

/// The pairs of the seams that run along the top of both their panels, as those on the shoulders do.
std::vector<Edge> topStitches(const PatternPieces& pieces, const Vec3d& up);

/// The vertices of the pieces, moved as little as is needed to be sewn round the obstacles of an empty
/// `room`.
std::vector<Vec3d> placePanels(PatternPieces pieces, const Vec3d& up, const Model& room);

}  // namespace pleat
