#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>

#include "geometry/polygon.hpp"
#include "geometry/topology.hpp"
#include "geometry/transform.hpp"
#include "geometry/weld.hpp"

namespace pleat {
namespace {

Mesh triangulated(const std::vector<Vec3d>& outline) {
  Mesh mesh{outline, {}};
  std::vector<int> corners(outline.size());
  std::iota(corners.begin(), corners.end(), 0);
  addPolygon(mesh, corners);
  return mesh;
}

TEST_CASE("a convex polygon is a fan from its first corner") {
  const Mesh mesh = triangulated({{0, 0, 0}, {2, 0, 0}, {3, 1, 0}, {1, 3, 0}, {-1, 1, 0}});
  CHECK(mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}});
}

TEST_CASE("other polygons are covered exactly once, from any first corner") {
  struct Outline {
    const char* name;
    double area;
    std::vector<Vec3d> corners;
  };
  auto [name, area, corners] = GENERATE(values<Outline>({
      {"dart", 4, {{0, 0}, {2, 1}, {4, 0}, {2, 3}}},
      {"U", 7, {{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}},
      {"L", 3, {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}},
      {"corners along sides", 4, {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}}},
      {"keyhole", 8, {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}},
  }));
  const Transform tilt = Transform::fromDegrees(GENERATE(Vec3d{}, Vec3d{20, 130, -50}));
  for (Vec3d& corner : corners) corner = tilt.apply(corner);
  for (size_t first = 0; first < corners.size(); ++first) {
    std::rotate(corners.begin(), corners.begin() + 1, corners.end());
    CAPTURE(name, first);
    double covered = 0;
    for (const auto& [a, b, c] : triangulated(corners).triangles) {
      const double facing = dot(tilt.axes[2], cross(corners[b] - corners[a], corners[c] - corners[a])) / 2;
      CHECK(facing > 0.01);
      covered += facing;
    }
    CHECK(covered == Approx(area));
  }
}

TEST_CASE("an outline with no inside still ends, with n - 2 triangles") {
  CHECK(triangulated({{0, 0}, {1, 1}, {1, 0}, {0, 1}}).triangles.size() == 2);
  CHECK(triangulated({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}}).triangles.size() == 3);
}

TEST_CASE("welding joins what differs by rounding, and nothing that differs by design") {
  const Welded welded = weld(
      {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-0.0, 0, 1e-16}, {1, 0, 1e-5}, {0, 1, 0}}, {{0, 1, 2}, {3, 4, 5}}});
  CHECK(welded.mergedVertex == std::vector{0, 1, 2, 0, 3, 2});
  CHECK(welded.mesh.triangles == std::vector<Triangle>{{0, 1, 2}, {0, 3, 2}});
}

TEST_CASE("a seam whose sides are one float apart is closed, at any size and place") {
  const float size = GENERATE(0.001F, 1.0F, 1700.0F);
  const float from = size * GENERATE(0.0F, -0.5F, 0.123F, 100.0F);
  const float seam = from + size / 2;
  const float beside = std::nextafter(seam, GENERATE(-1e9F, 1e9F));
  CAPTURE(size, from, beside);
  const Welded welded = weld(
      {{{from, 0, 0}, {seam, 0, 0}, {seam, size, 0}, {beside, 0, 0}, {from + size, 0, 0}, {beside, size, 0}},
       {{0, 1, 2}, {3, 4, 5}}});
  CHECK(welded.mergedVertex == std::vector{0, 1, 2, 1, 3, 2});
}

TEST_CASE("fine detail in a large mesh is not taken for rounding") {
  const Welded welded = weld(
      {{{0, 0, 0}, {1e-7, 0, 0}, {0, 1e-7, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {3, 4, 5}}});
  CHECK(welded.mesh.positions.size() == 6);
}

TEST_CASE("welding drops repeated, reversed and collapsed faces") {
  const Welded welded = weld({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {2, 0, 0}, {1, 0, 0}},
                              {{0, 0, 2}, {0, 1, 2}, {1, 2, 0}, {2, 4, 0}, {0, 1, 3}, {1, 4, 2}, {4, 3, 2}}});
  CHECK(welded.keptFaces == std::vector{1, 6});
  CHECK(welded.repeatedFaces == 2);
  CHECK(welded.collapsedFaces == 3);
}

TEST_CASE("connected pieces are found whatever the order of their edges") {
  const std::vector<Edge> edges{{15, 14}, {11, 20}, {12, 13}, {13, 14}, {20, 21}};
  CHECK(oneVertexPerPiece(edges) == std::vector{11, 12});
}

}  // namespace
}  // namespace pleat
