#include "geometry/weld.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/bounds.hpp"
#include "geometry/polygon.hpp"
#include "geometry/shapes.hpp"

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

/// Each coordinate's rank along its axis, where values that differ only as doubles round share a rank.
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

/// How far apart, along each axis, arithmetic in floats leaves points that are meant to be one.
double floatRounding(const Bounds& bounds) {
  constexpr double kOfSize = 1e-6;        // 8 units in the last place, as after a few operations.
  constexpr double kOfDistance = 2.4e-7;  // 2 units, since floats are coarser far from the origin.
  constexpr double kMaxOfSize = 1e-4;  // A mesh that lies further out than this allows was made in doubles.
  double distance = 0;
  for (int k = 0; k < 3; ++k) distance = std::max({distance, -bounds.low[k], bounds.high[k]});
  const double size = bounds.longestSide();
  return std::clamp(kOfDistance * distance, kOfSize * size, kMaxOfSize * size);
}

/// How far each vertex may be from one that it joins. Fine detail in a large mesh is not rounding.
std::vector<double> reaches(const Mesh& mesh, const std::vector<int>& first, double rounding) {
  constexpr double kOfEdge = 0.01;  // Of the longest that meets the vertex.
  std::vector<double> reach(mesh.positions.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const int a = first[triangle[k]];
      const int b = first[triangle[(k + 1) % 3]];
      const double allowed = std::min(rounding, kOfEdge * norm(mesh.positions[a] - mesh.positions[b]));
      for (const int end : {a, b}) reach[end] = std::max(reach[end], allowed);
    }
  }
  return reach;
}

/// Sends each vertex of `first` on to an earlier one that is within the reach of both. That one has joined
/// none itself, so a row of close vertices does not shrink to a point.
void closeSeams(const Mesh& mesh, std::vector<int>& first) {
  constexpr int kMaxTried = 64;  // In one cell, which bounds the work on a mesh that is nearly all in one.
  if (mesh.triangles.empty()) return;
  const Bounds bounds = boundsOfFaces(mesh);
  const double rounding = floatRounding(bounds);
  if (!std::isnormal(rounding)) return;
  const std::vector<Vec3d>& x = mesh.positions;
  const std::vector<double> reach = reaches(mesh, first, rounding);
  const auto cellOf = [&](int vertex, double offset) {
    Key cell;
    for (int k = 0; k < 3; ++k)
      cell[k] = static_cast<int>((x[vertex][k] - bounds.low[k] + offset) / (16 * rounding) + 0.3);
    return cell;
  };
  std::vector<std::pair<Key, int>> byCell;
  for (int v = 0; v < std::ssize(x); ++v) {
    if (reach[v] > 0) byCell.emplace_back(cellOf(v, 0), v);
  }
  std::sort(byCell.begin(), byCell.end());

  const auto searchCell = [&](const Key& cell, int v) {
    auto entry = std::lower_bound(byCell.begin(), byCell.end(), std::pair{cell, 0});
    for (int tried = 0; tried < kMaxTried && entry != byCell.end() && entry->first == cell;
         ++tried, ++entry) {
      const int other = entry->second;
      const Vec3d gap = x[other] - x[v];
      const double apart = std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)});
      if (other < first[v] && first[other] == other && apart <= std::min(reach[v], reach[other]))
        first[v] = other;
    }
  };
  for (int v = 0; v < std::ssize(x); ++v) {
    if (reach[v] == 0) continue;
    const Key low = cellOf(v, -reach[v]);
    const Key high = cellOf(v, reach[v]);
    for (int i = low[0]; i <= high[0]; ++i) {
      for (int j = low[1]; j <= high[1]; ++j) {
        for (int k = low[2]; k <= high[2]; ++k) searchCell({i, j, k}, v);
      }
    }
  }
}

}  // namespace

Welded weld(const Mesh& input) { return weld(input, input.positions); }

Welded weld(const Mesh& input, std::span<const Vec3d> placed) {
  std::vector<int> earlier = firstOfEach(ranks(input.positions));
  closeSeams(input, earlier);
  return mergeVertices(input, placed, earlier);
}

Welded mergeVertices(const Mesh& input, std::span<const Vec3d> placed, std::span<const int> earlier) {
  Welded out;
  std::vector<Vec3d>& positions = out.mesh.positions;
  for (const int first : earlier) {
    const bool isNew = first == static_cast<int>(out.mergedVertex.size());
    out.mergedVertex.push_back(isNew ? static_cast<int>(positions.size()) : out.mergedVertex[first]);
    if (isNew) positions.push_back(placed[first]);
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
      out.isRepeated[std::ranges::lower_bound(out.keptFaces, first[face]) - out.keptFaces.begin()] = true;
    } else {
      out.mesh.triangles.push_back(merged[face]);
      out.keptFaces.push_back(face);
      out.isRepeated.push_back(false);
    }
  }
  return out;
}

}  // namespace pleat
