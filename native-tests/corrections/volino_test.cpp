// Volino and Magnenat-Thalmann 2000.
#include <catch2/catch.hpp>
#include <cmath>

#include "base/trace.hpp"
#include "corrections/scenes.hpp"
#include "runtime/measures.hpp"

namespace pleat::test {
namespace {

/// One step of 10 ms without gravity, in which only the correction named acts, and aims for the whole gap.
Overrides only(const std::string& id, const std::string& correction, const std::string& more = "") {
  const std::string options = "solver.options." + id;
  return {
      "solver.response=" + id,
      options + R"(={"positionGap": 0, "speedGap": 0, "accelerationGap": 0, "tolerance": 1e-12)" + more + "}",
      options + "." + correction + "Gap=1"};
}

constexpr const char* kExact = R"(, "regularisation": 0)";
constexpr const char* kTriangle =
    R"({"type": "cloth", "mesh": {"positions": [0,0,0, 1,0,0, 0,0,1, 1,0,1], "triangles": [0,2,1, 1,2,3]},
        "material": {"density": 6, "stretch": 1e-6, "bend": 0}})";  // Its masses are 1, 2, 2 and 1.

Vectors movesOf(Runner runner) {
  advance(runner, 1);
  return addScaled(runner.state().positions, runner.model().positions, -1);
}

/// A ball of 1 kg, 1 mm too near the sheet.
Vectors movesUnderBall(double x, double z, const std::string& pins = "[]") {
  Overrides overrides = only("volino-global", "position", kExact);
  overrides.push_back("bodies.0.pins=" + pins);
  return movesOf(startBare(kTriangle + ("," + ball({x, 0.011, z})), "", overrides));
}

TEST_CASE("a correction is shared by weight and inverse mass, and keeps momentum") {
  const Vectors moves = movesUnderBall(0.25, 0.25);
  const double amount = 0.001 / (1 + 0.25 + 2 * 0.0625 / 2);  // The reduced mass times the error.
  CHECK(moves[4].y == Approx(amount));
  CHECK(moves[0].y == Approx(-0.5 * amount));
  CHECK(moves[1].y == Approx(-0.25 * amount / 2));
  CHECK(moves[0].y + 2 * moves[1].y + 2 * moves[2].y + moves[3].y + moves[4].y == Approx(0).margin(1e-15));
}

TEST_CASE("a correction is continuous as its point crosses an edge") {
  const Vectors before = movesUnderBall(0.3, 0.7 - 1e-5);
  const Vectors on = movesUnderBall(0.3, 0.7);
  const Vectors after = movesUnderBall(0.3, 0.7 + 1e-5);
  REQUIRE(on[4].y > 5e-4);
  for (size_t i = 0; i < on.size(); ++i) CHECK(norm(before[i] - on[i]) + norm(after[i] - on[i]) < 1e-7);
}

TEST_CASE("a constrained particle is corrected only along its line or plane") {
  const Vectors moves = movesUnderBall(
      0.25, 0.25,
      R"([{"vertices": [0], "line": [1, 1, 0]}, {"vertices": [1], "plane": [0, 1, 2]}, {"vertices": [2]}])");
  CHECK(moves[0].y < -1e-4);
  CHECK(norm(cross(moves[0], {1, 1, 0})) < 1e-15);
  CHECK(moves[1].y < -1e-5);
  CHECK(dot(moves[1], {0, 1, 2}) == Approx(0).margin(1e-15));
  CHECK(moves[2] == Vec3d{});
  CHECK(moves[4].y - 0.5 * moves[0].y - 0.25 * moves[1].y == Approx(0.001));
}

TEST_CASE("a contact that is there twice doubles the summed correction, and no other") {
  const auto lift = [](const std::string& id) {
    return movesOf(startBare(ball({0, 0.009, 0}), R"({"type": "plane"}, {"type": "plane"})",
                             only(id, "position")))[0]
        .y;
  };
  CHECK(lift("volino-summed") == Approx(0.002));
  CHECK(lift("volino-sequential") == Approx(0.001));
  CHECK(lift("volino-global") == Approx(0.001).epsilon(0.001));
}

TEST_CASE("sequential correction depends on the order of its contacts, and global does not") {
  const auto middleMove = [](const std::string& id, const std::string& more, double side) {
    const std::string balls = ball({}) + "," + ball({0.019 * side, 0, 0}) + "," + ball({-0.019 * side, 0, 0});
    return movesOf(startBare(balls, "", only(id, "position", more)))[0].x;
  };
  CHECK(middleMove("volino-sequential", R"(, "sweeps": 1)", 1) == Approx(0.00025));
  CHECK(middleMove("volino-sequential", R"(, "sweeps": 1)", -1) == Approx(-0.00025));
  CHECK(middleMove("volino-global", "", 1) == Approx(0).margin(1e-15));
}

TEST_CASE("a stack of 34 takes thousands of sweeps, or 34 conjugate gradient iterations") {
  std::string balls = ball({0, 0.009, 0});
  for (int i = 1; i < 34; ++i) balls += "," + ball({0, 0.009 + 0.019 * i, 0});
  const auto iterations = [&](const std::string& id, const std::string& more) {
    Overrides overrides = only(id, "position", more);
    overrides.push_back("solver.options." + id + ".tolerance=1e-5");
    Runner runner = startBare(balls, kFloor, overrides);
    const long long count = countOf(advance(runner, 1), "responseIterations");
    CHECK(runner.state().positions[33].y - runner.model().positions[33].y ==
          Approx(0.034).margin(id == "volino-global" ? 1e-9 : 34e-5));
    return count;
  };
  CHECK(iterations("volino-summed", R"(, "sweeps": 10000)") == Approx(4578).margin(1));
  CHECK(iterations("volino-sequential", R"(, "sweeps": 10000)") == Approx(2287).margin(1));

  const trace::Recording recording;
  CHECK(iterations("volino-global", kExact) == 34);
  const auto first = std::ranges::find(recording.events, "conjugate gradients", &trace::TraceEvent::stage);
  REQUIRE(first != recording.events.end());
  CHECK(*first->residual > 0.001);  // It rises before it falls.
}

