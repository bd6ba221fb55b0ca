#pragma once

#include <array>
#include <vector>

#include "base/vec3.hpp"

namespace pleat {

using Edge = std::array<int, 2>;
using Triangle = std::array<int, 3>;

struct Mesh {
  std::vector<Vec3d> positions;
  std::vector<Triangle> triangles;
};

}  // namespace pleat
