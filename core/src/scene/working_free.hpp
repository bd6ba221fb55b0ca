#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// Moves cloth that starts a little inside a figure out of it, and keeps its rest shape. Cloth that is deeper
/// in stays as it is. Returns a warning for each body that it has moved.
std::vector<std::string> workClothFree(Model& model);

}  // namespace pleat
