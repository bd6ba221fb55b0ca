#pragma once

#include <string>
#include <vector>

#include "model/crossings.hpp"

namespace pleat {

/// Moves cloth that starts a little inside a figure out of it, and keeps its rest shape. A figure is a mesh
/// obstacle that deforms or is closed. Cloth that is deeper in stays as it is. `found` are the crossings at
/// the start. Returns whether anything has moved.
bool workClothFree(const Crossings& found, Model& model, std::vector<std::string>& warnings);

}  // namespace pleat
