#pragma once

#include <string>
#include <vector>

#include "io/formats/mesh_file.hpp"

namespace pleat {

/// What the user has chosen for a lone mesh.
struct Drop {
  std::string use;  // "cloth", "soft", "rigid" or "obstacle"; empty for whichever suits the file.
  bool fit = true;
  bool upright = false;  // Turns z up into y up.
  std::vector<int> pins;
};

struct DropScene {
  std::string text;
  std::string use;
  bool seemsZUp = false;
};

/// A scene in which the mesh falls over a ball, or has a sheet fall over it. The scene names the file.
Result<DropScene> dropScene(const MeshFile& mesh, const std::string& fileName, const Drop& drop);

/// The user never saw that scene, so this takes its JSON paths, such as `bodies.0.mesh`, out of an error.
Error withoutScenePaths(Error error, const std::string& fileName);

}  // namespace pleat
