// Scene text for an obstacle named "figure" whose vertices a program gives, and for pins that follow it.
#pragma once

#include <vector>

#include "geometry/shapes.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {

inline std::vector<double> flatPositions(const std::vector<Vec3d>& points) {
  std::vector<double> xyz;
  for (const auto [x, y, z] : points) xyz.insert(xyz.end(), {x, y, z});
  return xyz;
}

inline Json deformingObstacle(const Mesh& mesh) {
  std::vector<int> corners;
  for (const Triangle& face : mesh.triangles) corners.insert(corners.end(), face.begin(), face.end());
  return {{"type", "mesh"},
          {"name", "figure"},
          {"deforms", true},
          {"mesh", {{"positions", flatPositions(mesh.positions)}, {"triangles", corners}}}};
}

inline Json followingPin(const std::vector<int>& vertices, const Json& maxDistance = 0) {
  return {{"pins", {{{"vertices", vertices}, {"follow", "figure"}, {"maxDistance", maxDistance}}}}};
}

}  // namespace pleat::test
