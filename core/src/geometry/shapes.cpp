#include "geometry/shapes.hpp"

#include <map>
#include <utility>

#include "base/trig.hpp"

namespace pleat {
namespace {

void addQuad(Mesh& mesh, int a, int b, int c, int d) {
  mesh.triangles.push_back({a, b, c});
  mesh.triangles.push_back({a, c, d});
}

/// A vertex at each pole, and two rings of five.
Mesh icosahedron() {
  Mesh mesh;
  const double height = 1 / std::sqrt(5.0);
  for (int i = 0; i < 10; ++i) {
    const auto [s, c] = sinCosDegrees(36.0 * i);
    const bool upper = i % 2 == 0;
    mesh.positions.push_back({2 * height * s, upper ? height : -height, 2 * height * c});
    const int next = (i + 1) % 10;
    const int after = (i + 2) % 10;
    if (upper) {
      mesh.triangles.insert(mesh.triangles.end(), {{i, next, after}, {i, after, 10}});
    } else {
      mesh.triangles.insert(mesh.triangles.end(), {{i, after, next}, {i, 11, after}});
    }
  }
  mesh.positions.insert(mesh.positions.end(), {{0, 1, 0}, {0, -1, 0}});
  return mesh;
}

}  // namespace

Mesh boxMesh(Vec3d size) {
  Mesh mesh;
  const Vec3d half = size / 2;
  for (const double z : {-half.z, half.z}) {
    for (const double y : {-half.y, half.y}) {
      for (const double x : {-half.x, half.x}) mesh.positions.push_back({x, y, z});
    }
  }
  addQuad(mesh, 0, 4, 6, 2);
  addQuad(mesh, 1, 3, 7, 5);
  addQuad(mesh, 0, 1, 5, 4);
  addQuad(mesh, 2, 6, 7, 3);
  addQuad(mesh, 0, 2, 3, 1);
  addQuad(mesh, 4, 5, 7, 6);
  return mesh;
}

Mesh cylinderMesh(double radius, double length, int sides) {
  Mesh mesh;
  const double toCorner = radius / sinCosDegrees(180.0 / sides).cos;
  const int bottom = 2 * sides;
  const int top = bottom + 1;
  for (int side = 0; side < sides; ++side) {
    // Corners sit half a side off the axes, so that a cylinder laid down has a flat side on top.
    const auto [s, c] = sinCosDegrees(360.0 * (side + 0.5) / sides);
    mesh.positions.push_back({toCorner * s, -length / 2, toCorner * c});
    mesh.positions.push_back({toCorner * s, length / 2, toCorner * c});
    const int here = 2 * side;
    const int next = 2 * ((side + 1) % sides);
    addQuad(mesh, here, next, next + 1, here + 1);
    mesh.triangles.push_back({bottom, next, here});
    mesh.triangles.push_back({top, here + 1, next + 1});
  }
  mesh.positions.push_back({0, -length / 2, 0});
  mesh.positions.push_back({0, length / 2, 0});
  return mesh;
}

Mesh sphereMesh(int splits) {
  Mesh mesh = icosahedron();
  std::map<Edge, int> middles;
  const auto middle = [&](int a, int b) {
    const auto [place, isNew] =
        middles.emplace(Edge{std::min(a, b), std::max(a, b)}, static_cast<int>(mesh.positions.size()));
    const Vec3d sum = mesh.positions[a] + mesh.positions[b];
    if (isNew) mesh.positions.push_back(sum / norm(sum));
    return place->second;
  };
  for (int split = 0; split < splits; ++split) {
    for (const auto& [a, b, c] : std::exchange(mesh.triangles, {})) {
      const int ab = middle(a, b);
      const int bc = middle(b, c);
      const int ca = middle(c, a);
      mesh.triangles.insert(mesh.triangles.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
    }
  }
  return mesh;
}

Bounds boundsOfFaces(const Mesh& mesh) {
  Bounds box;
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) box.add(mesh.positions[corner]);
  }
  return box;
}

}  // namespace pleat
