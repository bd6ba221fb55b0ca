// Guesses at how a mesh was meant. Nothing acts on them unless the user asks.
#pragma once

#include <optional>
#include <string>

#include "geometry/bounds.hpp"

namespace pleat {

// Sizes in metres above which a mesh is more likely to be in other units.
constexpr double kLargestLikelyBody = 5;
constexpr double kLargestLikelyObstacle = 50;

/// What to write in a scene, if a mesh in this box seems not to be in metres.
std::optional<std::string> hintOnUnits(const Bounds& bounds, double largestLikely);

/// What to write in a scene, if a mesh in this box stands on z = 0 or is tall along z.
std::optional<std::string> hintOnAxes(const Bounds& bounds);

}  // namespace pleat
