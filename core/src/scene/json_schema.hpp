#pragma once

#include <string>

namespace pleat {

/// The scene format's table as JSON Schema (draft 7).
std::string sceneSchema();

}  // namespace pleat
