// What the page needs in order to draw a run. `web/src/engine/protocol.ts` and `frame.ts` read these.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "model/solver.hpp"

namespace pleat {

/// What stays the same while the scene runs.
nlohmann::json describeLayout(const Model& model);

/// The frame's number, then xyz for each vertex, then a column-major 4 × 4 matrix for each obstacle.
void writeFrame(const Model& model, const State& state, std::vector<float>& frame);

}  // namespace pleat
