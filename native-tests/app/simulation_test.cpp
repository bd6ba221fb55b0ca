// Whole runs through the public header, on meshes as exporters write them.
#include <catch2/catch.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/small_scene.hpp"
#include "geometry/shapes.hpp"
#include "pleat/pleat.hpp"
#include "support/scenes.hpp"

namespace pleat {
namespace {

using nlohmann::json;

Simulation load(const std::string& scene, const std::vector<std::string>& overrides = {}) {
  Result<Simulation> simulation = Simulation::load(scene, {.overrides = overrides});
  if (!simulation) FAIL(simulation.error().message);
  return std::move(*simulation);
}

Simulation loadCloth(const Mesh& mesh, const std::vector<std::string>& overrides) {
  json flat;
  for (const auto& [x, y, z] : mesh.positions) {
    for (const double coordinate : {x, y, z}) flat["positions"].push_back(coordinate);
  }
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) flat["triangles"].push_back(corner);
  }
  const json body{{"type", "cloth"}, {"mesh", flat}, {"material", {{"density", 0.15}}}};
  return load(
      json{{"version", 1}, {"contact", {{"thickness", 0.001}}}, {"bodies", json::array({body})}}.dump(),
      overrides);
}

Vec3d vertex(const Simulation& simulation, size_t number) {
  const std::span<const double> xyz = simulation.positions().subspan(3 * number);
  return {xyz[0], xyz[1], xyz[2]};
}

void stepCleanly(Simulation& simulation) {
  REQUIRE(simulation.step().divergence.empty());
  REQUIRE(simulation.countCrossings() == 0);
}

/// A cube of 0.5 m with four vertices of its own for each side.
Mesh cubeWithSeams() {
  const Mesh box = boxMesh({0.5, 0.5, 0.5});
  Mesh cube;
  for (size_t side = 0; side < 6; ++side) {
    const int first = static_cast<int>(cube.positions.size());
    for (const int corner : box.triangles[2 * side]) cube.positions.push_back(box.positions[corner]);
    cube.positions.push_back(box.positions[box.triangles[2 * side + 1][2]]);
    cube.triangles.insert(cube.triangles.end(),
                          {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  }
  return cube;
}

TEST_CASE("a dropped cube does not come apart at its seams") {
  const Mesh cube = cubeWithSeams();
  Simulation simulation = loadCloth(cube, {"bodies.0.position=[0,1.25,0]", "obstacles.0.type=plane"});
  double lowest = 1;
  for (int frame = 0; frame < 120; ++frame) {
    stepCleanly(simulation);
    for (size_t a = 0; a < 24; ++a) {
      lowest = std::min(lowest, vertex(simulation, a).y);
      for (size_t b = 0; b < a; ++b) {
        if (cube.positions[a] == cube.positions[b]) REQUIRE(vertex(simulation, a) == vertex(simulation, b));
      }
    }
  }
  CHECK(lowest < 0.01);  // It did land.
}

TEST_CASE("a pin on a welded vertex holds the corner that the input's number names") {
  const Mesh cube = cubeWithSeams();
  Simulation simulation = loadCloth(cube, {"bodies.0.pins.0.vertices=[23]"});
  REQUIRE(simulation.positions().size() == 72);
  for (size_t v = 0; v < 24; ++v) CHECK(vertex(simulation, v) == cube.positions[v]);
  double furthest = 0;
  for (int frame = 0; frame < 120; ++frame) {
    stepCleanly(simulation);
    REQUIRE(norm(vertex(simulation, 23) - cube.positions[23]) < 1e-6);
    furthest = std::max(furthest, norm(vertex(simulation, 1) - cube.positions[1]));
  }
  CHECK(furthest > 0.1);  // The rest swung.
}

TEST_CASE("a double-sided sheet with a collapsed face hangs like the plain one") {
  const Model grid =
      test::modelFrom(test::kSmallScene, {R"(bodies.0.grid={"size": [1,1], "vertices": [11,11]})"});
  const Mesh plain{grid.positions, grid.bodies[0].triangles};
  Mesh doubled = plain;
  for (const auto& [a, b, c] : plain.triangles) doubled.triangles.push_back({c, b, a});
  doubled.triangles.push_back({5, 5, 6});

  Simulation expected = loadCloth(plain, {"bodies.0.pins.0.vertices=[0,10]"});
  Simulation actual = loadCloth(doubled, {"bodies.0.pins.0.vertices=[0,10]"});
  CHECK(actual.warnings() ==
        std::vector<std::string>{"body-0: dropped 200 triangles repeating another's corners",
                                 "body-0: dropped 1 triangle collapsed to no area"});
  double lowest = 0;
  for (int frame = 0; frame < 120; ++frame) {
    stepCleanly(expected);
    stepCleanly(actual);
    lowest = std::min(lowest, vertex(actual, 120).y);
  }
  CHECK(lowest < -0.8);
  for (size_t v = 0; v < 121; ++v) CHECK(vertex(actual, v) == vertex(expected, v));
}

TEST_CASE("a vertex in no face stays where it is, and cannot be grabbed") {
  Simulation simulation = loadCloth({{{0, 0, 0}, {3, 3, 3}, {1, 0, 0}, {0, 0, 1}}, {{0, 2, 3}}}, {});
  CHECK(simulation.apply(GrabVertex{1}).has_value());
  for (int frame = 1; frame <= 30; ++frame) REQUIRE(simulation.step().frame == frame);
  CHECK(norm(vertex(simulation, 1) - Vec3d{3, 3, 3}) < 1e-6);
  CHECK(vertex(simulation, 2).y < -1);
}

TEST_CASE("a grab holds its vertex up until it is released") {
  Simulation simulation = load(test::kSmallScene, {"bodies.0.scale=0.1"});
  CHECK(simulation.apply(GrabVertex{9}).has_value());
  CHECK(simulation.apply(GrabVertex{-1}).has_value());
  CHECK(simulation.apply(GrabVertex{0, {0, std::nan(""), 0}}).has_value());

  REQUIRE_FALSE(simulation.apply(GrabVertex{4, {0, 0.2, 0}}).has_value());
  for (int frame = 0; frame < 60; ++frame) stepCleanly(simulation);
  CHECK(vertex(simulation, 4).y > 0.1);
  REQUIRE_FALSE(simulation.apply(ReleaseGrab{}).has_value());
  for (int frame = 0; frame < 60; ++frame) stepCleanly(simulation);
  CHECK(vertex(simulation, 4).y < -3);
}

}  // namespace
}  // namespace pleat
