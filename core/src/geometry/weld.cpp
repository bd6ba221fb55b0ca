#include "geometry/weld.hpp"

#include <algorithm>
#include <utility>

#include "geometry/bounds.hpp"
#include "geometry/polygon.hpp"

namespace pleat {
namespace {

using Key = std::array<int, 3>;

/// For each key, the index of the first one equal to it.
std::vector<int> firstOfEach(const std::vector<Key>& keys) {
  std::vector<std::pair<Key, int>> sorted;
  sorted.reserve(keys.size());
  for (const Key& key : keys) sorted.emplace_back(key, static_cast<int>(sorted.size()));
  std::sort(sorted.begin(), sorted.end());
  std::vector<int> first(keys.size());
  for (size_t i = 0; i < sorted.size(); ++i) {
    const auto& [key, index] = sorted[i];
    first[index] = i > 0 && key == sorted[i - 1].first ? first[sorted[i - 1].second] : index;
  }
  return first;
}

/// Each coordinate's rank along its axis, where values that differ only by rounding share a rank.
std::vector<Key> ranks(const std::vector<Vec3d>& positions) {
  Bounds bounds;
  for (const Vec3d& position : positions) bounds.add(position);
  const double tolerance = 1e-10 * bounds.longestSide();

  std::vector<Key> keys(positions.size());
  std::vector<std::pair<double, int>> sorted(positions.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t i = 0; i < sorted.size(); ++i) sorted[i] = {positions[i][axis], static_cast<int>(i)};
    std::sort(sorted.begin(), sorted.end());
    int rank = 0;
    for (size_t i = 1; i < sorted.size(); ++i) {
      rank += sorted[i].first - sorted[i - 1].first > tolerance;
      keys[sorted[i].second][axis] = rank;
    }
  }
  return keys;
}

}  // namespace

Welded weld(const Mesh& input) {
  Welded out;
  std::vector<Vec3d>& positions = out.mesh.positions;
  for (const int first : firstOfEach(ranks(input.positions))) {
    const bool isNew = first == static_cast<int>(out.mergedVertex.size());
    out.mergedVertex.push_back(isNew ? static_cast<int>(positions.size()) : out.mergedVertex[first]);
    if (isNew) positions.push_back(input.positions[first]);
  }

  std::vector<Triangle> merged;
  merged.reserve(input.triangles.size());
  for (const auto& [a, b, c] : input.triangles) {
    merged.push_back({out.mergedVertex[a], out.mergedVertex[b], out.mergedVertex[c]});
  }
  std::vector<Key> cornerSets = merged;
  for (Key& corners : cornerSets) std::sort(corners.begin(), corners.end());
  const std::vector<int> first = firstOfEach(cornerSets);

  for (int face = 0; face < static_cast<int>(merged.size()); ++face) {
    const auto [a, b, c] = cornerSets[face];
    if (!hasArea(positions[a], positions[b], positions[c])) {
      ++out.collapsedFaces;
    } else if (first[face] != face) {
      ++out.repeatedFaces;
    } else {
      out.mesh.triangles.push_back(merged[face]);
      out.keptFaces.push_back(face);
    }
  }
  return out;
}

}  // namespace pleat
