// Whole scenes against closed forms.
#include <catch2/catch.hpp>
#include <cmath>

#include "geometry/topology.hpp"
#include "support/textbook.hpp"

namespace pleat::test {
namespace {

using std::to_string;

Runner startBodies(const std::string& bodies, const Overrides& overrides = {}) {
  return start(R"({"version": 1, "solver": {"response": "none"}, "bodies": [)" + bodies + "]}", overrides);
}

double worstStrain(const Runner& runner) {
  const Body& body = runner.model().bodies[0];
  const std::vector<Vec3d>& rest = runner.model().positions;
  const std::vector<Vec3d>& x = runner.state().positions;
  double worst = 0;
  for (const auto& [a, b] : body.triangles.empty() ? body.looseEdges : distinctEdges(body.triangles)) {
    worst = std::max(worst, norm(x[a] - x[b]) / norm(rest[a] - rest[b]) - 1);
  }
  return worst;
}

TEST_CASE("a limp cable hangs in a catenary at any damping") {
  const std::string damping = GENERATE("0", "0.001", "0.05");
  const auto [length, sag] = GENERATE(std::pair{1.1, 0.20030}, std::pair{1.5, 0.50263});
  CAPTURE(damping, length);
  Runner runner = startBodies(
      R"({"type": "cable", "vertices": 41, "material": {"bend": 0, "drag": 4}, "path": [[-0.5,0,0], [0,)" +
          to_string(-std::sqrt(length * length - 1) / 2) +
          R"(,0], [0.5,0,0]], "pins": [{"vertices": [0, 40]}]})",
      {"solver.integrator=implicit-banded", "bodies.0.material.damping=" + damping});
  advance(runner, 300);
  CHECK(-runner.state().positions[20].y == Approx(sag).epsilon(0.01));
}

TEST_CASE("a weight on a cord swings with the pendulum's period") {
  const std::string integrator = GENERATE("implicit-euler", "implicit-banded", "xpbd", "rk4");
  CAPTURE(integrator);
  Runner runner =
      startBodies(R"({"type": "cable", "path": [[0,0,0], [0,-1,0]], "rotation": [0,0,30], "vertices": 3,
      "material": {"density": 0.01, "bend": 0, "damping": 0}, "pins": [{"vertices": [0]}], "points": [{"vertices": [2], "mass": 1}]})",
                  {"solver.integrator=" + integrator});
  std::vector<double> passes;
  for (int frame = 0; frame < 180; ++frame) {
    const double before = runner.state().positions[2].x;
    advance(runner, 1);
    const double after = runner.state().positions[2].x;
    if (before > 0 && after <= 0) passes.push_back((frame + before / (before - after)) / 60);
  }
  REQUIRE(passes.size() == 2);
  CHECK(passes[1] - passes[0] == Approx(2.04099).epsilon(0.01));
}

