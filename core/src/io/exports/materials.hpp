// glTF materials, as JSON, in the colours that the page shows.
#pragma once

#include <string>

#include "model/model.hpp"

namespace pleat {

std::string bodyMaterial(const Model& model, size_t body);
std::string obstacleMaterial(const Obstacle& obstacle);

}  // namespace pleat
