#pragma once

#include <span>
#include <string>

#include "geometry/uv_map.hpp"
#include "model/model.hpp"

namespace pleat {

/// One frame as an OBJ file: an object for each body, with the input's vertices in the input's order.
/// `uvMaps` has one for each body. `positions` is xyz for every vertex, and reads back to the same bits.
std::string frameAsObj(const Model& model, std::span<const UvMap> uvMaps, std::span<const double> positions);

/// What may follow a frame's bodies: an object for each mesh obstacle, with the input's vertices in the
/// input's order, where its animation and its keyframes put them at `time`.
std::string obstaclesAsObj(const Model& model, double time);

/// "frame_0012.obj". All of a run's names have as many digits as its last needs, so that they sort in order.
std::string frameFileName(int frame, int lastFrame);

}  // namespace pleat
