#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>

#include "app/small_scene.hpp"
#include "geometry/topology.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace pleat {
namespace {

using Catch::Contains;

Scene small(const std::vector<std::string>& overrides = {}) {
  return test::sceneFrom(test::kSmallScene, overrides);
}

TEST_CASE("a scene that says little gets the documented defaults") {
  const auto [model, warnings, uvMaps, document] = small();
  CHECK(warnings.empty());
  CHECK(frameCount(model) == 240);
  CHECK(model.gravity == Vec3d{0, -9.81, 0});
  CHECK(model.friction == 0.4);
  CHECK(model.radii == std::vector(9, 0.002));
  CHECK(model.bodies[0].name == "body-0");
  CHECK(model.bodies[0].material.stretch == 2000);
}

TEST_CASE("every setting reaches the model") {
  const Model model =
      small({"name=Two words", "description=12 sheets", "duration=0.26", "fps=10", "gravity.0=1",
             "solver.substeps=7", "solver.response=realtime",
             R"(contact={"thickness": 0.01, "friction": 1.5, "restitution": 0.25})",
             R"(bodies.0.material={"density": 1, "stretch": 2, "bend": 3, "damping": 4, "drag": 5})",
             "bodies.0.selfCollision=false", "bodies.0.velocity.2=6"})
          .model;
  CHECK(model.name == "Two words");
  CHECK(model.description == "12 sheets");
  CHECK(frameCount(model) == 3);
  CHECK(model.gravity == Vec3d{1, -9.81, 0});
  CHECK(model.substeps == 7);
  CHECK(std::vector{model.radii[0], model.friction, model.restitution} == std::vector{0.005, 1.5, 0.25});
  const Material& m = model.bodies[0].material;
  CHECK(std::vector{m.density, m.stretch, m.bend, m.damping, m.drag} == std::vector{1.0, 2.0, 3.0, 4.0, 5.0});
  CHECK_FALSE(model.bodies[0].selfCollision);
  CHECK(model.velocities == std::vector(9, Vec3d{0, 0, 6}));
}

TEST_CASE("a grid numbers along x first, alternates its diagonals, and faces up") {
  const Model model = small().model;
  const std::vector<Vec3d>& x = model.positions;
  CHECK(x[0] == Vec3d{-1, 0, -2});
  CHECK(x[1] == Vec3d{0, 0, -2});
  CHECK(x[8] == Vec3d{1, 0, 2});
  const std::vector<Edge> edges = distinctEdges(model.bodies[0].triangles);
  CHECK(edges.size() == 16);
  CHECK_THAT(edges, Contains(std::vector<Edge>{{0, 4}, {2, 4}, {4, 6}, {4, 8}}));
  for (const auto& [a, b, c] : model.bodies[0].triangles) CHECK(cross(x[b] - x[a], x[c] - x[a]).y > 0);
}

TEST_CASE("a body is scaled, then turned, then placed, and weighs its scaled area") {
  const Model model =
      small({"bodies.0.scale=[2,1,1]", "bodies.0.rotation=[0,0,90]", "bodies.0.position=[5,0,0]"}).model;
  CHECK(model.positions[8] == Vec3d{5, 2, 2});
  CHECK(std::accumulate(model.masses.begin(), model.masses.end(), 0.0) == Approx(16 * 0.2));
  CHECK(model.masses[4] == Approx(16 * 0.2 / 3));  // Every triangle meets in the middle.
}

TEST_CASE("vertices are welded within a body, never between bodies, and keep their numbers") {
  const std::string body = R"({"type": "cloth", "velocity": [1,0,0], "mesh": {
      "positions": [0,0,0, 1,0,0, 0,0,1, 9,9,9, 1,0,0, 1,0,1, 0,0,1], "triangles": [0,1,2, 4,5,6]}})";
  const auto [model, warnings, uvMaps, document] = small({"bodies.0=" + body, "bodies.1=" + body});
  CHECK(model.bodies[1].particleOfVertex == std::vector{5, 6, 7, 8, 6, 9, 7});
  CHECK(model.bodies[1].triangles == std::vector<Triangle>{{5, 6, 7}, {6, 9, 7}});
  CHECK(model.bodies[1].faces == std::vector<Triangle>{{0, 1, 2}, {4, 5, 6}});
  CHECK(model.masses[8] == 0);
  CHECK(model.velocities[8] == Vec3d{});
  REQUIRE(warnings.size() == 5);
  CHECK_THAT(warnings[2], Contains("body-1: welded"));
  CHECK_THAT(warnings[3], Contains("body-1: 1 vertex is in no face"));
  CHECK_THAT(warnings[4], Contains("body-0: starts touching body-1"));
}

