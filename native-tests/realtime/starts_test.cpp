// Scenes as people write them, with things exactly on one another.
#include <catch2/catch.hpp>

#include "base/trig.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

Scene sceneOf(const std::vector<Json>& bodies, const std::vector<Json>& obstacles) {
  return sceneFrom(Json{{"version", 1}, {"bodies", bodies}, {"obstacles", obstacles}}.dump());
}

TEST_CASE("what starts on an obstacle, or a little inside it, comes to lie on it") {
  const Json square = {{"positions", {-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1}},
                       {"triangles", {0, 1, 2, 0, 2, 3}}};
  const Json obstacle = GENERATE_COPY(
      floorPlane(), Json{{"type", "box"}, {"size", {0.6, 0.5, 0.6}}, {"position", {0, -0.25, 0}}},
      Json{{"type", "sphere"}, {"radius", 2}, {"position", {0, -2, 0}}},
      Json{{"type", "cylinder"},
           {"radius", 2},
           {"length", 1},
           {"position", {0, -2, 0}},
           {"rotation", {90, 0, 0}}},
      Json{{"type", "mesh"}, {"mesh", square}});
  // Under an open mesh is a place of its own.
  const double sunk = GENERATE(0.0, 0.003) * (obstacle["type"] == "mesh" ? 0 : 1);
  const Json body = GENERATE_COPY(
      sheet(0.2, 0.2, 6, 6, -sunk), cable({{-0.1, -sunk, 0}, {0.1, -sunk, 0}}, 6),
      crate({0.2, 0.1, 0.2}, 1, {0, 0.05 - sunk, 0}),
      Json{{"type", "soft"}, {"box", {0.2, 0.1, 0.2}}, {"cell", 0.1}, {"position", {0, 0.05 - sunk, 0}}});
  CAPTURE(obstacle, sunk, body);
  const Scene scene = sceneOf({body}, {obstacle});
  CHECK(scene.warnings.empty());
  Trial trial(scene.model);
  const double start = trial.centreOfMass().y;
  trial.runUntil(0.3, [&] { CHECK(trial.centreOfMass().y < start + 0.0005); });
  CHECK(trial.centreOfMass().y > start - 0.005);
  CHECK(trial.clean());
  CHECK(trial.warnings.empty());
}

TEST_CASE("a wall of boxes that start flush stands, with a cloth on top") {
  std::vector<Json> bodies{sheet(0.5, 0.2, 6, 3, 0.9)};
  for (const double height : {0.75, 0.45, 0.15}) {
    for (const double side : {-0.15, 0.15}) bodies.push_back(crate({0.3, 0.3, 0.3}, 1, {side, height, 0}));
  }
  const Scene scene = sceneOf(bodies, {floorPlane()});
  CHECK(scene.warnings.empty());
  Trial trial(scene.model);
  trial.runUntil(1);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(trial.centreOfMass(0).y == Approx(0.914).margin(0.002));
}

TEST_CASE("a pinned body stays where it is put, and what touches it makes room") {
  const Scene scene = sceneOf(
      {sheet(0.4, 0.4, 5, 5, 0, {pinning({0, 4, 20, 24})}), crate({0.1, 0.1, 0.1}, 0.1, {0, 0.05, 0})}, {});
  CHECK(scene.warnings.empty());
  CHECK(scene.model.positions[0].y == 0);
  CHECK(Trial(scene.model).lowest(1) == Approx(0.004).epsilon(0.05));
}

TEST_CASE("a sleeve that is as wide as its arm is let out, and stays on") {
  constexpr int kRound = 24;
  const bool insideOut = GENERATE(false, true);
  const std::string arm = GENERATE("cylinder", "capsule", "box", "crate");
  CAPTURE(insideOut, arm);
  const bool isSquare = arm == "box" || arm == "crate";
  std::vector<double> positions;
  std::vector<int> triangles;
  for (int i = 0; i < 5 * kRound; ++i) {
    const auto [sine, cosine] = sinCosDegrees((insideOut ? -360.0 : 360.0) * (i % kRound) / kRound);
    const double radius = isSquare ? 0.1 / std::max(std::abs(sine), std::abs(cosine)) : 0.1;
    const int row = i / kRound;
    positions.insert(positions.end(), {radius * cosine, 0.03 * (row - 2), radius * sine});
    const int next = row * kRound + (i + 1) % kRound;
    if (row < 4) triangles.insert(triangles.end(), {i, i + kRound, next, next, i + kRound, next + kRound});
  }
  std::vector<Json> bodies{
      {{"type", "cloth"}, {"mesh", {{"positions", positions}, {"triangles", triangles}}}}};
  std::vector<Json> obstacles;
  if (arm == "crate") {
    bodies.push_back(crate({0.2, 0.5, 0.2}, 1, {0, 0, 0}));
  } else {
    obstacles.push_back(isSquare ? Json{{"type", arm}, {"size", {0.2, 0.5, 0.2}}}
                                 : Json{{"type", arm}, {"radius", 0.1}, {"length", 0.5}});
  }
  Scene scene = sceneOf(bodies, obstacles);
  CHECK(scene.warnings.empty());
  Trial trial(std::move(scene.model));
  trial.runUntil(0.5);
  CHECK(trial.clean());
  CHECK(trial.warnings.empty());
  CHECK(norm(trial.centreOfMass(0) - (arm == "crate" ? trial.centreOfMass(1) : Vec3d{})) < 0.01);
}

TEST_CASE("where either side would do, a warning names both, and many like warnings are summed up") {
  const Scene two = sceneOf(
      {sheet(0.3, 0.3, 3, 3, 1, {{"name", "red"}}), sheet(0.3, 0.3, 3, 3, 1, {{"name", "blue"}})}, {});
  REQUIRE(two.warnings.size() == 1);
  CHECK_THAT(two.warnings[0], Catch::StartsWith("red: starts touching blue"));

  const Scene heap = sceneOf(std::vector(30, crate({0.1, 0.1, 0.1}, 1, {0, 0, 0})), {});
  REQUIRE(heap.warnings.size() == 11);
  CHECK_THAT(heap.warnings.back(), Catch::StartsWith("425 more pairs"));
}

}  // namespace
}  // namespace pleat::test
