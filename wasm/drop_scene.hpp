#pragma once

#include <string>
#include <vector>

#include "io/formats/mesh_file.hpp"

namespace pleat {

/// What the user has chosen for a lone mesh.
struct Drop {
  std::string use;  // "cloth", "soft", "rigid", "obstacle" or "figure"; empty for whichever suits the file.
  bool fit = true;
  bool upright = false;  // Turns z up into y up.
  std::vector<int> pins;
  int clip = 0;         // That a figure plays.
  std::string garment;  // That it wears: "cape", "both", or else a skirt.
};

struct DropScene {
  std::string text;
  std::string use;
  bool seemsZUp = false;
};

/// A scene in which the mesh falls over a ball, has a sheet fall over it, or wears a garment. The scene names
/// the file.
Result<DropScene> dropScene(const MeshFile& mesh, const std::string& fileName, const Drop& drop);

/// The user never saw that scene, so this takes its JSON paths, such as `bodies.0.mesh`, out of an error.
Error withoutScenePaths(Error error, const std::string& fileName);

}  // namespace pleat
