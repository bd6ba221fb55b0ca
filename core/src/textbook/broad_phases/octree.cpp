// An octree searched along rays (Raghupathi 2006, section 3.3.2).
// Still obstacles go into a tree once. Each moving primitive descends only into the boxes that its path
// crosses, so a box crossed in mid-step is found, and one beside a long diagonal path is not.
//
// The thesis casts points and ignores self-collision. Here a box travels along the ray, and whatever moves
// has a second tree, rebuilt at every query, which is what this method pays for cloth. A primitive is stored
// once, in the octant of its centre, and nodes grow to hold what they store.
#include <algorithm>

#include "textbook/detection/broad_phase.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

/// A box of half widths `half` whose centre moves from `origin` by `direction`.
struct ThickRay {
  Vec3d origin, direction, half;
  AlignedBox whole;  // Round its path. Most boxes miss even that.

  ThickRay(const Sweep& sweep, int primitive) {
    const std::span<const int> corners = sweep.mesh.primitives[primitive].corners();
    const AlignedBox start = Sweep{sweep.mesh, sweep.x0, sweep.x0, sweep.reach}.bound(corners);
    const AlignedBox end = Sweep{sweep.mesh, sweep.x1, sweep.x1, sweep.reach}.bound(corners);
    for (int axis = 0; axis < 3; ++axis) {
      origin[axis] = start.middle(axis);
      direction[axis] = end.middle(axis) - origin[axis];
      half[axis] = std::max(start.width(axis), end.width(axis)) / 2;
    }
    whole = start;
    whole.include(end);
  }

  /// Clips the ray to the slab between each pair of faces.
  [[nodiscard]] bool crosses(const AlignedBox& box) const {
    if (!whole.overlaps(box)) return false;
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3 && enter <= leave; ++axis) {
      const double low = box.intervals[axis].low - half[axis] - origin[axis];
      const double high = box.intervals[axis].high + half[axis] - origin[axis];
      if (direction[axis] != 0) {
        enter = std::max(enter, std::min(low / direction[axis], high / direction[axis]));
        leave = std::min(leave, std::max(low / direction[axis], high / direction[axis]));
      } else if (low > 0 || high < 0) {
        return false;
      }
    }
    return enter <= leave;
  }
};

struct Node {
  AlignedBox box;  // Holds everything below.
  std::vector<int> primitives;
  std::vector<Node> children;
};

class Octree final : public BroadPhase {
 public:
  Octree(const Options& options, const CollisionMesh& mesh) : maxDepth_(options.count("maxDepth")) {
    std::vector<int> still;
    for (int i = 0; i < mesh.size(); ++i) {
      (mesh.groups[mesh.groupOf(i)].still ? still : moving_).push_back(i);
    }
    boxes_ = Sweep{mesh, mesh.rest, mesh.rest}.boundAll();
    stillTree_ = build(still, 0);
    stillNodes_ = counts.stored;
  }

  std::vector<Pair> findPairs(const Sweep& sweep) override {
    const Node movingTree = buildMoving(sweep);
    std::vector<Pair> pairs;
    for (const int i : moving_) {
      const ThickRay ray(sweep, i);
      const auto report = [&](int other) {
        if (sweep.mesh.mayCollide(i, other)) {
          pairs.emplace_back(i, other);
        }
      };
      search(stillTree_, ray, -1, report);
      search(movingTree, ray, i, report);
    }
    return pairs;
  }

  std::vector<Region> regions(const Sweep& sweep) override {
    std::vector<Region> all;
    list(stillTree_, 0, all);
    list(buildMoving(sweep), 0, all);
    return all;
  }

 private:
  static void list(const Node& node, int level, std::vector<Region>& all) {
    if (!node.primitives.empty() || !node.children.empty()) all.push_back({node.box, level});
    for (const Node& child : node.children) list(child, level + 1, all);
  }

  Node buildMoving(const Sweep& sweep) {
    for (const int i : moving_) {
      boxes_[i] = sweep.bound(sweep.mesh.primitives[i].corners());
    }
    counts.stored = stillNodes_;
    return build(moving_, 0);
  }

  Node build(const std::vector<int>& primitives, int depth) {
    constexpr std::size_t kLeafSize = 8;
    ++counts.stored;
    ++counts.updates;
    Node node;
    AlignedBox centres;
    for (const int i : primitives) {
      node.box.include(boxes_[i]);
      centres.include({boxes_[i].middle(0), boxes_[i].middle(1), boxes_[i].middle(2)}, 0);
    }
    if (primitives.size() <= kLeafSize || depth == maxDepth_) {
      node.primitives = primitives;
      return node;
    }
    std::array<std::vector<int>, 8> octants;
    for (const int i : primitives) {
      // A side much shorter than the longest is not cut, so that octants stay near cubes.
      const auto upper = [&](int axis) {
        return 2 * centres.width(axis) >= centres.widest() && boxes_[i].middle(axis) > centres.middle(axis)
                   ? 1
                   : 0;
      };
      octants[upper(0) + 2 * upper(1) + 4 * upper(2)].push_back(i);
    }
    for (const std::vector<int>& octant : octants) {
      if (!octant.empty()) {
        node.children.push_back(build(octant, depth + 1));
      }
    }
    return node;
  }

  /// Reports the primitives numbered above `after` whose boxes the ray crosses.
  template <class Report>
  void search(const Node& node, const ThickRay& ray, int after, const Report& report) {
    if (node.primitives.empty() && node.children.empty()) {
      return;
    }
    ++counts.tests;
    if (!ray.crosses(node.box)) {
      return;
    }
    for (const int other : node.primitives) {
      if (other > after) {
        ++counts.tests;
        if (ray.crosses(boxes_[other])) {
          report(other);
        }
      }
    }
    for (const Node& child : node.children) {
      search(child, ray, after, report);
    }
  }

  int maxDepth_;
  std::vector<int> moving_;
  std::vector<AlignedBox> boxes_;
  Node stillTree_;
  long long stillNodes_ = 0;
};

}  // namespace

Method octreeMethod() {
  return {.id = "octree",
          .source = "Raghupathi 2006, section 3.3.2",
          .summary = "Paths cast as rays into an octree, which is built only once for still obstacles.",
          .role = BroadPhaseRole{construct<BroadPhase, Octree, CollisionMesh>},
          .parameters = {countParameter("maxDepth", 16, 0, 32, "Levels below the root.")},
          .claims = {Claim::Complete}};
}

}  // namespace pleat
