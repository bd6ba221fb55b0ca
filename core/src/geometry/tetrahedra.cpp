#include "geometry/tetrahedra.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "geometry/moments.hpp"

namespace pleat {

std::array<Edge, 6> edgesOf(const Corners& corners) {
  Corners sorted = corners;
  std::ranges::sort(sorted);
  const auto [a, b, c, d] = sorted;
  return {{{a, b}, {a, c}, {a, d}, {b, c}, {b, d}, {c, d}}};
}

double volumeOf(const Corners& corners, std::span<const Vec3d> nodes) {
  const auto [a, b, c, d] = corners;
  return dot(cross(nodes[b] - nodes[a], nodes[c] - nodes[a]), nodes[d] - nodes[a]) / 6;
}

std::array<double, 4> barycentric(const Vec3d& point, const Corners& corners, std::span<const Vec3d> nodes) {
  const Vec3d& origin = nodes[corners[0]];
  const Vec3d w = solve({nodes[corners[1]] - origin, nodes[corners[2]] - origin, nodes[corners[3]] - origin},
                        point - origin);
  return {1 - w.x - w.y - w.z, w.x, w.y, w.z};
}

std::vector<Triangle> boundaryOf(std::span<const Corners> tetrahedra) {
  std::vector<std::pair<Triangle, Triangle>> faces;  // Sorted, and as it faces.
  for (const Corners& corners : tetrahedra) {
    for (int k = 0; k < 4; ++k) {
      faces.emplace_back(faceAcross(corners, k), faceAcross(corners, k));
      std::ranges::sort(faces.back().first);
    }
  }
  std::ranges::sort(faces);
  std::vector<Triangle> boundary;
  for (size_t i = 0; i < faces.size(); ++i) {
    if (i + 1 < faces.size() && faces[i].first == faces[i + 1].first) {
      ++i;
    } else {
      boundary.push_back(faces[i].second);
    }
  }
  return boundary;
}

TetMesh withBoundaryFirst(const TetMesh& mesh) {
  enum class Place : std::uint8_t { Unused, Inner, Boundary };
  std::vector<Place> places(mesh.nodes.size());
  for (const Corners& corners : mesh.tetrahedra) {
    for (const int node : corners) places[node] = Place::Inner;
  }
  for (const Triangle& face : boundaryOf(mesh.tetrahedra)) {
    for (const int node : face) places[node] = Place::Boundary;
  }

  TetMesh result{{}, mesh.tetrahedra};
  std::vector<int> renumbered(mesh.nodes.size());
  for (const Place place : {Place::Boundary, Place::Inner}) {
    for (size_t node = 0; node < places.size(); ++node) {
      if (places[node] != place) continue;
      renumbered[node] = static_cast<int>(result.nodes.size());
      result.nodes.push_back(mesh.nodes[node]);
    }
  }
  for (Corners& corners : result.tetrahedra) {
    for (int& node : corners) node = renumbered[node];
  }
  return result;
}

int countBoundaryNodes(std::span<const Triangle> boundary) {
  int count = 0;
  for (const auto& [a, b, c] : boundary) count = std::max({count, a + 1, b + 1, c + 1});
  return count;
}

}  // namespace pleat
