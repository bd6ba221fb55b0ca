// What a program changes in a running scene. Each change becomes keyframes or an event of the model, which
// solvers read anew in every frame; so a steered run is one that a scene file could have described.
#pragma once

#include <optional>
#include <string>

#include "scene/scene.hpp"

namespace pleat {

/// `frame` is how many are done.
std::optional<Error> steer(const SetPose& command, int frame, Model& model);
std::optional<Error> steer(const SetVertices& command, int frame, Model& model);
std::optional<Error> steer(const SetWind& command, int frame, Model& model);
std::optional<Error> steer(const SetFriction& command, int frame, Model& model);

/// Sets gravity, a friction or the wind from now on, and in the document. Returns false if `path` is none of
/// those, and throws Fault for a bad `value`.
bool steerCondition(const std::string& path, const std::string& value, int frame, Scene& scene);

/// For a number that a program gives. It is false for one that is not finite.
bool isInRange(double value);
std::string mustBeInRange(const std::string& what);

}  // namespace pleat
