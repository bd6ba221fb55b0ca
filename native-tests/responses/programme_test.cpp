// QP-Collide, and its active set.
#include <cmath>
#include <numbers>

#include "linalg/quadratic_programme.hpp"
#include "responses/runs.hpp"
#include "support/collisions.hpp"

namespace pleat::test {
namespace {

using Kind = SaddlePointSolver::Kind;
using Swap = ActiveSetSettings::Swap;

/// A definite K that couples two particles, and rows that u = 0 satisfies.
struct RandomProgramme {
  RandomProgramme(Dice& dice, int rowCount) {
    system.reset(2);
    for (int k = 0; k < 8; ++k) {
      const std::array g{dice.vector(), dice.vector()};
      for (int b = 0; b < 4; ++b) system.add(b / 2, b % 2, Mat3::outer(g[b / 2], g[b % 2]));
    }
    system.rightSide = {dice.vector() * 5, dice.vector() * 5};
    for (int r = 0; r < rowCount; ++r)
      rows.push_back({{{0, dice.vector()}, {1, dice.vector()}}, std::abs(dice.number()), 1e-6});
  }

  ActiveSetResult solve(Kind kind, const ActiveSetSettings& settings, Vectors& u) const {
    const SaddlePointSolver solver(system, kind, 1e-11);
    u.assign(2, {});
    solver.solve({}, u, {});
    return solveByActiveSet(solver, rows, settings, u);
  }

