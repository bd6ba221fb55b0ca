// Soft and rigid bodies in motion.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "linalg/mat3.hpp"
#include "support/textbook.hpp"

namespace pleat::test {
namespace {

constexpr const char* kBrick = R"({"version": 1, "solver": {"response": "none"},
  "bodies": [{"type": "rigid", "box": [0.6, 0.4, 0.2], "mass": 12}]})";

/// Of the brick, about its centre.
Vec3d angularMomentum(const Runner& runner) {
  const Vectors& x = runner.state().positions;
  const Vectors& v = runner.state().velocities;
  Vec3d centre;
  for (const Vec3d& corner : x) centre += corner / 8;
  // A box has a third of the inertia that its mass would have at its corners.
  Vec3d sum;
  for (size_t i = 0; i < 8; ++i) sum += cross(x[i] - centre, v[i]) * (12.0 / 8 / 3);
  return sum;
}

TEST_CASE("a rigid body tumbles about its middle axis, and keeps its shape and angular momentum") {
  const std::string integrator = GENERATE("symplectic-euler", "implicit-euler", "xpbd", "rk4");
  CAPTURE(integrator);
  Runner runner =
      start(kBrick, {"gravity=[0,0,0]", "bodies.0.spin=[5,720,5]", "solver.integrator=" + integrator});
  const Vectors rest = runner.state().positions;
  REQUIRE(rest.size() == 8);
  const Vec3d before = angularMomentum(runner);
  bool flipped = false;
  for (int frame = 0; frame < 90; ++frame) {
    advance(runner, 1);
    flipped = flipped || runner.state().positions[0].y > 0.19;
  }
  CHECK(flipped);
  CHECK(norm(angularMomentum(runner) - before) < 1e-6 * norm(before));
  const Vectors& x = runner.state().positions;
  for (int i = 1; i < 8; ++i) CHECK(norm(x[i] - x[0]) == Approx(norm(rest[i] - rest[0])).epsilon(1e-9));
}

TEST_CASE("a rigid body's measured energy and momentum are those of its solid") {
  Runner runner = start(kBrick, {"gravity=[0,0,0]", "bodies.0.spin=[0,0,180]", "bodies.0.velocity=[2,0,0]"});
  advance(runner, 7);
  CHECK(energy(runner) == Approx(24 + 0.52 * std::numbers::pi * std::numbers::pi / 2).epsilon(1e-4));
  CHECK(norm(momentum(runner) - Vec3d{24, 0, 0}) < 1e-9);
}

TEST_CASE("a rigid body pinned along an edge swings with the period of a compound pendulum") {
  Runner runner = start(kBrick, {"bodies.0.rotation=[0,0,-51.31]", "solver.integrator=symplectic-euler",
                                 R"(bodies.0.pins=[{"box": [[-1, 0.3, -1], [1, 1, 1]]}])"});
  std::vector<double> passes;
  const auto offset = [&] {
    double sum = 0;
    for (const Vec3d& corner : runner.state().positions) sum += corner.x / 8;
    return sum - runner.model().positions[runner.model().pins[0].particles[0]].x;
  };
  for (int frame = 0; frame < 150; ++frame) {
    const double before = offset();
    advance(runner, 1);
    if (before > 0 && offset() <= 0) passes.push_back((frame + before / (before - offset())) / 60);
  }
  REQUIRE(passes.size() == 2);
  const double length = 2.0 / 3 * std::hypot(0.6, 0.4);  // Of the simple pendulum that swings alike.
  CHECK(passes[1] - passes[0] == Approx(2 * std::numbers::pi * std::sqrt(length / 9.81)).epsilon(0.01));
}

TEST_CASE("a rigid box that lands on a corner comes to rest on a face") {
  Runner runner = start(R"({"version": 1, "solver": {"response": "bridson"}, "obstacles": [{"type": "plane"}],
    "bodies": [{"type": "rigid", "box": [0.2, 0.1, 0.2], "position": [1, 0.1, 0], "rotation": [10, 0, 5]}]})");
  advance(runner, 40);
  CHECK(std::ranges::max(runner.state().positions, {}, &Vec3d::y).y == Approx(0.102).margin(0.002));
  CHECK(runner.countCrossings() == 0);
}

TEST_CASE("a soft block on a smooth floor sinks by ρgL² / 2E under its own weight") {
  Runner runner = start(R"({"version": 1, "solver": {"response": "none"}, "bodies": [
      {"type": "soft", "box": [0.2, 0.2, 0.2], "cell": 0.05, "material": {"young": 2e4, "drag": 40},
       "pins": [{"box": [[-1, -1, -1], [1, -0.099, 1]], "plane": [0, 1, 0]}]}]})");
  advance(runner, 30);
  CHECK(0.1 - std::ranges::max(runner.state().positions, {}, &Vec3d::y).y ==
        Approx(500 * 9.81 * 0.2 * 0.2 / 4e4).epsilon(0.2));
}

}  // namespace
}  // namespace pleat::test
