#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// Whether the chosen methods can run the model together. Throws Fault, naming the field and the
/// alternatives, for what is impossible, and returns warnings for what is only unwise. Nothing is
/// substituted.
std::vector<std::string> validate(const Model& model);

}  // namespace pleat
