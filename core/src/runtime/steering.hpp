// What a program changes in a running scene. Each change becomes keyframes or an event of the model, which
// solvers read anew in every frame; so a steered run is one that a scene file could have described.
#pragma once

#include <optional>

#include "model/model.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

/// `frame` is how many are done.
std::optional<Error> steer(const SetPose& command, int frame, Model& model);
std::optional<Error> steer(const SetWind& command, int frame, Model& model);
std::optional<Error> steer(const SetFriction& command, int frame, Model& model);

}  // namespace pleat
