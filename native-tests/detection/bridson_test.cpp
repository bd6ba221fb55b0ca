#include <catch2/catch.hpp>
#include <cmath>

#include "support/textbook.hpp"

namespace pleat::test {
namespace {

Runner startWith(const std::string& bodies, const std::string& obstacles, const Overrides& overrides = {}) {
  return start(R"({"version": 1, "solver": {"response": "bridson"}, "bodies": [)" + bodies +
                   R"(], "obstacles": [)" + obstacles + "]}",
               overrides);
}

constexpr const char* kFloor = R"({"type": "plane"})";
constexpr const char* kPatch =
    R"({"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [3, 3]}, "position": [0, 0.002, 0]})";
constexpr const char* kBall =
    R"({"type": "springs", "radius": 0.01, "particles": [{"position": [0, 0.004, 0], "mass": 0.001}]})";
constexpr const char* kTwoSheets = R"(
    {"type": "cloth", "grid": {"size": [0.4, 0.4], "vertices": [6, 6]}, "position": [0, 0.32, 0]},
    {"type": "cloth", "grid": {"size": [0.3, 0.3], "vertices": [5, 5]}, "position": [0.02, 0.45, 0], "rotation": [20, 30, 0],
     "velocity": [0.3, -2, 0], "material": {"density": 0.5}})";

/// Checks every frame with the exact crossing test, and returns the most contacts.
int runClean(Runner& runner, int frames) {
  int contacts = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const FrameReport report = advance(runner, 1);
    contacts = std::max(contacts, report.contacts);
    CAPTURE(frame);
    REQUIRE_FALSE(report.unresolved);
    REQUIRE(runner.countCrossings() == 0);
  }
  return contacts;
}

TEST_CASE("repulsion removes a tenth of the overlap in a step, or less if its spring is soft") {
  const auto lift = [](const std::string& stiffness) {
    Runner runner = startWith(
        kBall, kFloor,
        {"gravity=[0,0,0]", "fps=100", "solver.substeps=1", "solver.options.bridson.stiffness=" + stiffness});
    advance(runner, 1);
    return runner.state().positions[0].y - 0.004;
  };
  CHECK(lift("1e9") == Approx(0.1 * 0.006));
  CHECK(lift("0.5") == Approx(0.01 * 0.01 * 0.5 * 0.006 / 0.001));  // Δt² k d / m
}

TEST_CASE("a ball leaves the floor with its restitution") {
  const double restitution = GENERATE(0.0, 0.5);
  Runner runner = startWith(kBall, kFloor,
                            {"gravity=[0,0,0]", "bodies.0.position=[0,0.1,0]", "bodies.0.velocity=[0,-30,0]",
                             "contact.restitution=" + std::to_string(restitution)});
  advance(runner, 2);
  CHECK(runner.state().velocities[0].y == Approx(30 * restitution).margin(1e-9));
}

TEST_CASE("friction holds below its angle, slides above it, and lets go at an event") {
  const auto speedAfterASecond = [](double degrees, const std::string& more) {
    const double angle = degrees * std::acos(-1.0) / 180;
    Runner runner = startWith(kPatch, kFloor,
                              {"contact.friction=0.5", more,
                               "gravity=[" + std::to_string(9.81 * std::sin(angle)) + "," +
                                   std::to_string(-9.81 * std::cos(angle)) + ",0]"});
    advance(runner, 60);
    return runner.state().velocities[4].x;
  };
  CHECK(speedAfterASecond(25, "name=sticks") == Approx(0).margin(1e-6));
  CHECK(speedAfterASecond(30, "name=slides") == Approx(0.6571).epsilon(0.01));
  CHECK(speedAfterASecond(30, "obstacles.0.friction=0.2") == Approx(3.2059).epsilon(0.01));
  CHECK(speedAfterASecond(25, R"(events=[{"time": 0.5, "set": {"contact.friction": 0}}])") ==
        Approx(2.0729).epsilon(0.01));
}

TEST_CASE("a moving floor carries what lies on it") {
  Runner runner =
      startWith(kPatch, R"({"type": "plane", "keyframes": [{"time": 2, "translation": [1, 0.2, 0]}]})");
  runClean(runner, 60);
  CHECK(norm(runner.state().velocities[4] - Vec3d{0.5, 0.1, 0}) < 1e-3);
}

TEST_CASE("sweeps limit strain and its rate, and leave less the more there are") {
  // The free end of a limp chain is flung outwards, by half a link in one step.
  const auto worstStrain = [](int sweeps, const std::string& limits) {
    Runner runner = start(chainScene(5, 1, 0, 1),
                          {"solver.response=bridson", "fps=100", "bodies.0.particles.5.velocity=[50,0,0]",
                           "solver.options.bridson=" + limits,
                           "solver.options.bridson.strainSweeps=" + std::to_string(sweeps)});
    advance(runner, 1);
    const std::vector<Vec3d>& x = runner.state().positions;
    return std::max(x[5].x - x[4].x, x[4].x - x[3].x) - 1;
  };
  // Jacobi's sweep, for the strain, halves what is left. Gauss and Seidel's, for its rate, quarters it.
  const auto [limits, factor] = GENERATE(table<std::string, double>(
      {{R"({"strain": 0.1, "strainRate": 100})", 2.0}, {R"({"strain": 100, "strainRate": 0.1})", 4.0}}));
  CHECK(worstStrain(0, limits) == Approx(0.5));
  CHECK(worstStrain(1, limits) == Approx(0.2));
  CHECK(worstStrain(4, limits) == Approx(0.1 + 0.1 / (factor * factor * factor)));
  CHECK(worstStrain(200, limits) == Approx(0.1));
}

