#include "textbook/detection/tree_shape.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "textbook/detection/broad_phase.hpp"

namespace pleat {
namespace {

struct Builder {
  const CollisionMesh& mesh;
  std::vector<AlignedBox> boxes = Sweep{mesh, mesh.rest, mesh.rest}.boundAll();
  std::vector<TreeNode> nodes{};

  /// Reorders `items`, which are sorted by group, and returns how many go left.
  [[nodiscard]] std::size_t split(std::span<int> items) const {
    const int firstGroup = mesh.groupOf(items.front());
    const int lastGroup = mesh.groupOf(items.back());
    if (firstGroup != lastGroup) {
      const auto isLeft = [&](int item) { return mesh.groupOf(item) <= (firstGroup + lastGroup) / 2; };
      return std::ranges::partition_point(items, isLeft) - items.begin();
    }
    AlignedBox centres;
    for (const int item : items) {
      centres.include({boxes[item].middle(0), boxes[item].middle(1), boxes[item].middle(2)}, 0);
    }
    const int axis = centres.widestAxis();
    std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {},
                             [&](int item) { return std::pair(boxes[item].middle(axis), item); });
    return items.size() / 2;
  }

  int build(std::span<int> items) {
    const int index = static_cast<int>(nodes.size());
    const int group = mesh.groupOf(items.front());
    TreeNode node{.group = group == mesh.groupOf(items.back()) ? group : -1};
    nodes.emplace_back();
    if (items.size() == 1) {
      node.primitive = items.front();
    } else {
      const std::size_t leftCount = split(items);
      node.left = build(items.first(leftCount));
      node.right = build(items.subspan(leftCount));
    }
    nodes[index] = node;
    return index;
  }
};

}  // namespace

std::vector<TreeNode> buildTree(const CollisionMesh& mesh) {
  std::vector<int> items(mesh.primitives.size());
  std::iota(items.begin(), items.end(), 0);
  std::ranges::stable_sort(items, {}, [&](int item) { return mesh.groupOf(item); });
  Builder builder{mesh};
  if (!items.empty()) {
    builder.build(items);
  }
  return std::move(builder.nodes);
}

std::vector<AlignedBox> boundNodes(const std::vector<TreeNode>& nodes, const Sweep& sweep) {
  std::vector<AlignedBox> boxes(nodes.size());
  for (int i = static_cast<int>(nodes.size()) - 1; i >= 0; --i) {
    if (nodes[i].isLeaf()) {
      boxes[i] = sweep.bound(sweep.mesh.primitives[nodes[i].primitive].corners());
    } else {
      boxes[i] = boxes[nodes[i].left];
      boxes[i].include(boxes[nodes[i].right]);
    }
  }
  return boxes;
}

}  // namespace pleat
