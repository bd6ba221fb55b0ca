#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "geometry/crossings.hpp"
#include "geometry/exact/edge_triangle.hpp"
#include "geometry/exact/orientation.hpp"
#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"

namespace pleat::exact {
namespace {

/// Whole coordinates from 0 to `size` - 1.
Vec3d latticePoint(std::mt19937& random, unsigned size) {
  Vec3d point;
  for (int axis = 0; axis < 3; ++axis) point[axis] = static_cast<double>(random() % size);
  return point;
}

TEST_CASE("orientation sees one unit of rounding off a plane") {
  std::mt19937 random(1);
  // Points with x + y = z exactly, but with so many bits that their products round.
  const auto onPlane = [&] {
    const Vec3d p = latticePoint(random, 1U << 31) / 1024;
    return Vec3d{p.x, p.y, p.x + p.y};
  };
  int beyondDoubles = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Vec3d a = onPlane();
    const Vec3d b = onPlane();
    const Vec3d c = onPlane();
    const Vec3d p = onPlane();
    const Vec3d above{p.x, p.y, std::nextafter(p.z, 1e300)};
    const Vec3d below{p.x, p.y, std::nextafter(p.z, -1e300)};
    const int up = cross(b - a, c - a).z > 0 ? 1 : -1;
    REQUIRE(orientation(a, b, c, p) == 0);
    REQUIRE(orientation(a, b, c, above) == up);
    REQUIRE(orientation(a, b, c, below) == -up);
    beyondDoubles += clearOrientation(a, b, c, above) == 0;
  }
  CHECK(beyondDoubles > 100);
}

TEST_CASE("orientation is right where points repeat or share coordinates") {
  std::mt19937 random(2);
  int coplanar = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Vec3d a = latticePoint(random, 3);
    const Vec3d b = latticePoint(random, 3);
    const Vec3d c = latticePoint(random, 3);
    const Vec3d p = latticePoint(random, 3);
    const double volume = dot(cross(b - a, c - a), p - a);  // Of small whole numbers, so it is exact.
    coplanar += volume == 0;
    REQUIRE(orientation(a, b, c, p) == (volume > 0) - (volume < 0));
  }
  CHECK(coplanar > 1000);
  // Three share a coordinate, and the fourth is off by too little for doubles to settle it.
  const Vec3d a{0, 0, std::nextafter(1.0, 2.0)};
  const Vec3d b{1, 1, 1};
  const Vec3d c{3, 3 + 0x1p-50, 1};
  const Vec3d p{7, 7, 1};
  REQUIRE(clearOrientation(a, b, c, p) == 0);
  CHECK(orientation(a, b, c, p) == 1);
  CHECK(orientation(b, a, c, p) == -1);
}

TEST_CASE("an edge crosses, touches or misses a triangle") {
  const auto edge = [](const Vec3d& p, const Vec3d& q) {
    return meet(p, q, {0, 0, 0}, {4, 0, 0}, {0, 4, 0});
  };
  CHECK(edge({1, 1, -1}, {1, 1, 1}) == Meeting::Crossing);
  CHECK(edge({1, 1, -1e-30}, {1, 1, 1}) == Meeting::Crossing);
  CHECK(edge({2, 2, -1}, {2, 2, 1}) == Meeting::Crossing);  // Through a side.
  CHECK(edge({4, 0, -1}, {4, 0, 1}) == Meeting::Crossing);  // Through a corner.
  CHECK(edge({1, 1, 0}, {1, 1, 1}) == Meeting::Touching);
  CHECK(edge({-1, 1, 0}, {5, 1, 0}) == Meeting::Touching);
  CHECK(edge({1, 1, 0}, {1, 2, 0}) == Meeting::Touching);
  CHECK(edge({4, 0, 0}, {5, 0, 0}) == Meeting::Touching);
  CHECK(edge({1, 1, 1e-30}, {1, 1, 1}) == Meeting::Apart);
  CHECK(edge({2, 2 + 5e-16, -1}, {2, 2 + 5e-16, 1}) == Meeting::Apart);
  CHECK(edge({3, 3, 0}, {3, 3, 1}) == Meeting::Apart);
  CHECK(edge({5, 0, 0}, {6, 0, 0}) == Meeting::Apart);
  CHECK(edge({5, 1, 0}, {4, -1, 0}) == Meeting::Apart);
}

Tally everyPair(const Mesh& mesh) {
  const std::vector<Vec3d>& x = mesh.positions;
  Tally tally;
  for (const auto& [p, q] : distinctEdges(mesh.triangles)) {
    for (const auto& [a, b, c] : mesh.triangles) {
      if (p == a || p == b || p == c || q == a || q == b || q == c) continue;
      const Meeting meeting = meet(x[p], x[q], x[a], x[b], x[c]);
      tally.crossing += meeting == Meeting::Crossing;
      tally.touching += meeting == Meeting::Touching;
    }
  }
  return tally;
}

TEST_CASE("the tree finds what trying every pair finds, after any motion") {
  std::mt19937 random(GENERATE(1, 2, 3));
  Mesh mesh = cylinderMesh(1, 1, 20);
  Surface surface(mesh.positions, mesh.triangles);
  CHECK(countCrossings(mesh) == 0);

  for (Vec3d& position : mesh.positions) position = latticePoint(random, 6);  // Coarse, so that many touch.
  surface.moveTo(mesh.positions);
  const Tally expected = everyPair(mesh);
  REQUIRE(expected.crossing > 0);
  REQUIRE(expected.touching > 0);
  CHECK(surface.meetings(surface).crossing == expected.crossing);
  CHECK(surface.meetings(surface).touching == expected.touching);
}

TEST_CASE("a loose edge crosses triangles") {
  const Mesh box = boxMesh({1, 1, 1});
  const std::vector<Vec3d> ends{{-1, 0.1, 0.2}, {1, 0.1, 0.2}};
  const std::vector<Edge> edges{{0, 1}};
  const Surface thread(ends, {}, edges);
  CHECK(thread.meetings(Surface(box.positions, box.triangles)).crossing == 2);
}

}  // namespace
}  // namespace pleat::exact
