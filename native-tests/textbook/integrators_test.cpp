#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>

#include "support/scenes.hpp"
#include "support/textbook.hpp"
#include "textbook/dynamics/integrator.hpp"
#include "textbook/dynamics/materials.hpp"

namespace pleat::test {
namespace {

/// A mass of 1 kg on a spring of 100 N/m and 1 m, stretched by 0.1 m, so ω = 10.
Runner oscillator(const std::string& integrator, double stepsPerSecond, Overrides more = {}) {
  more.insert(more.begin(), {"solver.integrator=" + integrator, "fps=" + std::to_string(stepsPerSecond),
                             "bodies.0.particles.1.position.0=1.1"});
  return start(chainScene(1, 1, 100, 1), more);
}

double order(const std::string& integrator, const Overrides& more = {}) {
  const auto worstError = [&](int steps) {
    Runner runner = oscillator(integrator, steps, more);
    double worst = 0;
    for (int i = 1; i <= steps; ++i) {
      advance(runner, 1);
      worst = std::max(worst, std::abs(runner.state().positions[1].x - 1 - 0.1 * std::cos(10.0 * i / steps)));
    }
    return worst;
  };
  return std::log2(worstError(500) / worstError(2000)) / 2;
}

TEST_CASE("each integrator has its order") {
  for (const char* id : {"explicit-euler", "symplectic-euler", "implicit-euler", "implicit-banded", "xpbd"}) {
    CAPTURE(id);
    CHECK(order(id) == Approx(1).margin(0.1));
  }
  CHECK(order("midpoint") == Approx(2).margin(0.1));
  CHECK(order("verlet") == Approx(2).margin(0.1));
  CHECK(order("verlet", {"solver.options.verlet.startUp=false"}) == Approx(1).margin(0.1));
  CHECK(order("rk4") == Approx(4).margin(0.1));
}

TEST_CASE("explicit Euler gains the energy that implicit Euler loses") {
  const auto ratio = [](const std::string& integrator) {
    Runner runner = oscillator(integrator, 100);
    advance(runner, 100);
    return energy(runner) / 0.5;
  };
  CHECK(ratio("explicit-euler") == Approx(2.7048).margin(5e-5));  // (1 + ω²Δt²)¹⁰⁰
  CHECK(ratio("implicit-euler") == Approx(0.3697).margin(5e-5));
  CHECK(ratio("implicit-banded") == Approx(0.3697).margin(5e-5));
  CHECK(ratio("midpoint") == Approx(std::pow(1 + 1e-4 / 4, 100)).margin(1e-9));
}

TEST_CASE("explicit Euler overshoots a decay beyond a step of 1 / k, and diverges beyond 2 / k") {
  const auto speedAfter = [](double kTimesStep, int steps) {
    Runner runner = start(R"({"version": 1, "fps": 100, "gravity": [0, 0, 0],
        "solver": {"response": "none", "integrator": "explicit-euler", "substeps": 1},
        "bodies": [{"type": "cable", "path": [[0,0,0], [1,0,0]], "velocity": [0, 1, 0]}]})",
                          {"bodies.0.material.drag=" + std::to_string(100 * kTimesStep)});
    advance(runner, steps);
    return runner.state().velocities[0].y;
  };
  CHECK(speedAfter(0.5, 3) == Approx(0.125));
  CHECK(speedAfter(1.5, 3) == Approx(-0.125));
  CHECK(speedAfter(2.1, 20) == Approx(std::pow(1.1, 20)));
}

TEST_CASE("explicit Euler spirals outward round a circle in phase space, however short the step") {
  Runner runner = oscillator("explicit-euler", GENERATE(100, 10000));
  for (int i = 0; i < 200; ++i) {
    const double before = energy(runner);
    advance(runner, 1);
    REQUIRE(energy(runner) > before);
  }
}

TEST_CASE("symplectic Euler's energy wobbles and never drifts") {
  Runner runner = oscillator("symplectic-euler", 100);
  double least = 1;
  double most = 1;
  for (int i = 0; i < 10000; ++i) {
    advance(runner, 1);
    least = std::min(least, energy(runner) / 0.5);
    most = std::max(most, energy(runner) / 0.5);
  }
  CHECK(least == Approx(1 / 1.05).margin(1e-4));  // 1 / (1 ± ωΔt / 2)
  CHECK(most == Approx(1 / 0.95).margin(1e-4));
}

