#include "support/scenes.hpp"

#include <stdexcept>

#include "support/files.hpp"

namespace pleat::test {

Scene sceneFrom(std::string_view json, const std::vector<std::string>& overrides,
                const std::filesystem::path& folder) {
  const auto readFile = [&](const std::string& path) -> Result<std::string> {
    return readBytes(folder / path);
  };
  Result<Scene> scene = loadScene(json, {.readFile = readFile, .overrides = overrides});
  if (!scene) throw std::runtime_error(scene.error().message);
  return std::move(*scene);
}

Model modelFrom(std::string_view json, const std::vector<std::string>& overrides) {
  return sceneFrom(json, overrides).model;
}

Model modelFromFile(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  return sceneFrom(readBytes(path), overrides, path.parent_path()).model;
}

}  // namespace pleat::test
