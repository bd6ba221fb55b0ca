#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "support/hazards.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

TEST_CASE("bodies that start far apart still meet, at any speed") {
  const double speed = GENERATE(5, 300);
  const Json body = GENERATE_COPY(ball(0.05, 0.1, {0, 0.3 * speed, 0}), sheet(0.1, 0.1, 4, 4, 0.3 * speed));
  CAPTURE(speed, body);
  Trial trial(modelOf({crate({1, 0.2, 1}, 10, {0, 0, 0}), with(body, {{"velocity", {0, -speed, 0}}})}, {},
                      {"gravity=[0,0,0]"}));
  trial.runUntil(0.4);
  CHECK(trial.centreOfMass(0).y < 0);
  CHECK(trial.centreOfMass(1).y > trial.centreOfMass(0).y);
  CHECK(trial.clean());
}

TEST_CASE("a body that is flung further than was foreseen does not pass what is on another island") {
  const Json bat = {{"type", "sphere"},
                    {"radius", 0.1},
                    {"position", {-0.3, 0, 0}},
                    {"keyframes", {{{"time", 0.1}}, {{"time", 0.101}, {"translation", {0.25, 0, 0}}}}}};
  Trial trial(modelOf({ball(0.05, 0.1, {0, 0, 0}), crate({0.1, 2, 2}, 100, {2.5, 0, 0})}, {bat},
                      {"gravity=[0,0,0]"}));
  trial.runUntil(0.3);
  CHECK(trial.centreOfMass(1).x > 2.5);
  CHECK(trial.centreOfMass(0).x < trial.centreOfMass(1).x);
  CHECK(trial.clean());
}

TEST_CASE("the cost of a mesh obstacle follows what is near the cloth, and not its size") {
  const auto workOn = [](int cells) {
    std::vector<double> columns;
    for (int k = 0; k <= cells; ++k) columns.push_back(0.02 * (k - 0.5 * cells));
    Trial trial(
        modelOf({sheet(0.2, 0.2, 9, 9, 0.05)}, {{{"type", "mesh"}, {"mesh", gridWithColumns(columns)}}}));
    trial.runUntil(0.05);  // The first frame fits every box once.
    const long long before = trial.totalWork;
    trial.runUntil(0.3);
    CHECK(trial.lowest() == Approx(0.002).margin(2e-4));
    CHECK(trial.unresolvedFrames == 0);
    return static_cast<double>(trial.totalWork - before);
  };
  CHECK(workOn(160) < 1.5 * workOn(16));  // 100 times the triangles.
}

TEST_CASE("cloth that is costly to test still falls, and so does its neighbour") {
  Json positions = {0, 0, 0};
  Json triangles = Json::array();
  for (int k = 0; k < 512; ++k) {
    for (const double c :
         {0.5 * std::cos(std::numbers::pi * k / 256), 0.0, 0.5 * std::sin(std::numbers::pi * k / 256)})
      positions.push_back(c);
    for (const int corner : {0, 1 + (k + 1) % 512, 1 + k}) triangles.push_back(corner);
  }
  const Json costly =
      GENERATE_COPY(Json{{"type", "cloth"}, {"mesh", {{"positions", positions}, {"triangles", triangles}}}},
                    sheet(1, 0.05, 10, 100, 0, {{"rotation", {30, 20, 10}}}));
  Trial trial(modelOf({costly, sheet(0.3, 0.3, 5, 5, 0, {{"position", {3, 0, 0}}})}, {}));
  trial.runUntil(0.1);
  CHECK(trial.unresolvedFrames == 0);
  for (const int body : {0, 1}) CHECK(-trial.centreOfMass(body).y == Approx(9.81 * 0.01 / 2).epsilon(0.01));
}

}  // namespace
}  // namespace pleat::test
