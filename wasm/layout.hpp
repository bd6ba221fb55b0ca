// What the page needs in order to draw a run. `web/src/engine/protocol.ts` and `frame.ts` read these.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "model/solver.hpp"

namespace pleat {

/// What stays the same from frame to frame.
nlohmann::json describeLayout(const Model& model);
/// As much of that as an edit can change, without the bodies and obstacles before these.
nlohmann::json describeParts(const Model& model, std::size_t firstBody, std::size_t firstObstacle);

/// The frame's number, then xyz for each vertex, then a column-major 4 × 4 matrix for each obstacle, then a
/// position and a quaternion for each rigid body, then xyz in its own space for each vertex of each obstacle
/// that deforms.
void writeFrame(const Model& model, const State& state, std::vector<float>& frame);

}  // namespace pleat
