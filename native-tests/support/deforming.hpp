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

/// A cape of 5 × 13 vertices hangs down the back of a slab, from 3 cm under its top.
struct CapeOnSlab {
  static constexpr double kCollar = 0.47;  // m
  static constexpr int kUnderCollar = 7, kHem = 62;

  static Mesh slab() { return boxMesh({0.6, 1, 0.2}); }
  static Json cape() {
    return sheet(
        0.2, 0.6, 5, 13, 0,
        with({{"position", {0, kCollar - 0.3, -0.11}}, {"rotation", {90, 0, 0}}, {"material", {{"drag", 2}}}},
             followingPin({0, 1, 2, 3, 4})));
  }
};

}  // namespace pleat::test