// The elastica with Γ = weight · L³ / bend = 3 reaches 0.9315 L and drops 0.3396 L. The last pinned row bends
// too, so the clamp acts half a cell behind it.
TEST_CASE("a clamped strip and a clamped cable droop as the elastica does, at two resolutions") {
  const int cells = GENERATE(10, 20);
  const bool cloth = GENERATE(true, false);
  CAPTURE(cells, cloth);
  const double cell = 0.1 / (cells + 0.5);
  const std::string length = to_string((cells + 1) * cell);
  const std::string shape = cloth ? R"("type": "cloth", "position": [)" + to_string((cells + 1) * cell / 2) +
                                        R"(,0,0], "grid": {"size": [)" + length + "," + to_string(4 * cell) +
                                        R"(], "vertices": [)" + to_string(cells + 2) + ",5]}"
                                  : R"("type": "cable", "path": [[0,0,0], [)" + length +
                                        R"(,0,0]], "vertices": )" + to_string(cells + 2);
  Runner runner = startBodies("{" + shape + R"(, "material": {"density": 0.2, "bend": 6.54e-4, "drag": 20},
      "pins": [{"box": [[-1,-1,-1], [)" +
                                  to_string(1.5 * cell) + ",1,1]]}]}",
                              {"solver.substeps=1"});
  advance(runner, 90);
  const Vec3d tip = runner.state().positions[cells + 1];
  CHECK(-tip.y == Approx(0.03396).epsilon(0.04));
  CHECK(tip.x - cell / 2 == Approx(0.09315).epsilon(0.02));
}

TEST_CASE("a hanging strip stretches by ρgL² / 2k at any resolution") {
  const std::string vertices = GENERATE("[3,6]", "[5,21]");
  Runner runner = startBodies(R"({"type": "cloth", "grid": {"size": [0.2, 1]}, "rotation": [90,0,0],
      "pins": [{"box": [[-1,0.499,-1], [1,1,1]]}]})",
                              {"bodies.0.grid.vertices=" + vertices, "solver.substeps=1"});
  advance(runner, 30);
  CHECK(-0.5 - runner.state().positions.back().y == Approx(0.2 * 9.81 / 4000).epsilon(0.02));
}

TEST_CASE("a light cable that catches 1,000 times its mass stays within its strain limit") {
  const std::string rope =
      R"({"type": "cable", "path": [[0,0,0], [1,0,0]], "vertices": 30, "pins": [{"vertices": [0]}],
      "material": {"density": 0.01, "stretch": 100}, "points": [{"vertices": [29], "mass": 10}]})";
  Runner limited = startBodies(rope, {"bodies.0.material.strainLimit=0.1"});
  double worst = 0;
  double lowest = 0;
  for (int frame = 0; frame < 90; ++frame) {
    advance(limited, 1);
    worst = std::max(worst, worstStrain(limited));
    lowest = std::min(lowest, limited.state().positions[29].y);
  }
  CHECK(worst <= 0.1);
  CHECK(lowest == Approx(-1.1).margin(0.005));
  CHECK(limited.warnings().empty());

  Runner unlimited = startBodies(rope);
  advance(unlimited, 45);
  CHECK(worstStrain(unlimited) > 1);
}

TEST_CASE("soft cloth of springs stays within its strain limit") {
  const std::string sheet = R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [9, 9]},
      "material": {"springStiffness": 2}, "pins": [{"vertices": [0, 8]}]})";
  Runner limited = startBodies(sheet, {"bodies.0.material.strainLimit=0.05"});
  Runner unlimited = startBodies(sheet);
  advance(limited, 40);
  advance(unlimited, 40);
  CHECK(worstStrain(limited) <= 0.05);
  CHECK(worstStrain(unlimited) > 0.3);
  CHECK(limited.warnings().empty());
}

TEST_CASE("pins follow keyframes, slide along lines and planes, and let go, with every integrator") {
  const std::string id(GENERATE(from_range(idsOf("integrator"))));
  CAPTURE(id);
  Runner runner = startBodies(R"({"type": "springs",
      "particles": [{"position": [1,0,0]}, {"position": [0,0,5]}, {"position": [0,0,6], "velocity": [0,0,1]}, {"position": [0,0,9]}],
      "pins": [{"vertices": [0], "pivot": [0,0,0], "keyframes": [{"time": 1, "rotation": [0,0,90], "translation": [0,0,2]}]},
               {"vertices": [1], "line": [1,1,0]}, {"vertices": [2], "plane": [1,1,0]}, {"vertices": [3], "until": 0.5}]})",
                              {"solver.integrator=" + id, "gravity=[0,-8,0]"});
  advance(runner, 60);
  const std::vector<Vec3d>& x = runner.state().positions;
  CHECK(norm(x[0] - Vec3d{0, 1, 2}) < 1e-12);
  // First order leaves g · t · Δt / 2, under 2 cm.
  CHECK(norm(x[1] - Vec3d{-2, -2, 5}) < 0.02);
  CHECK(x[1].x == Approx(x[1].y).margin(1e-12));
  CHECK(norm(x[2] - Vec3d{2, -2, 7}) < 0.02);
  CHECK(x[2].x == Approx(-x[2].y).margin(1e-12));
  CHECK(x[3].y == Approx(-1).margin(0.02));
}

