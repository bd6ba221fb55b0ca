// Finds what a program names. All throw Fault if there is no such thing, or several.
#pragma once

#include <cstdint>
#include <string>

#include "model/model.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

struct Named {
  enum class Kind : std::uint8_t { Body, Obstacle, Pin, Join };
  Kind kind = Kind::Body;
  int number = 0;  // Of a join, that of its first pair.
};

Named findNamed(const Name& name, const Model& model);
int findBody(const Name& name, const Model& model);

/// A path as `--set` has it, with a number in place of the name in "bodies.NAME." or "obstacles.NAME.".
std::string numberedPath(const std::string& path, const Model& model);

/// For messages.
std::string describeName(const Name& name);
const std::string& nameOfPart(int part, const Model& model);

}  // namespace pleat
