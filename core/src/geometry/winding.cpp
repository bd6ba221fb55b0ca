#include "geometry/winding.hpp"

#include <algorithm>
#include <map>

namespace pleat {
namespace {

struct Neighbour {
  int face;
  bool agrees;  // They run along their edge in opposite directions.
};

/// Across edges that have exactly two faces.
std::vector<std::vector<Neighbour>> neighboursOf(const std::vector<Triangle>& triangles) {
  std::map<Edge, std::vector<std::pair<int, bool>>> facesAt;
  for (int face = 0; face < std::ssize(triangles); ++face) {
    for (int k = 0; k < 3; ++k) {
      const int from = triangles[face][k];
      const int to = triangles[face][(k + 1) % 3];
      facesAt[{std::min(from, to), std::max(from, to)}].emplace_back(face, from < to);
    }
  }
  std::vector<std::vector<Neighbour>> neighbours(triangles.size());
  for (const auto& [edge, faces] : facesAt) {
    for (int k = 0; k < 2 && faces.size() == 2; ++k)
      neighbours[faces[k].first].push_back({faces[1 - k].first, faces[0].second != faces[1].second});
  }
  return neighbours;
}

}  // namespace

std::vector<int> facesToTurn(const Mesh& mesh) {
  const std::vector<std::vector<Neighbour>> neighbours = neighboursOf(mesh.triangles);
  std::vector<int> signs(mesh.triangles.size());  // Against the first face of its piece; 0 until reached.
  std::vector<int> turned;
  for (int first = 0; first < std::ssize(signs); ++first) {
    if (signs[first] != 0) continue;
    signs[first] = 1;
    const Vec3d origin = mesh.positions[mesh.triangles[first][0]];
    std::vector<int> piece{first};
    double volume = 0;
    for (size_t next = 0; next < piece.size(); ++next) {
      const int face = piece[next];
      const auto corner = [&](int k) { return mesh.positions[mesh.triangles[face][k]] - origin; };
      volume += signs[face] * dot(cross(corner(0), corner(1)), corner(2));
      for (const auto& [other, agrees] : neighbours[face]) {
        if (signs[other] != 0) continue;
        signs[other] = agrees ? signs[face] : -signs[face];
        piece.push_back(other);
      }
    }
    std::ranges::copy_if(piece, std::back_inserter(turned),
                         [&](int face) { return signs[face] * volume < 0; });
  }
  return turned;
}

}  // namespace pleat