TEST_CASE("the grab moves cloth with a limited force, and never breaks an explicit step") {
  const std::string id = GENERATE("implicit-euler", "xpbd", "symplectic-euler");
  CAPTURE(id);
  Runner runner = startBodies(
      R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [4, 4]}, "material": {"drag": 5}})",
      {"solver.integrator=" + id, "gravity=[0,0,0]"});
  REQUIRE_FALSE(runner.apply(GrabVertex{0, {1000, 0, 0}}));
  advance(runner, 1);
  CHECK(norm(momentum(runner)) <= 0.2 * 100 / 60);  // Its mass at 100 m/s², for a frame.
  REQUIRE_FALSE(runner.apply(GrabVertex{0, {0, 1, 0}}));
  advance(runner, 90);
  CHECK(norm(runner.state().positions[0] - Vec3d{0, 1, 0}) < 0.02);
}

TEST_CASE("a join holds a cable to a point in a triangle, and an elastic draws it there") {
  const std::string bodies = R"(
      {"type": "cloth", "name": "roof", "grid": {"size": [1, 1], "vertices": [2, 2]}, "pins": [{"vertices": [0,1,2,3]}]},
      {"type": "cable", "path": [[0.25,-0.2,-0.25], [0.25,-1.2,-0.25]], "vertices": 5, "material": {"density": 1, "drag": 10}})";
  const Overrides joined{R"(joins=[{"bodies": ["roof", 1], "pairs": [[[0, 1, 3, 0.5, 0.25], 0]]}])",
                         "solver.response=bridson"};
  Runner rigid = startBodies(bodies, joined);
  CHECK(advance(rigid, 90).contacts == 0);
  CHECK(norm(rigid.state().positions[4] - Vec3d{0.25, 0, -0.25}) < 2e-6);
  CHECK(rigid.countCrossings() == 0);
  CHECK(rigid.warnings().empty());

  Runner elastic = startBodies(bodies, {joined[0], "joins.0.stiffness=100"});
  advance(elastic, 150);
  CHECK(elastic.state().positions[4].y == Approx(-9.81 / 100).epsilon(1e-3));
}

TEST_CASE("bodies that start joined do not count as touching") {
  Runner runner =
      startBodies(R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [3, 3]}},
      {"type": "cable", "path": [[0,0,0], [0,1,0]], "vertices": 4, "pins": [{"vertices": [3]}]})",
                  {R"(joins=[{"bodies": [0, 1], "pairs": [[4, 0]]}])", "solver.response=bridson"});
  advance(runner, 15);
  CHECK(norm(runner.state().positions[4] - runner.state().positions[9]) < 2e-6);
  CHECK(runner.state().positions[0].y < -0.1);
  CHECK(runner.warnings().empty());
}

TEST_CASE("events act from the first frame at or after their time, in order of time") {
  Runner runner = startBodies(
      R"({"type": "springs", "particles": [{"position": [0,0,0]}]})",
      {"fps=10", "gravity=[0,0,0]",
       R"(events=[{"time": 0.55, "set": {"gravity.0": 0}}, {"time": 0.3, "set": {"gravity": [1, 2, 0]}}])"});
  advance(runner, 10);
  CHECK(norm(runner.state().velocities[0] - Vec3d{0.3, 1.4, 0}) < 1e-6);
}

TEST_CASE("a sheet falls through still air at its terminal speed, until an event blows it back") {
  Runner runner = startBodies(R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [2, 2]}})",
                              {"wind={}", R"(events=[{"time": 2, "set": {"wind.velocity.1": 5}}])"});
  const double terminal = std::sqrt(2 * 0.2 * 9.81 / (1.2 * 1.2));
  advance(runner, 120);
  CHECK(runner.state().velocities[0].y == Approx(-terminal).epsilon(1e-3));
  advance(runner, 120);
  CHECK(runner.state().velocities[0].y == Approx(5 - terminal).epsilon(1e-3));
}

}  // namespace
}  // namespace pleat::test