TEST_CASE("redundant contacts that disagree do not break the global solve") {
  // Two corners are 1 mm too near the floor, and the middle of their edge 2 mm too near a wire.
  Overrides overrides = only("volino-global", "position");
  overrides.emplace_back("solver.options.volino-global.pull=true");
  const Vectors moves = movesOf(startBare(
      R"({"type": "cable", "radius": 0.01, "path": [[-1,0.009,0], [1,0.009,0]]},
         {"type": "cable", "radius": 0.001, "path": [[0,0,-1], [0,0,1]], "pins": [{"vertices": [0, 1]}]})",
      kFloor, overrides));
  CHECK(moves[0].y == Approx(moves[1].y));
  CHECK(moves[0].y == Approx(0.0015).margin(0.0005));
}

/// In mm, after each step, of a ball that starts at rest 1 mm too near the floor.
std::vector<double> gapErrors(const std::string& correction, const std::string& integrator, int steps,
                              const std::string& more = "") {
  Overrides overrides = only("volino-global", correction, kExact + (R"(, "pull": true)" + more));
  overrides.push_back("solver.integrator=" + integrator);
  Runner runner = startBare(ball({0, 0.009, 0}), kFloor, overrides);
  std::vector<double> errors;
  for (int i = 0; i < steps; ++i) {
    advance(runner, 1);
    errors.push_back(1000 * (runner.state().positions[0].y - 0.01));
  }
  return errors;
}

auto near(const std::vector<double>& values) { return Catch::Approx(values).margin(5e-5); }

TEST_CASE("positions settle at once, speeds in one step, and accelerations in two") {
  {
    const trace::Recording recording;
    CHECK_THAT(gapErrors("position", "midpoint", 2), near({0, 0}));
    const auto event = std::ranges::find(recording.events, "position correction", &trace::TraceEvent::stage);
    REQUIRE(event != recording.events.end());
    CHECK(event->positions[0].y == Approx(0.01));  // Before the integrator has run.
  }
  CHECK_THAT(gapErrors("speed", "midpoint", 2), near({0, 0}));
  CHECK_THAT(gapErrors("acceleration", "midpoint", 3), near({-0.5, 0, 0}));
  CHECK_THAT(gapErrors("acceleration", "explicit-euler", 3), near({-1, 0, 0}));
  CHECK_THAT(gapErrors("acceleration", "symplectic-euler", 3), near({0, 0, 0}));
}

TEST_CASE("the printed acceleration correction jitters for ever with symplectic Euler") {
  const std::vector<double> errors =
      gapErrors("acceleration", "symplectic-euler", 40, R"(, "asPrinted": true)");
  CHECK(std::abs(errors[39]) == Approx(1.0 / 3));
  CHECK(errors[38] == Approx(-errors[39]));
}

TEST_CASE("with the implicit contact term the error decays by 0.535 in a step") {
  const std::vector<double> e = gapErrors("acceleration", "implicit-euler", 6);
  CHECK_THAT(std::vector(e.begin(), e.begin() + 3), near({-0.7143, -0.4286, -0.2245}));
  // It spirals in, so the factor is the root of a ratio of determinants.
  CHECK(std::sqrt((e[3] * e[5] - e[4] * e[4]) / (e[2] * e[4] - e[3] * e[3])) == Approx(0.535).margin(5e-4));
}

TEST_CASE("contacts let go, unless they are the paper's equalities") {
  const auto speed = [](const std::string& pull) {
    Runner runner = startBare(ball({0, 0.01, 0}, {0, 0.1, 0}), kFloor,
                              {"solver.response=volino-global", "solver.options.volino-global.pull=" + pull});
    advance(runner, 30);
    return runner.state().velocities[0].y;
  };
  CHECK(speed("false") == Approx(0.1));
  CHECK(speed("true") < 0.09);
}

TEST_CASE("Volino's friction holds up to tan θ = μ, and slides by Coulomb's law beyond") {
  const auto speedAfterASecond = [](double degrees) {
    Runner runner = startOnSlope("volino-global", degrees, 100);
    advance(runner, 100);
    return runner.state().velocities[4].x;
  };
  CHECK(speedAfterASecond(26.5) == Approx(0).margin(1e-3));
  CHECK(speedAfterASecond(26.7) > 0.02);
  CHECK(speedAfterASecond(30) == Approx(0.670).margin(0.002));
}

TEST_CASE("global correction holds the gaps of a pile that sequential correction lets sink") {
  // Eight sheets, under a ninth that weighs as much as 26.
  const auto leastGap = [](const std::string& id) {
    std::string sheets;
    for (int i = 0; i < 9; ++i) {
      sheets += std::string(i > 0 ? "," : "") +
                R"({"type": "cloth", "grid": {"size": [0.3, 0.3], "vertices": [2, 2]},
          "position": [0, )" +
                std::to_string(0.002 + 0.004 * i) + R"(, 0], "material": {"density": )" +
                (i < 8 ? "0.2" : "5.2") + "}}";
    }
    Runner runner = startBare(sheets, kFloor, {"solver.response=" + id, "gravity=[0,-10,0]", "fps=240"});
    advance(runner, 60);
    return GapGauge(runner.model()).least(runner.state()).value();
  };
  CHECK(leastGap("volino-global") > 0.95);
  CHECK(leastGap("volino-sequential") < 0.8);
}

}  // namespace
}  // namespace pleat::test
