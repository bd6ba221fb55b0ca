#include <catch2/catch.hpp>
#include <cmath>

#include "geometry/quaternion.hpp"
#include "runtime/runner.hpp"

namespace pleat {
namespace {

using Catch::Contains;

Runner start(const std::vector<std::string>& overrides = {}) {
  Result<Runner> runner = Runner::load(R"({"version": 1,
    "bodies": [{"type": "cloth", "grid": {"size": [1, 1], "vertices": [3, 3]}, "position": [0, 2, 0],
                "pins": [{"name": "rod", "vertices": [0, 2]}]}],
    "obstacles": [{"type": "capsule", "name": "arm", "radius": 0.1, "length": 1, "position": [9, 0, 0],
                   "rotation": [10, 20, 30], "pivot": [1, 2, 3], "keyframes": [{"time": 0}]}]})",
                                       {.overrides = overrides});
  if (!runner) FAIL(runner.error().message);
  return std::move(*runner);
}

std::string refusal(Runner& runner, const Command& command) {
  return runner.apply(command).value_or(Error{}).message;
}

TEST_CASE("a pin and an obstacle reach the pose that they are given in the next frame") {
  Runner runner = start({"solver.response=" + GENERATE(as<std::string>{}, "realtime", "bridson")});
  for (int frame = 1; frame <= 20; ++frame) {
    const double angle = 0.02 * frame;
    const std::array<double, 4> q{0, std::sin(angle / 2), 0, std::cos(angle / 2)};
    REQUIRE(refusal(runner, SetPose{"rod", {5, 5, 5}}).empty());  // The last word counts.
    REQUIRE(refusal(runner, SetPose{"rod", {0.01 * frame, 2, -0.5}, q}).empty());
    REQUIRE(refusal(runner, SetPose{"arm", {9, 0.01 * frame, 0}, q}).empty());
    runner.step();

    const Vec3d end{0.01 * frame + std::cos(angle) / 2, 2, -0.5 - std::sin(angle) / 2};
    CHECK(norm(runner.state().positions[2] - end) < 1e-6);  // Floats.
    const Obstacle& arm = runner.model().obstacles[0];
    const Transform reached = arm.keyframes.transform(runner.state().obstaclePoses[0]) * arm.placement;
    CHECK(norm(reached.apply({1, 0, 0}) - Vec3d{9 + std::cos(angle), 0.01 * frame, -std::sin(angle)}) < 1e-9);
  }
}

TEST_CASE("a steered turn takes the short way, through any angle and for ever") {
  const double tilt = GENERATE(0.0, 1e-7, 0.003, 0.5);
  constexpr double kTurn = 3.14159265358979 / 30;  // A frame. Some end exactly where the angles are singular.
  Runner runner = start({"obstacles.0.rotation=[0,0,0]", "bodies.0.grid.vertices=[2,2]"});
  const Keyframes& keyframes = runner.model().obstacles[0].keyframes;
  const auto turnAt = [&](double frame) {
    const double s = std::sin(frame * kTurn / 2);
    return std::array{tilt * s, s, 0.0, std::cos(frame * kTurn / 2)};
  };
  double worst = 0;
  for (int frame = 1; frame <= 1300; ++frame) {
    runner.apply(SetPose{"arm", {9, 0, 0}, turnAt(frame)});
    const Transform halfway = keyframes.transform(keyframes.at((frame - 0.5) / 60));
    for (int k = 0; k < 3; ++k)
      worst = std::max(worst, norm(halfway.axes[k] - fromQuaternion(turnAt(frame - 0.5))->axes[k]));
    runner.step();
  }
  CHECK(worst < kTurn);
  CHECK(keyframes.keys.size() < 1250);
}

TEST_CASE("wind and friction that a program sets act as the scene's own, and outlast its events") {
  Runner written = start({"solver.response=bridson", R"(wind={"velocity": [0, 0, 7], "gust": 0.5})"});
  Runner steered = start({"solver.response=bridson", R"(events=[{"time": 0.1, "set": {"wind.gust": 0}}])"});
  REQUIRE(refusal(steered, SetWind{{0, 0, 7}, 0.5}).empty());
  for (int frame = 0; frame < 12; ++frame) {
    REQUIRE(refusal(steered, SetFriction{0.9}).empty());
    written.step();
    steered.step();
  }
  CHECK(steered.state().positions == written.state().positions);
  CHECK(conditionsAt(steered.model(), 12).friction == 0.9);
  CHECK(steered.model().events.size() == 1);
}

TEST_CASE("a command that makes no sense is refused with the cause") {
  Runner runner = start();
  CHECK_THAT(refusal(runner, SetPose{"rood"}), Contains(R"(did you mean "rod"?)"));
  CHECK_THAT(refusal(runner, SetPose{"rod", {std::nan(""), 0, 0}}), Contains("position must be finite"));
  CHECK_THAT(refusal(runner, SetPose{"rod", {}, {}}), Contains("quaternion"));
  CHECK_THAT(refusal(runner, SetWind{{}, 2}), Contains("gust"));
  CHECK_THAT(refusal(runner, SetFriction{-1}), Contains("friction must be"));
  Runner twins = start({"obstacles.0.name=rod"});
  CHECK_THAT(refusal(twins, SetPose{"rod"}), Contains("2 pins or obstacles"));
  Runner textbook = start({"solver.response=bridson", "obstacles.0.keyframes=[]"});
  CHECK_THAT(refusal(textbook, SetPose{"arm"}), Contains("keyframes"));
}

}  // namespace
}  // namespace pleat