TEST_CASE("a chain explodes just past the stability limit") {
  const auto worstDisplacement = [](const std::string& integrator, double dt) {
    Runner runner = start(chainScene(20, 0.05, 1000, 10),
                          {"solver.integrator=" + integrator, "fps=" + std::to_string(1 / dt),
                           "bodies.0.particles.20.position.0=200.001"});
    double worst = 0;
    for (int step = 0; step < 200 && worst <= 1; ++step) {
      advance(runner, 1);
      for (int i = 0; i <= 20; ++i) worst = std::max(worst, std::abs(runner.state().positions[i].x - 10 * i));
    }
    return worst;
  };
  // The fastest mode has ω = 282.01, and the limits are 2 / ω and 2√2 / ω.
  for (const auto& [id, limit] :
       {std::pair{"symplectic-euler", 7.092e-3}, {"verlet", 7.092e-3}, {"rk4", 10.029e-3}}) {
    CAPTURE(id);
    CHECK(worstDisplacement(id, 0.98 * limit) < 0.002);
    CHECK(worstDisplacement(id, 1.02 * limit) > 1);
  }
  for (const char* id : {"implicit-euler", "implicit-banded", "xpbd"})
    CHECK(worstDisplacement(id, 1) < 0.002);
}

/// A stiff anchored cable at rest, whose tip is pulled with 1 N.
struct PulledCable {
  int count = 100;
  Model model = modelFrom(chainScene(count, 0.007, 1.38e6, 1));
  Forces forces = makeForces(model);
  Mobility mobility{model.masses, model.masses.size()};
  Vectors previousChange{};

  Step step() {
    forces.weights.back() = {1, 0, 0};
    mobility.setFreedom(0, Mobility::kHeld);
    return {0.025, forces, mobility, previousChange};
  }
  Motion advance(std::string_view id, const OptionValues& options = {}) {
    return makeMethod<IntegratorRole>(id, options)->advance(step(), model.positions, model.velocities);
  }
};

TEST_CASE("conjugate gradients reach one more particle of a cable in each iteration") {
  PulledCable cable;
  const auto capped = [&](double iterations) {
    return cable.advance("implicit-euler",
                         {{"maxIterations", iterations}, {"precondition", false}, {"tolerance", 1e-12}});
  };
  for (const int iterations : {1, 7, 99}) {
    const Motion motion = capped(iterations);
    CHECK(std::ranges::count_if(motion.v1, [](const Vec3d& v) { return v.x != 0; }) == iterations);
    CHECK(motion.solve.residual > 0.9);
    CHECK_FALSE(motion.solve.converged);
  }
  CHECK(capped(100).solve.residual < 1e-8);
  CHECK(capped(100).v1.back().x == Approx(0.0028215).margin(5e-8));
  CHECK(cable.advance("implicit-banded").v1.back().x == Approx(0.0028215).margin(5e-8));
}

TEST_CASE("a warm start from the answer needs no iteration") {
  PulledCable cable;
  cable.previousChange = cable.advance("implicit-banded").v1;
  CHECK(cable.advance("implicit-euler").solve.iterations == 0);
  CHECK(cable.advance("implicit-euler", {{"warmStart", false}}).solve.iterations >= 99);
}

TEST_CASE("the banded solve makes one block product for each spring") {
  for (const int count : {100, 1000}) {
    PulledCable cable{count};
    LinearSystem system;
    lineariseBackwardEuler(cable.step(), cable.model.positions, cable.model.velocities, Derivative::Definite,
                           system);
    Vectors change;
    CHECK(solveBanded(system, findBand(system), change) == count);
  }
}

TEST_CASE("the banded solve equals conjugate gradients on chains in any order, rings and bent cables") {
  const std::string scene =
      R"({"version": 1, "solver": {"response": "none", "options": {"implicit-euler": {"tolerance": 1e-13}}},
    "bodies": [
      {"type": "springs", "pins": [{"vertices": [2], "line": [1, 1, 0]}],
       "particles": [{"position": [2,0,1]}, {"position": [4,0,0]}, {"position": [0,0,0]}, {"position": [3,1,0]}, {"position": [1,0,0]}],
       "springs": [{"ends": [0,3], "damping": 1}, {"ends": [2,4]}, {"ends": [3,1]}, {"ends": [4,0]}]},
      {"type": "cable", "path": [[0,2,0], [1,2,0], [1,2,1]], "vertices": 15, "pins": [{"vertices": [0, 1]}], "material": {"bend": 0.01}},
      {"type": "cable", "path": [[0,3,0], [1,3,0], [1,3,1], [0,3,0]], "vertices": 6, "pins": [{"vertices": [0]}], "material": {"bend": 0}}]})";
  Runner iterative = start(scene);
  Runner direct = start(scene, {"solver.integrator=implicit-banded"});
  advance(iterative, 20);
  advance(direct, 20);
  REQUIRE(direct.state().positions[1].y < -0.3);
  for (size_t i = 0; i < direct.positions().size(); ++i) {
    CHECK(direct.positions()[i] == Approx(iterative.positions()[i]).margin(1e-7));
  }
}

