#include "geometry/shapes.hpp"

#include "base/trig.hpp"

namespace pleat {
namespace {

void addQuad(Mesh& mesh, int a, int b, int c, int d) {
  mesh.triangles.push_back({a, b, c});
  mesh.triangles.push_back({a, c, d});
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

}  // namespace pleat
