// Takes the crossings out of a start, so that the real-time solver has a clean one.
#pragma once

#include <string>
#include <vector>

#include "model/crossings.hpp"
#include "textbook/pipeline.hpp"

namespace pleat {

/// The particles of `start`, with as few crossings as the untangler of `methods` can reach.
std::vector<Vec3d> untangled(const Model& model, const State& start, const PipelineMethods& methods,
                             FrameReport& report);

/// Frees cloth that starts a little through itself or other cloth, as published garments do, and keeps its
/// rest shape. Nothing moves unless small moves leave no crossing, or if the scene chooses `solver.untangle`
/// itself. `found` are the crossings at the start. Returns whether anything has moved.
bool untangleCloth(const Crossings& found, Model& model, std::vector<std::string>& warnings);

}  // namespace pleat
