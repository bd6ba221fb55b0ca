#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "model/model.hpp"

namespace pleat {

/// The refusal of a method that is made for cables. Other bodies may be there beside one, as a membrane is.
inline std::optional<std::string> refusesWithoutCable(const Model& model) {
  const auto isCable = [](const Body& b) { return b.kind == BodyKind::Cable || b.kind == BodyKind::Springs; };
  if (std::ranges::any_of(model.bodies, isCable)) return std::nullopt;
  return "it is for cables and springs, and there are none";
}

}  // namespace pleat
