#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/uv_map.hpp"
#include "model/model.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

struct Scene {
  Model model;
  std::vector<std::string> warnings;               // Repairs to the input, and a start that is not clean.
  std::vector<UvMap> uvMaps;                       // Of each body's `faces`.
  std::shared_ptr<const nlohmann::json> document;  // With the overrides, and with a name on every part.
};

/// Validates a scene file and builds its model, with the same bits on every platform.
/// `hints` gets advice on meshes that seem to be in other units, or to have z up.
Result<Scene> loadScene(std::string_view json, const LoadOptions& options = {},
                        std::vector<std::string>* hints = nullptr);

/// The scene's `document` as JSON.
std::string documentText(const Scene& scene);

/// How many frames a run to the end of `duration` has.
int frameCount(const Model& model);

}  // namespace pleat
