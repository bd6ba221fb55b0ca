// Blows that pass through one body to the next, which no contact search can foresee.
#include "support/impacts.hpp"

#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

/// Fails if the energy rises from one frame to the next by over 1% of the kinetic energy at the start.
void runWithoutGain(Trial& trial, double seconds) {
  double last = trial.totalEnergy();
  const double allowed = 0.01 * (last - trial.potentialEnergy());
  trial.runUntil(seconds, [&] {
    const double before = std::exchange(last, trial.totalEnergy());
    CHECK(last - before < allowed);
  });
  CHECK(trial.mostContacts > 0);
  CHECK(trial.clean());
}

TEST_CASE("a ball that carries a cloth or a plank down to the floor stops there") {
  const Json between = GENERATE(sheet(0.6, 0.6, 9, 9, 0.06), crate({0.4, 0.02, 0.4}, 0.2, {0, 0.06, 0}));
  const double height = GENERATE(0.18, 0.2, 0.24);
  CAPTURE(between, height);
  Trial trial(
      modelOf({between, ball(0.1, 10, {0.01, height, 0.02}, {{"velocity", {0, -10, 0}}})}, {floorPlane()}));
  runWithoutGain(trial, 0.1);
  CHECK(trial.centreOfMass(1).y < 0.13);
}

TEST_CASE("a light body that rebounds beneath a heavy one does not throw it") {
  const Json plank =
      crate({0.4, 0.02, 0.4}, 0.1, {0, GENERATE(0.02, 0.03, 0.05), 0}, {{"rotation", {0, 0, 2}}});
  Trial trial(modelOf({plank, ball(0.1, 10, {0.05, 0.2, 0}, {{"velocity", {0, -3, 0}}})}, {floorPlane()},
                      {setting("contact.restitution", GENERATE(0.5, 0.9))}));
  runWithoutGain(trial, 0.3);
}

TEST_CASE("repair does not lift a heavy body that has struck a light one") {
  CHECK(strike(impactScene(GENERATE(656, 2224, 2435, 2871, 3369))).energyGained < 0.001);
}

TEST_CASE("contacts that a heavy ball has pressed deep do not throw it back") {
  CHECK(strike(impactScene(473)).energyGained < 0.001);
}

TEST_CASE("the compression in a curved wire that has landed does not make it ring louder") {
  const int seed = GENERATE(283, 783, 1463);
  CAPTURE(seed);
  CHECK(strike(dropScene(seed)).energyOverStart < 0.005);
}

TEST_CASE("a soft body whose edge strikes a ridge gains no energy") {
  const Json jelly = {{"type", "soft"},
                      {"mesh", octahedron()},
                      {"cell", 0.5},
                      {"rotation", {0, 0, 45}},
                      {"position", {0, GENERATE(0.8, 0.85, 0.9), 0}},
                      {"velocity", {0, -10, 0}}};
  const Json ridge = {
      {"type", "box"}, {"size", {0.3, 0.3, 4}}, {"rotation", {0, 0, 45}}, {"position", {0.1, -0.2, 0}}};
  Trial trial(modelOf({jelly}, {ridge}));
  runWithoutGain(trial, 0.1);
}

TEST_CASE("a firm block that lands on its face shows no more energy than it came with") {
  const Json block = {{"type", "soft"},
                      {"box", {0.2, 0.2, 0.2}},
                      {"cell", 0.05},
                      {"material", {{"young", GENERATE(1e6, 1e7)}}},
                      {"rotation", {GENERATE(0, 20), 0, 0}},
                      {"position", {0, 0.15, 0}},
                      {"velocity", {0, -6, 0}}};
  Trial trial(modelOf({block}, {floorPlane()}, {"fps=600"}));
  runWithoutGain(trial, 0.03);
}

TEST_CASE("a sheet that is laid down gently rests, however well it would bounce") {
  Trial trial(modelOf({sheet(0.3, 0.3, 4, 4, 0.003)}, {floorPlane()}, {"contact.restitution=1"}));
  trial.runUntil(0.1);
  REQUIRE(trial.mostContacts > 0);
  trial.runUntil(0.2, [&] { CHECK(trial.topSpeed() < 1e-3); });
}

TEST_CASE("edges that meet slowly are not kicked apart") {
  const auto triangle = [](const Json& positions) {
    return Json{{"type", "cloth"}, {"mesh", {{"positions", positions}, {"triangles", {0, 1, 2}}}}};
  };
  Trial trial(
      modelOf({with(triangle({-0.1, 0, 0, 0.1, 0, 0, 0, -0.1, 0}), {pinning({0, 1, 2})}),
               with(triangle({0, 0.005, -0.1, 0, 0.005, 0.1, 0, 0.105, 0}), {{"velocity", {0, -0.005, 0}}})},
              {}, {"gravity=[0,0,0]"}));
  const double start = trial.totalEnergy();
  trial.runUntil(1.5);
  CHECK(trial.momentum().y > 0);
  CHECK(trial.totalEnergy() < start);
}

TEST_CASE("random blows cross nothing, and throw nothing") {
  const int count = isFull() ? 2000 : 100;
  int gaining = 0;
  for (int seed = 1; seed <= count; ++seed) {
    CAPTURE(seed);
    const Impact impact = strike(impactScene(seed));
    CHECK(impact.faultyFrames == 0);
    CHECK(impact.unresolvedFrames == 0);
    CHECK(impact.energyGained < 0.1);
    gaining += impact.energyGained > 0.01 ? 1 : 0;
  }
  CHECK(100 * gaining <= count);
}

}  // namespace
}  // namespace pleat::test
