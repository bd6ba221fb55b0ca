// The barrier, impact zone optimisation, and the cascade.
#include <cmath>

#include "responses/runs.hpp"
#include "textbook/responses/barrier/log_barrier.hpp"

namespace pleat::test {
namespace {

/// Two unit masses 0.1 apart, which would end 0.1 past each other. They touch at 0.01.
Runner headOn(const std::string& response, const Overrides& overrides = {}) {
  return bench(response,
               ball({0.05, 0, 0}, {-10, 0, 0}, 0.005) + "," + ball({-0.05, 0, 0}, {10, 0, 0}, 0.005), "",
               overrides);
}

double gapOf(const std::vector<Vec3d>& x) { return x[0].x - x[1].x; }

constexpr const char* kSheets = R"(
    {"type": "cloth", "grid": {"size": [0.4, 0.4], "vertices": [6, 6]}, "position": [0, 0.1, 0]},
    {"type": "cloth", "grid": {"size": [0.3, 0.3], "vertices": [5, 5]}, "position": [0.02, 0.25, 0],
     "rotation": [20, 30, 0], "velocity": [0.3, -6, 0], "material": {"density": 0.5}})";

TEST_CASE("the barrier's iterates stay on the safe side, and reach its minimum") {
  const std::string descent = GENERATE("linear-gaps", "gradient");
  const double rho = GENERATE(1e-3, 1e-4);
  CAPTURE(descent, rho);
  Runner runner =
      headOn("barrier",
             {R"(solver.options.barrier={"reach": 4, "tolerance": 1e-6, "rho": )" + std::to_string(rho) + "}",
              "solver.options.barrier.descent=" + descent, "solver.options.barrier.maxIterations=5000"});
  for (const trace::TraceEvent& event : eventsOf(runner, "descent")) CHECK(gapOf(event.positions) > 0);
  CHECK(gapOf(runner.state().positions) == Approx((-0.1 + std::sqrt(0.01 + 8 * rho)) / 2).margin(1e-7));
}

TEST_CASE("the barrier's force is the slope of its energy, and balances where it says") {
  const LogBarrier barrier{0.3, 2};
  for (const double d : {0.1, 0.999, 1.0, 1.5, 1.999, 2.5}) {
    CHECK((barrier.energy(d - 1e-6) - barrier.energy(d + 1e-6)) / 2e-6 ==
          Approx(barrier.force(d)).margin(1e-6));
  }
  for (const double free : {-3.0, 0.0, 0.5, 1.2, 2.5}) {
    const double f = barrier.balance(free, 0.7);
    CHECK(f == Approx(barrier.force(free + 0.7 * f)));
  }
}

TEST_CASE("a barrier that is stopped early has crossed nothing, and says that it held bodies back") {
  Runner runner = bench("barrier", kSheets, kFloor, {"solver.options.barrier.maxIterations=1"});
  const Audit audit(runner, 12);
  CHECK(audit.contacts > 5);
  CHECK(audit.crossings == 0);
  CHECK(warns(runner, "held bodies back"));
}

TEST_CASE("the barrier does not slow what moves less than its tolerance") {
  Runner runner = bench("barrier", ball({0, 1, 0}, {1e-5, 0, 0}, 0.01), kFloor);
  advance(runner, 10);
  CHECK(runner.state().velocities[0].x == Approx(1e-5));
}

TEST_CASE("the augmented Lagrangian leaves no violation, where the same penalty alone does") {
  Runner runner = headOn("augmented-lagrangian", {"solver.options.augmented-lagrangian.tolerance=0"});
  const std::vector<trace::TraceEvent> events = eventsOf(runner, "descent");
  CHECK(events.size() == 500);
  CHECK(gapOf(events.front().positions) < 0);  // It comes from the forbidden side.
  CHECK(gapOf(runner.state().positions) == Approx(0.01));
  CHECK(events.back().active.at(0).strength == Approx(0.055));

  Runner penalty = headOn("augmented-lagrangian",
                          {R"(solver.options.augmented-lagrangian={"multipliers": false, "maxRounds": 1})"});
  advance(penalty, 1);
  CHECK(gapOf(penalty.state().positions) == Approx(0.01 - 0.11 / 21));  // The overlap over 1 + 2ρ.
}

TEST_CASE("frozen zones leave the gap that they started with") {
  Runner runner = headOn("frozen-zones");
  advance(runner, 1);
  CHECK(gapOf(runner.state().positions) == 0.1);
}

TEST_CASE("geometric impulses move only the vertices in collision, by their inverse masses") {
  const std::string order = GENERATE("gauss-seidel", "jacobi");
  Runner runner =
      bench("geometric-impulse",
            ball({0.05, 0, 0}, {-10, 0, 0}, 0.005) + "," + ball({-0.05, 0, 0}, {10, 0, 0}, 0.005, 3) + "," +
                ball({0, 1, 0}, {1, 0, 0}, 0.005),
            "", {"solver.options.geometric-impulse.order=" + order});
  advance(runner, 1);
  const std::vector<Vec3d>& x = runner.state().positions;
  CHECK(x[0].x == Approx(-0.05 + 0.11 * 0.75));
  CHECK(x[1].x == Approx(0.05 - 0.11 * 0.25));
  CHECK(x[2] == Vec3d{0.01, 1, 0});
}

TEST_CASE("Jacobi's sweep treats two equal collisions alike, and Gauss and Seidel's does not") {
  const auto middleAfterOneSweep = [](const std::string& order) {
    Runner runner = bench("geometric-impulse",
                          ball({-0.02, 0, 0}, {1.5, 0, 0}, 0.005) + "," + ball({}, {}, 0.005) + "," +
                              ball({0.02, 0, 0}, {-1.5, 0, 0}, 0.005),
                          "", {"solver.options.geometric-impulse.order=" + order});
    return std::abs(eventsOf(runner, "projection").front().positions[1].x);
  };
  CHECK(middleAfterOneSweep("jacobi") < 1e-15);
  CHECK(middleAfterOneSweep("gauss-seidel") > 1e-3);
}

TEST_CASE("impact zone optimisation adds no kinetic energy to sheets that strike a ball") {
  const std::string response = GENERATE("geometric-impulse", "augmented-lagrangian", "cascade");
  CAPTURE(response);
  Runner runner = bench(response, kSheets, R"({"type": "sphere", "radius": 0.1, "position": [0, -0.01, 0]})",
                        {"solver.substeps=3"});
  const auto kinetic = [&] {
    double sum = 0;
    for (size_t i = 0; i < runner.model().masses.size(); ++i)
      sum += runner.model().masses[i] * dot(runner.state().velocities[i], runner.state().velocities[i]) / 2;
    return sum;
  };
  const double before = kinetic();
  for (int frame = 0; frame < 10; ++frame) {
    CHECK_FALSE(advance(runner, 1).unresolved);
    CHECK(kinetic() < 1.001 * before);
  }
  CHECK(kinetic() < 0.5 * before);
  CHECK(runner.countCrossings() == 0);
}

TEST_CASE("each stage of the cascade runs only when the one before has failed, and is counted") {
  const auto stagesOf = [](const std::string& obstacles, const std::string& more) {
    Runner runner = bench("cascade", kSheets, obstacles, {more});
    const Audit audit(runner, 12);
    CHECK(audit.crossings == 0);
    return std::array{countOf(audit.last, "stepsOptimised") > 0,
                      countOf(audit.last, "stepsWithRigidZones") > 0,
                      countOf(audit.last, "stepsWithFrozenZones") > 0};
  };
  CHECK(stagesOf(kFloor, "solver.options.cascade.maxRounds=50") == std::array{true, false, false});
  CHECK(stagesOf("", "solver.options.cascade.maxRounds=0") == std::array{false, true, false});
  CHECK(stagesOf(R"({"type": "plane"}, {"type": "box", "size": [0.1, 0.1, 0.1], "position": [0, 0.5, 0],
                     "keyframes": [{"time": 0.1, "translation": [0, -0.5, 0]}]})",
                 "solver.options.cascade.optimiser=augmented-lagrangian") == std::array{true, true, true});
}

}  // namespace
}  // namespace pleat::test
