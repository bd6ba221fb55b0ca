// The guaranteed response.
#include <cmath>

#include "responses/runs.hpp"

namespace pleat::test {
namespace {

Runner fallingBall(double height, double speed, const Overrides& overrides = {}) {
  return bench("stiffening-springs", ball({0, height, 0}, {0, -speed, 0}, 0.01), kFloor, overrides);
}

TEST_CASE("a spring doubles until the step stays outside half the thickness") {
  Runner runner = fallingBall(0.015, 5);
  const std::vector<trace::TraceEvent> trials = eventsOf(runner, "trials");
  REQUIRE(trials.size() == 11);  // One without the spring, one with it, and nine doublings.
  for (int n = 0; n <= 9; ++n) CHECK(numbersOf(trials[n + 1], "stiffness").at(0) == 100 << n);
  CHECK(runner.state().velocities[0].y == Approx(-0.8170).margin(5e-5));
}

TEST_CASE("at its cap it keeps the state before, and counts the frame as unresolved") {
  Runner runner = fallingBall(0.015, 5, {"solver.options.stiffening-springs.maxDoublings=8"});
  CHECK(advance(runner, 1).unresolved);
  CHECK(runner.state().positions == runner.model().positions);
  CHECK(warns(runner, "kept the state before"));
}

TEST_CASE("a new spring has no force, and never pulls") {
  Runner resting = fallingBall(0.007, 0);
  CHECK(advance(resting, 5).contacts == 1);
  CHECK(resting.state().positions[0].y == Approx(0.007));
  Runner leaving = fallingBall(0.007, -0.01);
  advance(leaving, 5);
  CHECK(leaving.state().velocities[0].y == Approx(0.01));
}

TEST_CASE("a spring lasts from step to step, so it carries a weight at its first stiffness") {
  Runner runner =
      fallingBall(0.009, 0, {"gravity=[0,-10,0]", "solver.options.stiffening-springs.stiffness=1e4"});
  CHECK(countOf(advance(runner, 100), "doublings") == 0);
  CHECK(runner.state().positions[0].y == Approx(0.009 - 10 / 1e4));
}

TEST_CASE("all four types of spring are used, and detection repeats for the collisions that they cause") {
  Runner runner = bench("stiffening-springs", R"(
      {"type": "cloth", "grid": {"size": [0.4, 0.4], "vertices": [5, 5]}, "position": [0, 0.11, 0]},
      {"type": "cloth", "grid": {"size": [0.3, 0.3], "vertices": [4, 4]}, "position": [0.02, 0.13, 0],
       "rotation": [0, 30, 0], "velocity": [0, -8, 0]})",
                        R"({"type": "box", "size": [0.25, 0.2, 0.25]})");
  // The lower sheet is at rest, so only the springs above it can drive it into the box.
  const Audit first(runner, 1);
  CHECK(first.crossings == 0);
  CHECK(first.unresolved == 0);
  for (const char* type : {"vertexTriangleSprings", "vertexSprings", "edgeEdgeSprings", "edgeSprings"})
    CHECK(countOf(first.last, type) > 0);
}

TEST_CASE("between a press and the floor it accepts no crossing, and tears nothing") {
  Runner runner =
      bench("stiffening-springs", R"(
      {"type": "cloth", "grid": {"size": [0.4, 0.4], "vertices": [4, 4]}, "position": [0, 0.002, 0]})",
            R"({"type": "plane"}, {"type": "box", "size": [0.2, 0.2, 0.2], "position": [0, 0.12, 0],
                           "keyframes": [{"time": 0.1, "translation": [0, -0.05, 0]}]})");
  const Audit audit(runner, 10);
  CHECK(audit.crossings == 0);
  CHECK(audit.unresolved > 0);
}

}  // namespace
}  // namespace pleat::test
