// The shape of a bounding volume hierarchy. It is built once, on the rest shape, and only refitted after.
#pragma once

#include <vector>

#include "textbook/detection/broad_phase.hpp"

namespace pleat {

struct TreeNode {
  int left = -1;  // Children come after their parent.
  int right = -1;
  int primitive = -1;  // Of a leaf.
  int group = -1;      // Of everything below, or -1 if that is mixed.

  [[nodiscard]] bool isLeaf() const { return left < 0; }
};

/// Separates the groups first, and then halves each along its longest side. Node 0 is the root.
std::vector<TreeNode> buildTree(const CollisionMesh& mesh);

/// The tightest box of each node.
std::vector<AlignedBox> boundNodes(const std::vector<TreeNode>& nodes, const Sweep& sweep);

}  // namespace pleat
