// Finds the nodes of a hierarchy whose triangles are too flat to touch each other (Volino and
// Magnenat-Thalmann 1994; Provot 1997; as told by Raghupathi 2006, section 2.3.3.4).
//
// If every triangle of a patch faces one direction, and the patch's outline seen from there does not cross
// itself, the patch does not either. The sources stop at that, for one instant and no thickness. Here the
// triangles' heights and the outline must also clear the radii and the motion, so that no contact is lost.
#pragma once

#include <cstdint>
#include <vector>

#include "textbook/detection/broad_phase.hpp"
#include "textbook/detection/tree_shape.hpp"

namespace pleat {

class FlatRegions {
 public:
  enum class Test : std::uint8_t {
    Curvature,   // Tries 14 fixed directions.
    NormalCone,  // Merges cones round the normals, from the leaves up.
  };

  /// `nodes` must outlive it.
  FlatRegions(Test test, const CollisionMesh& mesh, const std::vector<TreeNode>& nodes);

  void refit(const Sweep& sweep);

  /// Whether no two features below the node come within their radii. Adds its outline tests to `tests`.
  [[nodiscard]] bool isClear(int node, const Sweep& sweep, long long& tests) const;

 private:
  struct Region {
    Vec3d axis;                        // Of the cone.
    double halfAngle = 0;              // Of the cone, in radians.
    std::array<double, 14> facings{};  // The least cosine between a normal and each fixed direction.
    double height = 0;                 // m: the least of any triangle.
    double reach = 0;                  // m: the most that any vertex's radius and motion add up to.
  };

  [[nodiscard]] Region merge(const Region& a, const Region& b) const;

  Test test_;
  const std::vector<TreeNode>& nodes_;
  std::vector<std::vector<Edge>> outlines_;  // Empty unless the node is a patch with one simple outline.
  std::vector<Region> regions_;
};

}  // namespace pleat