TEST_CASE("pins take vertices or a box, and the first to name a vertex holds it") {
  const auto [model, warnings, uvMaps, document] = small({"bodies.0.position=[0,0.3,0]", R"(bodies.0.pins=[
      {"vertices": [1, 0, 1], "until": 3, "name": "peg"},
      {"box": [[-1, 0.3, -2], [1, 0.3, -2]], "keyframes": [{"time": 1, "rotation": [0, 5, 0]}]},
      {"vertices": [2]},
      {"vertices": [8], "pivot": [7, 7, 7]}])"});
  REQUIRE(model.pins.size() == 3);
  CHECK(model.pins[0].name == "peg");
  CHECK(model.pins[0].particles == std::vector{0, 1});
  CHECK(model.pins[0].until == 3);
  CHECK(model.pins[0].keyframes.pivot == Vec3d{-0.5, 0.3, -2});
  CHECK(model.pins[1].name == "bodies.0.pins.1");
  CHECK(model.pins[1].particles == std::vector{2});
  CHECK(model.pins[1].keyframes.at(1) == Pose{{}, {0, 5, 0}});
  CHECK(model.pins[2].keyframes.pivot == Vec3d{7, 7, 7});
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], Contains("bodies.0.pins.2: has no effect"));
}

TEST_CASE("all six obstacles load") {
  const std::vector<Obstacle> o = small({R"(obstacles=[
      {"type": "plane", "normal": [0, 3, 4], "friction": 0},
      {"type": "sphere", "radius": 2, "position": [1, 2, 3], "name": "ball"},
      {"type": "box", "size": [1, 2, 3], "rotation": [0, 0, 90]},
      {"type": "cylinder", "radius": 1, "length": 5, "pivot": [0, 1, 0]},
      {"type": "capsule", "radius": 1, "length": 0},
      {"type": "mesh", "scale": [-2, 1, 1], "position": [0, 9, 0],
       "mesh": {"positions": [0,0,0, 1,0,0, 0,1,0], "triangles": [0,1,2]}}])"})
                                      .model.obstacles;
  for (int i = 0; i < 6; ++i) CHECK(o[i].shape == static_cast<Shape>(i));
  CHECK(o[0].normal == Vec3d{0, 0.6, 0.8});
  CHECK(o[0].friction == 0.0);
  CHECK(o[1].friction == std::nullopt);
  CHECK(o[1].name == "ball");
  CHECK(o[1].keyframes.pivot == Vec3d{1, 2, 3});
  CHECK(o[2].name == "obstacles.2");
  CHECK(o[2].placement.apply(o[2].size) == Vec3d{-2, 1, 3});
  CHECK(o[3].length == 5);
  CHECK(o[3].keyframes.pivot == Vec3d{0, 1, 0});
  CHECK(o[5].mesh.positions[1] == Vec3d{-2, 0, 0});
  CHECK(o[5].mesh.triangles[0] == Triangle{0, 2, 1});  // Mirrored, yet facing the same way.
}

TEST_CASE("a start that is not clean is a warning that names both sides") {
  const auto only = [](const std::string& change) {
    const std::vector<std::string> warnings = small({change}).warnings;
    return warnings.size() == 1 ? warnings[0] : std::to_string(warnings.size()) + " warnings";
  };
  CHECK_THAT(only(R"(obstacles=[{"type": "sphere", "radius": 9, "name": "ball"}])"),
             Contains("body-0: starts inside or through ball"));
  CHECK_THAT(
      only(R"(bodies.1={"type": "cloth", "name": "fin", "rotation": [80, 0, 0], "position": [0.1, 0, 0.3],
                               "grid": {"size": [1, 1], "vertices": [2, 2]}})"),
      Contains("body-0: starts through fin"));
  CHECK(only(R"(obstacles=[{"type": "plane"}])") == "0 warnings");
}

TEST_CASE("a byte-order mark, comments and whole numbers with a point are accepted") {
  const Model model = test::modelFrom(
      "\xEF\xBB\xBF// A sheet\r\n{\"version\": 1.0, /* one */ \"bodies\": [{\"type\": \"cloth\",\r\n"
      "\t\"grid\": {\"size\": [2, 4], \"vertices\": [3.0, 3e0]}}]}\r\n");
  CHECK(model.positions == small().model.positions);
}

TEST_CASE("the shipped scenes are valid") {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::sourcePath("scenes"))) {
    if (file.path().extension() != ".json") continue;
    CAPTURE(file.path().string());
    CHECK_NOTHROW(test::modelFromFile(file.path()));
    ++count;
  }
  CHECK(count >= 5);
}

}  // namespace
}  // namespace pleat
