#pragma once

#include <vector>

#include "geometry/mesh.hpp"

namespace pleat {

/// The triangles of a welded mesh to turn round, so that neighbours agree and each closed piece faces
/// outwards.
std::vector<int> facesToTurn(const Mesh& mesh);

}  // namespace pleat
