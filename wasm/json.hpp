#pragma once

#include <nlohmann/json.hpp>

#include "base/vec3.hpp"
#include "geometry/mesh.hpp"

namespace pleat {

using nlohmann::json;

inline void to_json(json& out, const Vec3d& v) { out = {v.x, v.y, v.z}; }
inline void from_json(const json& in, Vec3d& v) { v = {in.at(0), in.at(1), in.at(2)}; }

/// As a scene file holds it.
inline json flatMesh(const Mesh& mesh) {
  std::vector<double> positions;
  for (const Vec3d& p : mesh.positions) positions.insert(positions.end(), {p.x, p.y, p.z});
  std::vector<int> corners;
  for (const Triangle& triangle : mesh.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  return {{"positions", positions}, {"triangles", corners}};
}

}  // namespace pleat
