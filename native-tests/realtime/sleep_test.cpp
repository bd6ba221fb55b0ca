// Islands that are at rest take no steps.
#include <catch2/catch.hpp>

#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

Json lyingSheet(const Json& more = Json::object()) { return sheet(0.4, 0.4, 12, 12, 0.01, more); }

void runUntilAsleep(Trial& trial) {
  while (trial.step().substeps > 0) REQUIRE(trial.time() < 3);
}

TEST_CASE("a scene at rest does no work, and reports its contacts and no speed") {
  Trial trial(modelOf({lyingSheet(), crate({0.1, 0.1, 0.1}, 0.2, {0, 0.07, 0})}, {floorPlane()}));
  REQUIRE(trial.step().work > 0);
  runUntilAsleep(trial);
  const std::vector<Vec3d> resting = trial.x();
  const FrameReport report = trial.step();
  CHECK(report.work == 0);
  CHECK(report.contacts > 100);
  CHECK((trial.x() == resting));
  CHECK(trial.momentum() == Vec3d{});
}

TEST_CASE("a hand wakes a sheet in the frame in which it pulls") {
  Trial trial(modelOf({lyingSheet()}, {floorPlane()}));
  runUntilAsleep(trial);
  trial.step(Grab{0, {0, 1, 0}});
  CHECK(trial.x()[0].y > 0.01);
}

TEST_CASE("a sleeping sheet is woken by whatever comes to move it") {
  const Json lift = {{{"time", 0}}, {{"time", 2}}, {{"time", 2.5}, {"translation", {0, 0.5, 0}}}};
  std::vector<Json> obstacles{floorPlane()};
  Json body = lyingSheet();
  std::vector<std::string> overrides;
  SECTION("a pin") {
    body = sheet(0.4, 0.4, 12, 12, 0.002, {{"pins", {{{"vertices", {0}}, {"keyframes", lift}}}}});
  }
  SECTION("an obstacle") { obstacles[0]["keyframes"] = lift; }
  SECTION("gravity") {
    overrides.push_back(setting("events", {{{"time", 2}, {"set", {{"gravity", {0, 5, 0}}}}}}));
  }
  SECTION("a pin that lets go") {
    body = sheet(0.1, 0.1, 2, 2, 0.5, {{"pins", {{{"vertices", {0, 1, 2, 3}}, {"until", 2}}}}});
  }
  Trial trial(modelOf({body}, obstacles, overrides));
  runUntilAsleep(trial);
  REQUIRE(trial.time() < 2);
  trial.runUntil(2);
  trial.step();
  CHECK(trial.topSpeed() > 0.02);
}

TEST_CASE("a ball that rolls up wakes what it hits in that frame") {
  Trial trial(modelOf(
      {crate({0.1, 0.1, 0.1}, 0.1, {0, 0.052, 0}), ball(0.05, 1, {-4, 0.052, 0}, {{"velocity", {2, 0, 0}}})},
      {floorPlane()}, {"contact.friction=0"}));
  trial.runUntil(2.5);
  CHECK(trial.clean());
  // They meet at 1.95 s, and go on with the same momentum.
  CHECK(trial.centreOfMass(0).x == Approx(2 / 1.1 * (2.5 - 1.948)).epsilon(0.02));
}

TEST_CASE("a slow slide, a small swing and a slow spin go on") {
  SECTION("0.1 mm a second") {
    Trial trial(modelOf({sheet(0.2, 0.2, 4, 4, 0.002, {{"velocity", {1e-4, 0, 0}}})}, {floorPlane()},
                        {"contact.friction=0"}));
    trial.runUntil(5);
    CHECK(trial.centreOfMass().x == Approx(5e-4).epsilon(0.02));
  }
  SECTION("0.1 mm to each side") {
    Trial trial(modelOf({cable({{0, 0, 0}, {1e-4, -1, 0}}, 2, {pinning({0})})}, {}));
    trial.runUntil(4);
    double leftmost = 0;
    trial.runUntil(6, [&] { leftmost = std::min(leftmost, trial.x()[1].x); });
    CHECK(leftmost == Approx(-1e-4).epsilon(0.05));
  }
  SECTION("a ball that turns on the spot") {
    Trial trial(modelOf({ball(0.1, 1, {0, 0, 0}, {{"spin", {0, 1, 0}}})}, {}, {"gravity=[0,0,0]"}));
    trial.runUntil(3);
    CHECK(trial.topSpeed() > 1e-3);
  }
}

}  // namespace
}  // namespace pleat::test
