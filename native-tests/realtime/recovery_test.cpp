#include <catch2/catch.hpp>

#include "realtime/scene_text.hpp"
#include "support/rough_ride.hpp"

namespace pleat::test {
namespace {

constexpr long long kFrameBudget = 40'000'000;

void hold(Trial& trial, int particle, const Vec3d& target, int frames) {
  for (; frames > 0; --frames) trial.step(Grab{particle, target});
}

TEST_CASE("a hand lifts a sheet to where it is") {
  const int side = GENERATE(5, 40);
  Trial trial(modelOf({sheet(0.6, 0.6, side, side, 0.002)}, {floorPlane()}));
  hold(trial, 0, {0, 1.2, 0}, 120);
  CHECK(norm(trial.x()[0] - Vec3d{0, 1.2, 0}) < 0.01);
  CHECK(trial.lowest() > 0.2);
  CHECK(trial.stretch() < 0.1);
}

TEST_CASE("a hand cannot pull pinned cloth far") {
  Trial trial(modelOf({sheet(0.6, 0.6, 20, 20, 1, {{"pins", {{{"vertices", {0, 19}}}}}})}, {}));
  hold(trial, 390, {0, 1, 1000}, 60);
  CHECK(trial.x()[390].z > 0.25);
  CHECK(trial.x()[390].z < 0.5);
  CHECK(trial.pinError() < 1e-6);
}

TEST_CASE("cloth that is yanked through itself and into the floor recovers") {
  const Json ball = {{"type", "sphere"}, {"radius", 0.15}, {"position", {0, 0.15, 0}}};
  for (const double height : {0.35, 0.36, 0.37, 0.38, 0.39}) {
    CAPTURE(height);
    Trial trial(modelOf({sheet(0.8, 0.8, 34, 34, height)}, {floorPlane(), ball}));
    trial.runUntil(0.5);
    for (const Vec3d& target :
         {Vec3d{1, 0.1, 1}, {-1, -2, -1}, {0, 2, 0}, {0, -3, 0}, {2, -1, -2}, {0, 0.15, 0}}) {
      hold(trial, 35, target, 12);
    }
    trial.runUntil(trial.time() + 1.5);
    CHECK(trial.clean());
    CHECK(trial.lowest() > 0);
    CHECK(trial.stretch(1) < 0.25);
    CHECK(trial.mostWork <= kFrameBudget);
    CHECK_FALSE(trial.step().unresolved);
  }
}

TEST_CASE("cloth that was pulled into a tight knot firms up once it is let go") {
  const RoughRide run = ride(GENERATE(100249, 101215));
  CHECK(run.faultyFrames == 0);
  CHECK(run.finalStretch < 0.25);
}

TEST_CASE("a towel that is kept wrung stays soft, so that its contacts can bear it") {
  const auto end = [](double z) {
    const Json turn = {{{"time", 0}}, {{"time", 2}, {"rotation", {0, 0, z > 0 ? 1080 : -1080}}}};
    return Json{{"box", {{-1, -1, z - 0.001}, {1, 1, z + 0.001}}}, {"keyframes", turn}};
  };
  Trial trial(modelOf({sheet(0.25, 0.5, 16, 32, 0, {{"pins", {end(-0.25), end(0.25)}}})}, {}));
  trial.runUntil(3.5);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(trial.pinError() < 1e-6);
}

TEST_CASE("a blocked pin slides along the floor, and returns to its keyframes") {
  const Json path = {{{"time", 0.2}, {"translation", {0, -0.3, 0}}},
                     {{"time", 0.6}, {"translation", {0.3, -0.3, 0}}},
                     {{"time", 1}, {"translation", {0.3, 0.2, 0}}}};
  Trial trial(modelOf(
      {sheet(0.3, 0.3, 8, 8, 0.1, {{"pins", {{{"name", "peg"}, {"vertices", {0}}, {"keyframes", path}}}}})},
      {floorPlane()}));
  trial.runUntil(0.7);
  CHECK(trial.x()[0].x > 0.05);
  CHECK(trial.warnedOf("pin peg gave way"));
  trial.runUntil(1.5);
  CHECK(trial.clean());
  CHECK(trial.pinError() < 1e-6);
}

TEST_CASE("a press stops on the cloth at any speed, and catches up once it is free") {
  const double seconds = GENERATE(0.01, 0.5);
  Json press =
      GENERATE(Json{{"type", "box"}, {"size", {0.1, 0.1, 0.1}}}, Json{{"type", "sphere"}, {"radius", 0.05}},
               Json{{"type", "plane"}, {"normal", {0, -1, 0}}});
  CAPTURE(seconds, press);
  press["name"] = "press";
  press["position"] = {0, 0.1, 0};
  press["keyframes"] = {{{"time", seconds}, {"translation", {0, -0.2, 0}}},
                        {{"time", 1}, {"translation", {0, -0.2, 0}}},
                        {{"time", 1.2}}};
  Trial trial(modelOf(
      {sheet(0.3, 0.3, 12, 12, 0.002), sheet(0.25, 0.25, 11, 11, 0.007), sheet(0.2, 0.2, 10, 10, 0.012)},
      {floorPlane(), press}));
  trial.runUntil(0.7);
  const int unresolvedOnImpact = trial.unresolvedFrames;
  CHECK(unresolvedOnImpact <= 3);
  CHECK(trial.warnedOf("obstacle press gave way"));
  CHECK(trial.state().obstaclePoses[1].translation.y < -0.035);
  trial.runUntil(1.6);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == unresolvedOnImpact);
  CHECK(trial.state().obstaclePoses[1] == Pose{});
}

TEST_CASE("when a frame's budget runs out, only the cloth that spent it waits") {
  const Json bystander = sheet(0.3, 0.3, 5, 5, 0, {{"position", {5, 10, 0}}});
  const Json wad = sheet(0.05, 0.05, 34, 34, 0.04, {{"rotation", {80, 0, 10}}, {"velocity", {0, -60, 0}}});
  Trial trial(modelOf({bystander, wad}, {floorPlane()}, {"fps=24", "contact.thickness=0.0005"}));
  trial.runUntil(1);
  REQUIRE(trial.unresolvedFrames > 0);
  CHECK(trial.clean());
  CHECK(trial.mostWork <= kFrameBudget);
  CHECK(10 - trial.centreOfMass(0).y == Approx(9.81 / 2).epsilon(0.002));
  CHECK_FALSE(trial.step().unresolved);
}

TEST_CASE("with far too few steps, cloth is rubbery but neither crosses nor freezes") {
  const Json ball = {{"type", "sphere"}, {"radius", 0.25}, {"position", {0, 0.4, 0}}};
  Trial trial(modelOf({sheet(1, 1, 40, 40, 0.8)}, {floorPlane(), ball}, {"solver.substeps=1"}));
  trial.runUntil(2);
  CHECK(trial.clean());
  CHECK(trial.topSpeed() > 0);
  CHECK(trial.step().substeps == 1);
}

TEST_CASE("random scenes never cross, stay within the budget, and recover") {
  int undrivenFrames = 0;
  int undrivenUnresolved = 0;
  for (std::uint32_t seed = 1; seed <= 24; ++seed) {
    CAPTURE(seed);
    const RoughRide run = ride(seed);
    CHECK(run.faultyFrames == 0);
    CHECK(run.mostWork <= kFrameBudget);
    CHECK(run.finalStretch < 0.25);
    undrivenFrames += run.driven ? 0 : run.frames;
    undrivenUnresolved += run.driven ? 0 : run.unresolvedFrames;
  }
  CHECK(undrivenUnresolved < 0.02 * undrivenFrames);
}

TEST_CASE("nothing crosses in random scenes with every kind of body") {
  for (std::uint32_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    const RoughRide run = ride(seed, Cast::EveryKind);
    CHECK(run.faultyFrames == 0);
    CHECK(run.finalStretch < 0.25);
  }
}

}  // namespace
}  // namespace pleat::test