TEST_CASE("Verlet retraces its path when its two positions are swapped") {
  PulledCable chain{3, modelFrom(chainScene(3, 1, 100, 1), {"bodies.0.particles.3.position=[3, 1, 0.5]"})};
  chain.previousChange.resize(4);
  const auto verlet = makeMethod<IntegratorRole>("verlet");
  Motion motion{{}, chain.model.positions, chain.model.velocities};
  for (int i = 0; i < 100; ++i) motion = verlet->advance(chain.step(), motion.x1, motion.v1);
  REQUIRE(norm(motion.x1[3] - chain.model.positions[3]) > 0.1);
  motion = {{}, motion.x0, addScaled(Vectors(4), motion.v1, -1)};
  for (int i = 1; i < 100; ++i) motion = verlet->advance(chain.step(), motion.x1, motion.v1);
  CHECK(norm(motion.x1[3] - chain.model.positions[3]) < 1e-10);
}

TEST_CASE("projection restores a length exactly, and leaves the centre of mass") {
  Runner runner = start(chainScene(1, 1, 100, 1),
                        {"solver.integrator=verlet", "solver.options.verlet.project=true", "bodies.0.pins=[]",
                         R"(bodies.0.particles.1={"position": [1.2, 0, 0], "mass": 3})"});
  advance(runner, 1);
  CHECK(runner.state().positions[0].x == Approx(0.15).margin(1e-12));
  CHECK(runner.state().positions[1].x == Approx(1.2 - 0.05).margin(1e-12));
}

TEST_CASE("XPBD settles at F / k whatever the step and the sweeps") {
  const double fps = GENERATE(5.0, 50.0, 500.0);
  const std::string sweeps = GENERATE("1", "50");
  Runner runner = oscillator("xpbd", fps,
                             {"gravity=[10,0,0]", "bodies.0.particles.1.position.0=1",
                              "bodies.0.springs.0.damping=10", "solver.options.xpbd.sweeps=" + sweeps});
  advance(runner, static_cast<int>(6 * fps));
  CHECK(runner.state().positions[1].x == Approx(1.1).margin(1e-6));
}

TEST_CASE("every integrator follows a damped spring") {
  const std::string id(GENERATE(from_range(idsOf("integrator"))));
  CAPTURE(id);
  Runner runner = oscillator(id, 10000, {"bodies.0.springs.0.damping=4"});
  advance(runner, 5000);
  const double omega = std::sqrt(96.0);
  const double exact = 0.1 * std::exp(-1.0) * (std::cos(omega / 2) + 2 / omega * std::sin(omega / 2));
  CHECK(runner.state().positions[1].x - 1 == Approx(exact).margin(1e-4));  // First order leaves ωΔt · 0.1 m.
}

TEST_CASE("integrators that claim to keep momentum do") {
  const std::string id = GENERATE(from_range(idsClaiming("integrator", Claim::KeepsMomentum)));
  CAPTURE(id);
  Runner runner =
      start(chainScene(4, 0.5, 100, 1),
            {"solver.integrator=" + id, "fps=500", "bodies.0.pins=[]", "bodies.0.springs.1.damping=1",
             R"(bodies.0.particles.2={"position": [2, 1, 0], "mass": 2, "velocity": [1, 2, 3]})"});
  advance(runner, 200);
  REQUIRE(norm(runner.state().velocities[0]) > 0.1);
  CHECK(norm(momentum(runner) - Vec3d{2, 4, 6}) < 1e-9);
}

TEST_CASE("a run that diverges says why, and keeps its last finite state") {
  Runner runner = oscillator("explicit-euler", 5);
  CHECK_THAT(runner.warnings().at(0), Catch::Contains("solver.substeps") && Catch::Contains("may diverge"));
  State last;
  FrameReport report;
  for (int i = 0; i < 1000 && report.divergence.empty(); ++i) {
    last = runner.state();
    report = runner.step();
  }
  CHECK_THAT(report.divergence, Catch::Contains("body-0") && Catch::Contains("raise solver.substeps"));
  CHECK(runner.state().frame == last.frame);
  CHECK(runner.state().positions == last.positions);
  CHECK(std::isfinite(energy(runner)));
  CHECK(energy(runner) > 1e6);  // Nothing held it back on the way.
}

}  // namespace
}  // namespace pleat::test
