// Makes the closed surfaces of a mesh bound a solid, whichever way their faces were wound.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "geometry/weld.hpp"

namespace pleat {

enum class FaceRepair : std::uint8_t {
  None,
  Turn,
  Drop,
  /// Of a fin, such as a flag on its pole. It gets back the side that welding took, so that the two cancel in
  /// the volume and the surface stays closed.
  Double
};

struct ShellRepairs {
  std::vector<FaceRepair> faces;  // For each triangle of the welded mesh.
  int buriedShells = 0;           // That face outwards inside another, so that their volume counts twice.
};

/// Walls that two shells share are dropped, and every shell is turned to face outwards, unless it is a
/// cavity: one that lies inside another, and either faces inwards or is in one that does. None if there is a
/// hole. `isMirrored` says that the welded mesh is a mirror image of `input`, which itself turned every face.
std::optional<ShellRepairs> repairShells(const Mesh& input, const Welded& welded, bool isMirrored);

}  // namespace pleat