  LinearSystem system;
  std::vector<ConstraintRow> rows;
};

TEST_CASE("every solver and safe way of swapping meets the same conditions of optimality") {
  Dice dice(5);
  int active = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const RandomProgramme programme(dice, 6);
    Vectors u;
    const ActiveSetResult result = programme.solve(Kind::Schur, {Swap::One, 1000, 1000}, u);
    REQUIRE(result.converged);
    active += result.active;
    Vectors balance = programme.system.rightSide;
    for (int i = 0; i < 2; ++i) {
      for (const auto& [j, block] : programme.system.rows[i]) balance[i] -= block * u[j];
    }
    for (size_t r = 0; r < programme.rows.size(); ++r) {
      const ConstraintRow& row = programme.rows[r];
      const double lambda = result.multipliers[r];
      CHECK(lambda >= 0);
      CHECK(row.excess(u) - row.give * lambda < 1e-6);
      CHECK(std::abs(lambda * (row.excess(u) - row.give * lambda)) < 1e-6);
      for (const auto& [i, entry] : row.entries) balance[i] -= entry * lambda;
    }
    CHECK(norm(balance[0]) + norm(balance[1]) < 1e-8);

    for (const Kind kind : {Kind::Schur, Kind::ConjugateGradients, Kind::BiconjugateGradients}) {
      Vectors other;
      CHECK(programme.solve(kind, {Swap::AllWhileItHelps, 1000, 1000}, other).converged);
      CHECK(norm(other[0] - u[0]) + norm(other[1] - u[1]) < 1e-6);
    }
  }
  CHECK(active > 200);
}

TEST_CASE("swapping all wrong rows can cycle, and dropping those that toggle ends it with a violation") {
  Dice dice(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const RandomProgramme programme(dice, 9);
    Vectors u;
    if (programme.solve(Kind::Schur, {Swap::All, 600, 1000}, u).iterations < 600)
      continue;  // Only 2⁹ sets exist.
    CHECK(programme.solve(Kind::Schur, {Swap::AllWhileItHelps, 600, 1000}, u).converged);
    const ActiveSetResult dropped = programme.solve(Kind::Schur, {Swap::All, 600, 4}, u);
    CHECK(dropped.iterations < 600);
    CHECK(dropped.dropped > 0);
    CHECK(
        std::ranges::any_of(programme.rows, [&](const ConstraintRow& row) { return row.excess(u) > 1e-3; }));
    return;
  }
  FAIL("no programme cycled");
}

TEST_CASE("a contact pushes just enough, and lets go when it would have to pull") {
  const std::string solver = GENERATE("schur", "cg", "bicg");
  const auto land = [&](double speed) {
    return bench("qp-collide", ball({0, 0.02, 0}, {0, speed, 0}, 0.01), kFloor,
                 {"gravity=[0,-10,0]", "solver.options.qp-collide.regularisation=0",
                  "solver.options.qp-collide.solver=" + solver});
  };
  Runner falling = land(-2);
  CHECK(eventsOf(falling, "programme").front().active.at(0).strength == Approx(1.1));
  CHECK(falling.state().velocities[0].y == Approx(-2 + 1));
  Runner rising = land(2);
  CHECK(eventsOf(rising, "programme").front().active.empty());
  CHECK(rising.state().velocities[0].y == Approx(1.9));
}

TEST_CASE("a cable slides off a smooth cylinder as the closed form says") {
  // The axis of the cable, 2 m long, with one end 0.1 m lower than the other.
  constexpr double kRadius = 0.1035;
  const double tail = (2 - std::numbers::pi * kRadius) / 2;
  std::string path = list({-kRadius, 0.05 - tail, 0});
  for (int i = 0; i <= 90; ++i) {
    const double angle = std::numbers::pi * i / 90;
    path += "," + list({-kRadius * std::cos(angle), kRadius * std::sin(angle), 0});
  }
  // The roller's 75 sides are smooth enough. At each edge of a built-in cylinder, the cable loses speed.
  Runner runner = gallery(
      "cylinder",
      {"fps=100", "solver.substeps=100", "obstacles.1.position=[0,0,0]", "obstacles.0.position=[0,-2,0]",
       R"(bodies.0={"type": "cable", "radius": 0.003, "vertices": 80, "path": [)" + path + "," +
           list({kRadius, -0.05 - tail, 0}) +
           R"(], "material": {"density": 0.5, "springStiffness": 1e5, "bend": 0, "damping": 0}})"});
  CHECK_FALSE(advance(runner, 50).unresolved);
  const std::vector<Vec3d>& x = runner.state().positions;
  CHECK((x.front().y - x.back().y) / 2 == Approx(0.05 * std::cosh(std::sqrt(10.0) * 0.5)).epsilon(0.02));
}

TEST_CASE("strain rows hold a hanging chain to 10%, and carry what its springs do not") {
  Runner runner = gallery("hanging-cable", {"fps=50", "solver.substeps=1"});
  advance(runner, 500);
  const std::vector<double> forces = numbersOf(eventsOf(runner, "programme").front(), "strain force");
  const std::vector<Vec3d>& x = runner.state().positions;
  CHECK(x[0].y - x[10].y == Approx(2.375).epsilon(0.001));
  CHECK(x[0].y - x[1].y == Approx(0.35).epsilon(0.001));
  CHECK(x[11].y - x[21].y == Approx(1.1).epsilon(0.001));
  REQUIRE(forces.size() == 10);
  for (int i = 0; i < 10; ++i) {
    CHECK(forces[i] == Approx(9.6 - i).margin(0.005));
    CHECK(x[11 + i].y - x[12 + i].y <= 0.11);
  }
}

TEST_CASE("rows limit compression and the strain rate, and keep momentum") {
  // Two particles 1 m apart on a spring without stiffness, which would change its length by 0.5 m in a step.
  const auto [speed, option, length] =
      GENERATE(table<double, std::string, double>({{-50, "compression=1", 0.5},
                                                   {-50, "compression=0.1", 0.9},
                                                   {50, "compression=0.1", 1.5},
                                                   {-50, "strainRate=0.02", 0.98},
                                                   {50, "strainRate=0.02", 1.02}}));
  CAPTURE(speed, option);
  Runner runner = bench("qp-collide",
                        R"({"type": "springs", "springs": [{"ends": [0, 1], "stiffness": 1e-6}],
      "particles": [{"position": [0, 0, 0], "mass": 3}, {"position": [1, 0, 0], "mass": 1, "velocity": )" +
                            list({speed, 0, 0}) + "}]}",
                        "", {"solver.options.qp-collide." + option});
  advance(runner, 1);
  CHECK(runner.state().positions[1].x - runner.state().positions[0].x == Approx(length).margin(1e-5));
  CHECK(momentum(runner).x == Approx(speed));
}

TEST_CASE("pins are rows that may pull: three for a fixed particle, two on a line and one in a plane") {
  const auto [slide, rows, velocity] =
      GENERATE(table<std::string, int, Vec3d>({{"", 3, {}},
                                               {R"(, "line": [1, 1, 0])", 2, {-0.05, -0.05, 0}},
                                               {R"(, "plane": [0, 1, 1])", 1, {0, -0.05, 0.05}}}));
  Runner runner = bench("qp-collide", ball({}, {}, 0.01), "",
                        {"gravity=[0,-10,0]", R"(bodies.0.pins=[{"vertices": [0])" + slide + "}]"});
  CHECK(countOf(advance(runner, 1), "pinRows") == rows);
  CHECK(norm(runner.state().velocities[0] - velocity) < 1e-9);
}

TEST_CASE("three dependent rows are solved, and share the load") {
  Runner runner = gallery("dependent-contacts");
  CHECK(Audit(runner, 60).crossings == 0);
  const std::vector<trace::TracedContact> active = eventsOf(runner, "programme").back().active;
  REQUIRE(active.size() == 3);
  const double weight = 10 * (runner.model().masses[0] + runner.model().masses[1]) / 240;
  CHECK(active[0].strength + active[1].strength + active[2].strength == Approx(weight));
  CHECK(runner.warnings().empty());
}

TEST_CASE("dependent rows that disagree need the regularisation") {
  LinearSystem system;
  system.reset(1);
  system.add(0, 0, Mat3::diagonal(1));
  const double give = GENERATE(0.0, 1e-3);
  const std::array<ConstraintRow, 3> rows{
      {{{{0, {1, 0, 0}}}, -1, give}, {{{0, {0, 1, 0}}}, -1, give}, {{{0, {0.5, 0.5, 0}}}, -2, give}}};
  Vectors u(1);
  std::array<double, 3> multipliers{};
  const SaddlePointSolver solver(system, Kind::Schur, 1e-8);
  const std::array<const ConstraintRow*, 3> all{&rows[0], &rows[1], &rows[2]};
  CHECK(solver.solve(all, u, multipliers).converged == (give > 0));
}

TEST_CASE("rows that are dropped are reported") {
  Runner runner = gallery("cylinder", {"solver.options.qp-collide.maxToggles=0"});
  CHECK(countOf(advance(runner, 30), "droppedRows") > 0);
  CHECK(warns(runner, "dropped"));
}

}  // namespace
}  // namespace pleat::test
