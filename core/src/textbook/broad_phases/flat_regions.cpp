#include "textbook/broad_phases/flat_regions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "geometry/closest.hpp"

namespace pleat {
namespace {

/// Towards a cube's 6 faces and 8 corners.
Vec3d fixedDirection(int i) {
  if (i < 6) {
    Vec3d direction;
    direction[i / 2] = i % 2 == 0 ? 1 : -1;
    return direction;
  }
  const auto sign = [&](int bit) { return (i - 6) / bit % 2 == 0 ? 1.0 : -1.0; };
  return Vec3d{sign(1), sign(2), sign(4)} * std::numbers::inv_sqrt3;
}

/// Sorted, directed edges; absent if something other than triangles is inside.
using Border = std::optional<std::vector<Edge>>;

/// An edge that the two sides run in opposite directions is inside their union.
Border join(const Border& a, const Border& b) {
  if (!a || !b) {
    return std::nullopt;
  }
  std::vector<Edge> all;
  std::ranges::merge(*a, *b, std::back_inserter(all));
  if (std::ranges::adjacent_find(all) != all.end()) {
    return std::nullopt;  // Neighbours that face opposite ways.
  }
  std::vector<Edge> border;
  std::ranges::copy_if(all, std::back_inserter(border), [&](const Edge& edge) {
    return !std::ranges::binary_search(all, Edge{edge[1], edge[0]});
  });
  return border;
}

bool isOneLoop(const std::vector<Edge>& border) {
  const auto start = [](const Edge& edge) { return edge[0]; };
  if (border.empty() || std::ranges::adjacent_find(border, {}, start) != border.end()) {
    return false;
  }
  std::size_t length = 1;
  for (int vertex = border[0][1]; vertex != border[0][0]; ++length) {
    vertex = (*std::ranges::lower_bound(border, vertex, {}, start))[1];
  }
  return length == border.size();
}

}  // namespace

FlatRegions::FlatRegions(Test test, const CollisionMesh& mesh, const std::vector<TreeNode>& nodes)
    : test_(test), nodes_(nodes), outlines_(nodes.size()), regions_(nodes.size()) {
  std::vector<Border> borders(nodes.size());
  for (int i = static_cast<int>(nodes.size()) - 1; i >= 0; --i) {
    Border& border = borders[i];
    if (!nodes[i].isLeaf()) {
      border = join(std::exchange(borders[nodes[i].left], {}), std::exchange(borders[nodes[i].right], {}));
      if (border && isOneLoop(*border)) {
        outlines_[i] = *border;
      }
    } else if (const auto& [count, v] = mesh.primitives[nodes[i].primitive]; count == 3) {
      border = {{v[0], v[1]}, {v[1], v[2]}, {v[2], v[0]}};
      std::ranges::sort(*border);
    }
  }
}

void FlatRegions::refit(const Sweep& sweep) {
  for (int i = static_cast<int>(nodes_.size()) - 1; i >= 0; --i) {
    if (!nodes_[i].isLeaf()) {
      regions_[i] = merge(regions_[nodes_[i].left], regions_[nodes_[i].right]);
      continue;
    }
    const auto& v = sweep.mesh.primitives[nodes_[i].primitive].vertices;
    const Vectors& x = sweep.x0;
    const Vec3d normal = cross(x[v[1]] - x[v[0]], x[v[2]] - x[v[0]]);
    Region leaf{.axis = unitOrZero(normal)};
    double longest = Sweep::kPadding;
    for (int k = 0; k < 3; ++k) {
      longest = std::max(longest, norm(x[v[k]] - x[v[(k + 1) % 3]]));
      leaf.reach = std::max(leaf.reach, sweep.radius(v[k]) + norm(sweep.x1[v[k]] - x[v[k]]));
    }
    leaf.height = norm(normal) / longest;
    for (int d = 0; d < std::ssize(leaf.facings) && test_ == Test::Curvature; ++d) {
      leaf.facings[d] = dot(leaf.axis, fixedDirection(d));
    }
    regions_[i] = leaf;
  }
}

FlatRegions::Region FlatRegions::merge(const Region& a, const Region& b) const {
  Region region{.height = std::min(a.height, b.height), .reach = std::max(a.reach, b.reach)};
  if (test_ == Test::Curvature) {
    std::ranges::transform(a.facings, b.facings, region.facings.begin(), std::ranges::min);
  } else {
    // The thesis prints max(α₁ + α₂) in eq. 2.2.
    region.axis = unitOrZero(a.axis + b.axis);
    region.halfAngle =
        std::acos(std::clamp(dot(a.axis, b.axis), -1.0, 1.0)) / 2 + std::max(a.halfAngle, b.halfAngle);
  }
  return region;
}

bool FlatRegions::isClear(int node, const Sweep& sweep, long long& tests) const {
  const Region& region = regions_[node];
  const std::vector<Edge>& outline = outlines_[node];
  Vec3d view = region.axis;
  double facing = std::cos(std::min(region.halfAngle, std::numbers::pi));
  if (test_ == Test::Curvature) {
    const auto best = std::ranges::max_element(region.facings) - region.facings.begin();
    view = fixedDirection(static_cast<int>(best));
    facing = region.facings[best];
  }
  // Seen from `view`, no height shrinks by more than `facing`.
  if (outline.empty() || region.height * facing <= 2 * region.reach) {
    return false;
  }

  const auto seen = [&](int vertex) { return sweep.x0[vertex] - view * dot(sweep.x0[vertex], view); };
  std::vector<AlignedBox> boxes(outline.size());
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const auto [a, b] = outline[i];
    boxes[i].include(seen(a), region.reach);
    boxes[i].include(seen(b), region.reach);
    for (std::size_t j = 0; j < i; ++j) {
      const auto [c, d] = outline[j];
      ++tests;
      if (a != d && b != c && boxes[i].overlaps(boxes[j]) &&
          closest(Features::EdgeEdge, {seen(a), seen(b), seen(c), seen(d)}).distance <= 2 * region.reach) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace pleat
