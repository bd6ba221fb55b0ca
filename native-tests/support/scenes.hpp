// Scenes for tests. Each function throws with the loader's message if the scene is refused.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

namespace pleat::test {

/// Mesh paths are absolute, or relative to `folder`.
Scene sceneFrom(std::string_view json, const std::vector<std::string>& overrides = {},
                const std::filesystem::path& folder = {});

Model modelFrom(std::string_view json, const std::vector<std::string>& overrides = {});
Model modelFromFile(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

}  // namespace pleat::test
