// A bounding volume hierarchy that is tested against itself (Wang 2021, GAMES103 lecture 9; Raghupathi 2006,
// section 2.3.3), for any kind of volume.
#pragma once

#include <optional>
#include <vector>

#include "textbook/broad_phases/flat_regions.hpp"
#include "textbook/method.hpp"

namespace pleat {

inline std::vector<Parameter> hierarchyParameters() {
  return {choiceParameter("refit", {"full", "lazy"}, "Refit every node, or only those that were outgrown."),
          {"slack", 0.25, "How far a lazy refit inflates a leaf, as a fraction of its width.", "", 0, 10},
          choiceParameter("culling", {"none", "curvature", "normal-cone"}, "How flat regions are skipped.")};
}

template <class Volume>
class Hierarchy final : public BroadPhase {
 public:
  Hierarchy(const Options& options, const CollisionMesh& mesh)
      : lazy_(options.choice("refit") == "lazy"),
        slack_(options.number("slack")),
        nodes_(buildTree(mesh)),
        volumes_(nodes_.size()),
        sizes_(nodes_.size()) {
    if (const std::string culling = options.choice("culling"); culling != "none") {
      using enum FlatRegions::Test;
      flat_.emplace(culling == "curvature" ? Curvature : NormalCone, mesh, nodes_);
    }
    counts.stored = std::ssize(nodes_);
  }

  std::vector<Pair> findPairs(const Sweep& sweep) override {
    std::vector<Pair> pairs;
    if (!nodes_.empty()) {
      refit(0, sweep);
      fitted_ = true;
      if (flat_) {
        flat_->refit(sweep);
      }
      searchWithin(0, sweep, pairs);
    }
    return pairs;
  }

  /// A polytope is shown by the box round its primitives.
  std::vector<Region> regions(const Sweep& sweep) override {
    std::vector<Region> all(nodes_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].isLeaf()) all[nodes_[i].left].level = all[nodes_[i].right].level = all[i].level + 1;
    }
    const std::vector<AlignedBox> boxes = boundNodes(nodes_, sweep);
    for (std::size_t i = 0; i < nodes_.size(); ++i) all[i].bounds = boxes[i];
    return all;
  }

  [[nodiscard]] const std::vector<TreeNode>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Volume>& volumes() const { return volumes_; }

  void archive(Archive& archive) override { archive(fitted_, volumes_, sizes_); }

 private:
  /// Returns whether the node changed. A lazy leaf is inflated, and then lasts until its primitive leaves it
  /// (Mezger, Kimmerle and Etzmuß 2003).
  bool refit(int index, const Sweep& sweep) {
    const TreeNode& node = nodes_[index];
    if (fitted_ && node.group >= 0 && sweep.mesh.groups[node.group].still) return false;
    Volume volume;
    if (node.isLeaf()) {
      volume = sweep.bound<Volume>(sweep.mesh.primitives[node.primitive].corners());
      if (lazy_) {
        // A leaf that one fast step has left far too large is refitted too.
        if (volumes_[index].encloses(volume) &&
            volumes_[index].widest() <= 2 * (1 + 2 * slack_) * volume.widest())
          return false;
        volume.inflate(slack_ * volume.widest());
      }
    } else {
      const bool leftChanged = refit(node.left, sweep);
      if (!refit(node.right, sweep) && !leftChanged) {
        return false;
      }
      volume = volumes_[node.left];
      volume.include(volumes_[node.right]);
    }
    volumes_[index] = volume;
    sizes_[index] = node.isLeaf() ? -1 : volume.widest();
    ++counts.updates;
    return true;
  }

  void searchWithin(int index, const Sweep& sweep, std::vector<Pair>& pairs) {
    const TreeNode& node = nodes_[index];
    if (node.isLeaf() || !mayCollide(node, node, sweep) ||
        (flat_ && flat_->isClear(index, sweep, counts.tests))) {
      return;
    }
    searchWithin(node.left, sweep, pairs);
    searchWithin(node.right, sweep, pairs);
    searchBetween(node.left, node.right, sweep, pairs);
  }

  // The lecture's Process_Pair never reports anything: it lacks the two cases with a leaf.
  void searchBetween(int a, int b, const Sweep& sweep, std::vector<Pair>& pairs) {
    if (!mayCollide(nodes_[a], nodes_[b], sweep)) {
      return;
    }
    ++counts.tests;
    if (!volumes_[a].overlaps(volumes_[b])) {
      return;
    }
    if (nodes_[a].isLeaf() && nodes_[b].isLeaf()) {
      pairs.emplace_back(nodes_[a].primitive, nodes_[b].primitive);
      return;
    }
    const bool opensB = sizes_[b] > sizes_[a];
    const TreeNode& larger = nodes_[opensB ? b : a];
    searchBetween(larger.left, opensB ? a : b, sweep, pairs);
    searchBetween(larger.right, opensB ? a : b, sweep, pairs);
  }

  static bool mayCollide(const TreeNode& a, const TreeNode& b, const Sweep& sweep) {
    return a.group < 0 || b.group < 0 || sweep.mesh.groupsCollide(a.group, b.group);
  }

  bool lazy_;
  double slack_;
  bool fitted_ = false;
  std::vector<TreeNode> nodes_;
  std::vector<Volume> volumes_;
  std::vector<double> sizes_;  // m, per node: its widest side, or −1 for a leaf, which cannot be opened.
  std::optional<FlatRegions> flat_;
};

}  // namespace pleat
