#include "model/crossings.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "geometry/shapes.hpp"
#include "model/solids.hpp"
#include "support/scenes.hpp"

namespace pleat {
namespace {

constexpr auto kSheet =
    R"({"version": 1, "bodies": [{"type": "cloth", "grid": {"size": [4, 4], "vertices": [2, 2]}}]})";

int crossingsOf(const Model& model) {
  return CrossingTest(model)
      .count({0, model.positions, {}, std::vector<Pose>(model.obstacles.size())})
      .total();
}

Obstacle meshObstacle(const Mesh& mesh) { return {.shape = Shape::Mesh, .mesh = mesh}; }

/// Each reaches 0.5 m above its origin.
std::vector<Obstacle> everyShape() {
  return {{.shape = Shape::Plane, .placement = {.translation = {0, 0.5, 0}}},
          {.shape = Shape::Sphere, .radius = 0.5},
          {.shape = Shape::Box, .size = {0.4, 1, 0.6}},
          {.shape = Shape::Cylinder, .radius = 0.2, .length = 1},
          {.shape = Shape::Capsule, .radius = 0.2, .length = 0.6},
          meshObstacle(boxMesh({0.4, 1, 0.6}))};
}

TEST_CASE(
    "every obstacle is seen poking a micrometre through the middle of a triangle, at its reached pose") {
  Model model = test::modelFrom(kSheet);
  model.obstacles = {GENERATE(from_range(everyShape()))};
  CAPTURE(model.obstacles[0].shape);
  CrossingTest test(model);
  const auto at = [&](double y) {
    return test.count({0, model.positions, {}, {{{1, y, -1}, {0, 30, 0}}}}).total();
  };
  CHECK(at(-0.5 - 1e-6) == 0);
  CHECK(at(-0.5 + 1e-6) > 0);
  CHECK(at(-0.5) == 0);
}

TEST_CASE("cloth wholly inside a solid counts") {
  Model model = test::modelFrom(kSheet, {"bodies.0.scale=0.01"});
  model.obstacles = {GENERATE(from_range(everyShape()))};
  CAPTURE(model.obstacles[0].shape);
  CHECK(crossingsOf(model) > 0);
}

TEST_CASE("a mesh that is open, or faces inwards, may hold cloth") {
  Model model = test::modelFrom(kSheet, {"bodies.0.scale=0.01"});
  Mesh box = boxMesh({1, 1, 1});
  SECTION("open") { box.triangles.pop_back(); }
  SECTION("facing inwards") {
    for (Triangle& triangle : box.triangles) std::swap(triangle[0], triangle[1]);
  }
  model.obstacles = {meshObstacle(box)};
  CHECK(crossingsOf(model) == 0);
}

TEST_CASE("a sheet in the plane of a cylinder's axis, but beside it, is clear") {
  Model model = test::modelFrom(kSheet, {"bodies.0.rotation=[90,45,0]", "bodies.0.position=[3,0,-3]"});
  model.obstacles = {{.shape = Shape::Cylinder, .radius = 0.2, .length = 1}};
  const auto& [a, b, c] = model.bodies[0].triangles[0];
  CHECK_FALSE(
      exact::reachesInto(model.obstacles[0], model.positions[a], model.positions[b], model.positions[c]));
}

TEST_CASE("triangles reach into solids where dense samples of them do") {
  const Obstacle solid = everyShape()[GENERATE(1, 2, 3, 4)];
  std::mt19937 random(7);
  constexpr int kSteps = 60;
  constexpr double kSpacing = 2 * 3.5 / kSteps;  // No side is longer than 3.5.
  int inside = 0;
  int outside = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::array<Vec3d, 3> t;
    for (int i = 0; i < 9; ++i) t[i / 3][i % 3] = static_cast<double>(random() % 2001) / 1000 - 1;
    double nearest = 1e9;
    for (int u = 0; u <= kSteps; ++u) {
      for (int v = 0; u + v <= kSteps; ++v) {
        const Vec3d sample = (t[0] * u + t[1] * v + t[2] * (kSteps - u - v)) / kSteps;
        nearest = std::min(nearest, exact::leastDistance(solid, sample));
      }
    }
    if (nearest > -1e-6 && nearest < kSpacing / 2) continue;  // Too near for samples to tell.
    REQUIRE(exact::reachesInto(solid, t[0], t[1], t[2]) == (nearest < 0));
    ++(nearest < 0 ? inside : outside);
  }
  CHECK(std::min(inside, outside) > 30);
}

TEST_CASE("selfCollision leaves out a body against itself, and nothing else") {
  Model model = test::modelFrom(R"({"version": 1, "bodies": [{"type": "cloth", "mesh": {
      "positions": [0,0,0, 4,0,0, 0,0,4,  1,-1,1, 1,1,1, 1.5,1,1], "triangles": [0,1,2, 3,4,5]}},
      {"type": "cloth", "mesh": {"positions": [1,-1,2, 1,1,2, 1.5,1,2], "triangles": [0,1,2]}}]})");
  CHECK(crossingsOf(model) == 4);
  model.bodies[0].selfCollision = false;
  CHECK(crossingsOf(model) == 2);
}

}  // namespace
}  // namespace pleat
