#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.hpp"

namespace pleat::exact {

/// A binary tree of boxes with one item in each leaf. Its shape is fixed; `refit` follows the items.
class Bvh {
 public:
  Bvh() = default;
  explicit Bvh(std::span<const Vec3d> centres);

  template <class BoundsOf>
  void refit(const BoundsOf& boundsOf) {
    for (int n = static_cast<int>(nodes_.size()) - 1; n >= 0; --n) {
      Node& node = nodes_[n];
      if (node.isLeaf()) {
        node.box = boundsOf(node.item);
      } else {
        node.box = nodes_[n + 1].box;
        node.box.add(nodes_[node.second].box);
      }
    }
  }

  [[nodiscard]] Bounds bounds() const { return nodes_.empty() ? Bounds{} : nodes_[0].box; }

  /// Calls `visit(item)` wherever `accepts(box)` holds all the way down.
  template <class Accepts, class Visit>
  void forItems(const Accepts& accepts, const Visit& visit, int n = 0) const {
    if (nodes_.empty() || !accepts(nodes_[n].box)) return;
    if (nodes_[n].isLeaf()) return visit(nodes_[n].item);
    forItems(accepts, visit, n + 1);
    forItems(accepts, visit, nodes_[n].second);
  }

  /// Calls `visit(ours, theirs)` for items whose boxes overlap. With itself as `other`, each pair comes once.
  template <class Visit>
  void forPairs(const Bvh& other, const Visit& visit) const {
    if (&other != this) {
      if (bounds().overlaps(other.bounds())) descend(0, other, 0, visit);
      return;
    }
    for (int n = 0; n < static_cast<int>(nodes_.size()); ++n) {
      if (!nodes_[n].isLeaf()) descendIfOverlapping(n + 1, other, nodes_[n].second, visit);
    }
  }

 private:
  struct Node {
    Bounds box;
    int second = 0;  // The first child is the next node.
    int item = -1;

    [[nodiscard]] bool isLeaf() const { return item >= 0; }
  };

  void build(std::span<int> items, std::span<const Vec3d> centres);

  template <class Visit>
  void descendIfOverlapping(int n, const Bvh& other, int m, const Visit& visit) const {
    if (nodes_[n].box.overlaps(other.nodes_[m].box)) descend(n, other, m, visit);
  }

  template <class Visit>
  void descend(int n, const Bvh& other, int m, const Visit& visit) const {
    const Node& ours = nodes_[n];
    const Node& theirs = other.nodes_[m];
    if (ours.isLeaf() && theirs.isLeaf()) return visit(ours.item, theirs.item);
    const auto against = [&](int child) {
      descendIfOverlapping(child, other, theirs.isLeaf() ? m : m + 1, visit);
      if (!theirs.isLeaf()) descendIfOverlapping(child, other, theirs.second, visit);
    };
    against(ours.isLeaf() ? n : n + 1);
    if (!ours.isLeaf()) against(ours.second);
  }

  std::vector<Node> nodes_;
};

}  // namespace pleat::exact
