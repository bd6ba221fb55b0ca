// Penalties and push-out.
#include <cmath>

#include "responses/runs.hpp"

namespace pleat::test {
namespace {

/// The bar's corner edge has vertices 0.05, 0.11 and 0.17 into a slab that is 0.2 thick. Returns their
/// pushes.
std::vector<Vec3d> pushesOnBar(const std::string& response) {
  Runner runner = gallery("thin-slab", {"solver.response=" + response, "contact.thickness=1e-6",
                                        R"(solver.options={")" + response + R"(": {"stiffness": 1}})"});
  std::vector<Vec3d> pushes(3);
  const trace::TraceEvent event = eventsOf(runner, "penalty").front();
  for (const auto& [vertex, push] : event.forces) {
    for (int layer = 0; layer < 3; ++layer) {
      if (norm(runner.model().positions[vertex] - Vec3d{0.06, 0.55 - 0.06 * layer, 0.06}) < 1e-9)
        pushes[layer] += push;
    }
  }
  return pushes;
}

TEST_CASE("past mid-depth the nearest surface is the far one, but the consistent depth never flips") {
  const auto [response, expected] = GENERATE(table<std::string, std::array<double, 3>>(
      {{"penalty", {0.05, -0.09, -0.03}}, {"consistent-penalty", {0.05, 0.11, 0.17}}}));
  const std::vector<Vec3d> pushes = pushesOnBar(response);
  for (int layer = 0; layer < 3; ++layer) {
    CAPTURE(response, layer, pushes[layer].y);
    CHECK(norm(pushes[layer] - Vec3d{0, expected[layer], 0}) < 1e-6);
  }
}

TEST_CASE("the nearest penalty holds a bar in the slab, and the consistent one lifts it out") {
  Runner nearest = gallery("thin-slab");
  CHECK(Audit(nearest, 60).unresolved == 60);
  CHECK(nearest.countCrossings() > 0);
  Runner consistent = gallery("thin-slab", {R"(solver={"response": "consistent-penalty"})"});
  advance(consistent, 120);
  CHECK(consistent.countCrossings() == 0);
  CHECK(meanHeight(consistent, 0) > 0.6);
}

TEST_CASE("a body wholly inside has no consistent depth, and that is reported") {
  Runner runner = bench("consistent-penalty", R"({"type": "soft", "box": [0.1, 0.1, 0.1], "cell": 0.1})",
                        R"({"type": "sphere"})");
  CHECK(advance(runner, 2).unresolved);
  CHECK(norm(momentum(runner)) < 1e-12);
}

TEST_CASE("soft bodies push each other apart with equal and opposite forces") {
  const std::string response = GENERATE("penalty", "consistent-penalty", "push-out");
  const std::string shape = GENERATE(
      R"("box": [0.1, 0.1, 0.1])",
      R"("mesh": {"positions": [0,-0.05,0, 0.05,0.05,0, -0.05,0.05,0.04, -0.05,0.05,-0.04], "triangles": [0,1,2, 0,2,3, 0,3,1, 1,3,2]})");
  CAPTURE(response, shape);
  Runner runner = bench(response,
                        R"({"type": "soft", "box": [0.3, 0.1, 0.3], "cell": 0.1},
      {"type": "soft", "cell": 0.05, "position": [0.01, 0.08, 0.02], )" +
                            shape + "}",
                        "", {"solver.substeps=3", "solver.options.implicit-euler.tolerance=1e-12"});
  REQUIRE(runner.countCrossings() > 0);
  advance(runner, 30);
  CHECK(runner.countCrossings() == 0);
  CHECK(norm(momentum(runner)) < 1e-8);
}

TEST_CASE("a point on the face between two tetrahedra is inside their body") {
  const std::string tetrahedra = GENERATE("true", "false");
  // The diagonal of a lattice's cell is an edge of its tetrahedra.
  const double along = GENERATE(0.007, 0.013, 0.021, 0.033);
  Runner runner = bench(
      "penalty",
      R"({"type": "soft", "box": [0.2, 0.2, 0.2], "cell": 0.1},)" + ball({along, along, along}, {}, 0.001),
      "", {"solver.options.penalty.tetrahedra=" + tetrahedra});
  CHECK(eventsOf(runner, "penalty").front().forces.size() == 1);
}

TEST_CASE("on cloth the penalty is a spring, which a fast sheet outruns") {
  Runner resting =
      bench("penalty", ball({0, 0.01, 0}, {}, 0.01), kFloor,
            {"gravity=[0,-10,0]", R"(solver.options.penalty={"stiffness": 5000, "damping": 50})"});
  advance(resting, 100);
  CHECK(resting.state().positions[0].y == Approx(0.01 - 10.0 / 5000));

  const double speed = GENERATE(0.1, 10.0);
  Runner runner = bench(
      "penalty",
      R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [2, 2]}, "pins": [{"vertices": [0, 1, 2, 3]}]},
      {"type": "cloth", "grid": {"size": [0.1, 0.1], "vertices": [2, 2]}, "position": [0.2, 0.0105, 0]})",
      "", {"bodies.1.velocity=" + list({0, -speed, 0})});
  CHECK(advance(runner, 20).unresolved == (speed > 1));
  CHECK((meanHeight(runner, 1) < 0) == (speed > 1));
}

TEST_CASE("push-out frees what starts inside, in one step and without throwing it") {
  const std::string obstacle = GENERATE(
      R"("type": "plane", "position": [0, 0.1, 0])",
      R"("type": "sphere", "radius": 0.2, "position": [0, -0.15, 0])",
      R"("type": "box", "size": [2, 0.5, 2], "position": [0, -0.2, 0])",
      // Only edges are inside this one, and only the inside of a face in the next.
      R"("type": "cylinder", "radius": 0.04, "length": 2, "position": [0.08, -0.03, 0], "rotation": [90, 0, 0])",
      R"("type": "mesh", "position": [0.11, 0.02, 0.04], "mesh": {"positions": [0,0,0, 0.1,-1,0, -0.05,-1,0.1, -0.05,-1,-0.1], "triangles": [0,2,1, 0,3,2, 0,1,3, 1,2,3]})");
  CAPTURE(obstacle);
  Runner runner = bench("push-out", R"({"type": "cloth", "grid": {"size": [0.6, 0.6], "vertices": [5, 5]}})",
                        "{" + obstacle + "}");
  REQUIRE(runner.countCrossings() > 0);
  CHECK_FALSE(advance(runner, 1).unresolved);
  CHECK(runner.countCrossings() == 0);
  CHECK(meanHeight(runner, 0) > 0);
  CHECK(norm(momentum(runner)) < 1e-12);
}

TEST_CASE("push-out leaves the inside of a container alone") {
  Runner runner = bench(
      "push-out", ball({0.1, 0.1, 0.1}, {}, 0.01),
      R"({"type": "mesh", "mesh": {"positions": [0,0,0, 1,0,0, 0,1,0, 0,0,1], "triangles": [0,1,2, 0,3,1, 0,2,3, 1,3,2]}})");
  advance(runner, 1);
  CHECK(runner.state().positions == runner.model().positions);
}

}  // namespace
}  // namespace pleat::test