TEST_CASE("sheets land on every kind of obstacle without crossing") {
  const std::string obstacle = GENERATE(
      R"("type": "sphere", "radius": 0.1)",
      R"("type": "box", "size": [0.2, 0.2, 0.2], "keyframes": [{"time": 1, "rotation": [0, 90, 0]}])",
      R"("type": "cylinder", "radius": 0.1, "length": 0.3, "rotation": [90, 0, 0])",
      R"("type": "capsule", "radius": 0.1, "length": 0.1, "rotation": [0, 0, 90])",
      R"("type": "mesh", "mesh": {"positions": [-0.2,0,-0.2, 0.2,0,-0.2, 0,0.1,0.1], "triangles": [0, 1, 2]})");
  CAPTURE(obstacle);
  Runner runner = startWith(kTwoSheets, R"({"type": "plane"}, {"position": [0, 0.2, 0], )" + obstacle + "}");
  CHECK(runClean(runner, 20) > 5);
  CHECK(runner.state().positions[14].y > 0.15);
}

TEST_CASE("a simulation has the same bits with every complete broad phase") {
  const auto finish = [](const std::string& id) {
    Runner runner =
        startWith(kTwoSheets, R"({"type": "box", "size": [0.1, 0.6, 0.1]})", {"solver.broadPhase=" + id});
    REQUIRE(advance(runner, 20).contacts > 5);
    return runner.state().positions;
  };
  const std::vector<Vec3d> expected = finish("brute-force");
  for (const std::string& id : idsClaiming("broadPhase", Claim::Complete)) {
    CAPTURE(id);
    CHECK((finish(id) == expected));
  }
}

TEST_CASE("a small fast ball and a thin fast cable are stopped, unless detection is discrete") {
  const std::string narrow(GENERATE(from_range(idsOf("narrowPhase"))));
  const std::string target = GENERATE(
      R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [3, 3]}, "pins": [{"box": [[-1,-1,-1], [1,1,1]]}]},
         {"type": "springs", "radius": 0.001, "particles": [{"position": [0.1, 0.3, 0.2]}]})",
      R"({"type": "cable", "radius": 0.0005, "path": [[-1,0,0], [1,0,0]], "pins": [{"vertices": [0, 1]}]},
         {"type": "cable", "radius": 0.0005, "path": [[0,0.3,-1], [0,0.3,1]]})");
  CAPTURE(narrow, target);
  Runner runner = startWith(target, "", {"bodies.1.velocity=[0,-50,0]", "solver.narrowPhase=" + narrow});
  advance(runner, 3);
  CHECK((runner.state().positions.back().y < 0) == (narrow == "discrete"));
}

TEST_CASE("a contact right beside a pin does not fling the free corners") {
  Runner runner =
      startWith(kPatch, R"({"type": "box", "size": [1, 0.2, 1], "position": [-0.5999, -0.099, 0]})",
                {"gravity=[0,0,0]", R"(bodies.0.pins=[{"vertices": [0, 3, 6]}])"});
  REQUIRE(advance(runner, 1).contacts > 0);
  for (const Vec3d& velocity : runner.state().velocities) CHECK(norm(velocity) < 0.1);
}

TEST_CASE("when its rounds run out it says so, and nothing rescues it") {
  Runner runner = startWith(kPatch, R"({"type": "plane"},
      {"type": "plane", "normal": [0, -1, 0], "position": [0, 0.05, 0], "keyframes": [{"time": 0.1, "translation": [0, -0.1, 0]}]})");
  CHECK(advance(runner, 6).unresolved);
  CHECK(runner.countCrossings() > 0);
  CHECK_THAT(runner.warnings().at(0), Catch::Contains("solver.response"));
}

TEST_CASE("parts that start nearer than their gap, or crossed, stay at rest") {
  Runner runner =
      startWith(R"({"type": "cable", "radius": 0.05, "path": [[0,2,0], [0.2,2,0]], "vertices": 11},
      {"type": "cloth", "grid": {"size": [0.01, 0.01], "vertices": [6, 6]}, "position": [0, 3, 0]},
      {"type": "springs", "particles": [{"position": [0,0,0]}, {"position": [1,1,0]}, {"position": [1,0,0]}, {"position": [0,1,0]}],
       "springs": [{"ends": [0, 1]}, {"ends": [2, 3]}]})",
                "");
  const FrameReport report = advance(runner, 5);
  CHECK(report.contacts == 0);
  CHECK_FALSE(report.unresolved);
}

}  // namespace
}  // namespace pleat::test
