#include "geometry/slivers.hpp"

#include <algorithm>
#include <optional>

#include "base/disjoint_sets.hpp"
#include "geometry/polygon.hpp"

namespace pleat {
namespace {

/// A sliver is this many times as long as it is wide, so a vertex moves by half a percent of a cell at most.
constexpr double kSliverAspect = 200;

struct Sliver {
  int apex;
  Edge base;      // Its longest edge.
  Vec3d foot;     // Of the apex, on the base.
  double wanted;  // m; the least width that is no sliver's.
};

std::optional<Sliver> sliverOf(Triangle corners, const std::vector<Vec3d>& x, double resolution) {
  const auto opposite = [&](int k) { return norm(x[corners[(k + 1) % 3]] - x[corners[(k + 2) % 3]]); };
  std::ranges::rotate(corners, corners.begin() + std::ranges::max({0, 1, 2}, {}, opposite));
  const auto [apex, a, b] = corners;
  if (!hasArea(x[apex], x[a], x[b])) return std::nullopt;  // The weld drops it.
  const Vec3d base = x[b] - x[a];
  const Vec3d foot = x[a] + base * (dot(x[apex] - x[a], base) / dot(base, base));
  const double wanted = std::min(resolution, norm(base) / kSliverAspect);
  if (norm(x[apex] - foot) >= 0.99 * wanted) return std::nullopt;
  return Sliver{apex, {a, b}, foot, wanted};
}

/// Returns how many triangles it has collapsed.
int collapseNeedles(Mesh& mesh, DisjointSets& merged, double resolution) {
  const std::vector<Vec3d>& x = mesh.positions;
  const auto follow = [&](Triangle& corners) {
    for (int& i : corners) i = merged.find(i);
  };
  int count = 0;
  for (Triangle corners : mesh.triangles) {
    const bool wasSliver = sliverOf(corners, x, resolution).has_value();
    // Measured where the corners now are, so that a row of needles does not shrink to a point.
    follow(corners);
    if (const std::optional<Sliver> sliver = sliverOf(corners, x, resolution)) {
      for (const int end : sliver->base) {
        if (norm(x[end] - x[sliver->apex]) < sliver->wanted) merged.unite(end, sliver->apex);
      }
      follow(corners);
    }
    if (wasSliver && !hasArea(x[corners[0]], x[corners[1]], x[corners[2]])) ++count;
  }
  std::ranges::for_each(mesh.triangles, follow);
  return count;
}

/// Moves each cap's corner towards its other neighbours, so that it stays within the surface.
int widenCaps(Mesh& mesh, double resolution) {
  std::vector<Vec3d>& x = mesh.positions;
  std::vector<Vec3d> towardsNeighbours(x.size());
  for (const Triangle& corners : mesh.triangles) {
    for (const int i : corners) {
      for (const int j : corners) towardsNeighbours[i] += x[j] - x[i];
    }
  }
  int count = 0;
  for (const Triangle& corners : mesh.triangles) {
    const std::optional<Sliver> cap = sliverOf(corners, x, resolution);
    if (!cap) continue;
    const Vec3d base = x[cap->base[1]] - x[cap->base[0]];
    const Vec3d& inwards = towardsNeighbours[cap->apex];
    const Vec3d away = inwards - base * (dot(inwards, base) / dot(base, base));
    if (norm(away) == 0) continue;
    x[cap->apex] = cap->foot + away * (cap->wanted / norm(away));
    ++count;
  }
  return count;
}

}  // namespace

int removeSlivers(const Mesh& input, Welded& welded, double resolution) {
  Mesh mended = welded.mesh;
  DisjointSets merged(mended.positions.size());
  const int needles = collapseNeedles(mended, merged, resolution);
  const int count = needles + widenCaps(mended, resolution);
  if (count == 0) return 0;

  std::vector<Vec3d> placed;
  std::vector<int> earlier;
  std::vector<int> firstVertex(mended.positions.size(), -1);
  for (const int own : welded.mergedVertex) {
    const int kept = merged.find(own);
    if (firstVertex[kept] < 0) firstVertex[kept] = static_cast<int>(earlier.size());
    earlier.push_back(firstVertex[kept]);
    placed.push_back(mended.positions[kept]);
  }
  welded = mergeVertices(input, placed, earlier);
  return count;
}

}  // namespace pleat
