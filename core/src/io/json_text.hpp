// From the text of a scene to JSON. Both functions throw Fault.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace pleat {

/// Allows comments. Refuses deep nesting and a key given twice.
nlohmann::json parseJson(std::string_view text);

/// Sets one field from `PATH=VALUE`, creating the objects on the way to it.
void applyOverride(nlohmann::json& scene, const std::string& assignment);

}  // namespace pleat
