#pragma once

#include <string>
#include <string_view>

#include "pleat/pleat.hpp"

namespace pleat {

/// A scene in which the OBJ file `fileName`, whatever its units, falls as cloth over a ball and onto a floor.
Result<std::string> dropScene(std::string_view bytes, const std::string& fileName);

}  // namespace pleat
