#include <algorithm>

#include "base/trig.hpp"
#include "geometry/shapes.hpp"
#include "io/exports/drawing.hpp"

namespace pleat {
namespace {

constexpr int kSides = 48;

/// A sphere, cut at its equator and drawn apart along y.
Mesh capsuleMesh(double radius, double length) {
  constexpr int kRingsPerCap = kSides / 4;
  Mesh mesh{{{0, -radius - length / 2, 0}, {0, radius + length / 2, 0}}};
  const auto addRing = [&](int step, double y) {
    const SinCos latitude = sinCosDegrees(90.0 * step / kRingsPerCap);
    for (int side = 0; side < kSides; ++side) {
      const SinCos turn = sinCosDegrees(360.0 * side / kSides);
      mesh.positions.push_back(
          Vec3d{latitude.cos * turn.sin, latitude.sin, latitude.cos * turn.cos} * radius + Vec3d{0, y, 0});
    }
  };
  for (int step = 1 - kRingsPerCap; step <= 0; ++step) addRing(step, -length / 2);
  for (int step = length > 0 ? 0 : 1; step < kRingsPerCap; ++step) addRing(step, length / 2);

  const int rings = static_cast<int>(mesh.positions.size()) / kSides;
  const auto at = [](int ring, int side) { return 2 + ring * kSides + side % kSides; };
  for (int side = 0; side < kSides; ++side) {
    mesh.triangles.push_back({0, at(0, side + 1), at(0, side)});
    mesh.triangles.push_back({1, at(rings - 1, side), at(rings - 1, side + 1)});
    for (int ring = 0; ring + 1 < rings; ++ring) {
      mesh.triangles.push_back({at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)});
      mesh.triangles.push_back({at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)});
    }
  }
  return mesh;
}

Mesh planeMesh(const Obstacle& plane, const Bounds& scene) {
  const Vec3d normal = plane.normal;
  const Vec3d u = anyAcross(normal);
  const Vec3d v = cross(normal, u);
  Vec3d centre = plane.placement.applyInverse(scene.centre());
  centre -= normal * dot(centre, normal);
  const double diagonal = norm(scene.size());
  const double half = diagonal > 0 ? diagonal : 1;  // A lone particle at rest gives the scene no size.
  return {
      {centre - (u + v) * half, centre + (u - v) * half, centre + (u + v) * half, centre - (u - v) * half},
      {{0, 1, 2}, {0, 2, 3}}};
}

}  // namespace

Mesh meshOf(const Obstacle& obstacle, const Bounds& scene) {
  switch (obstacle.shape) {
    case Shape::Plane:
      return planeMesh(obstacle, scene);
    case Shape::Sphere:
      return capsuleMesh(obstacle.radius, 0);
    case Shape::Box:
      return boxMesh(obstacle.size);
    case Shape::Cylinder:
      return cylinderMesh(obstacle.radius, obstacle.length, kSides);
    case Shape::Capsule:
      return capsuleMesh(obstacle.radius, obstacle.length);
    case Shape::Mesh:
      break;
  }
  return obstacle.mesh;
}

}  // namespace pleat
