// The responses of the thesis's two case studies.
#include <cmath>

#include "responses/runs.hpp"

namespace pleat::test {
namespace {

TEST_CASE("corrected segments end exactly touching, with no normal speed") {
  // Tubes of unit masses, whose axes would end 0.03 apart, midway along segment 25 of each.
  const std::string tube =
      R"({"type": "cable", "radius": 0.02, "vertices": 51, "material": {"density": 25, "bend": 0}, )";
  Runner runner = bench("segment-correction",
                        tube + R"("path": [[-1.02, 0.04, 0], [0.98, 0.04, 0]], "velocity": [0, -1, 0]},)" +
                            tube + R"("path": [[0, 0, -1.02], [0, 0, 0.98]]})",
                        "", {"solver.options.segment-correction.sweeps=1"});
  advance(runner, 1);
  const auto between = [](const std::vector<Vec3d>& p) {
    return (p[25].y + p[26].y - p[76].y - p[77].y) / 2;
  };
  // The segments beside them are within the radii too, and are corrected first.
  CHECK(between(runner.state().positions) == Approx(0.04).margin(1e-3));
  CHECK(runner.state().velocities[0].y == Approx(-1));

  Runner alone = bench("segment-correction", R"(
      {"type": "cable", "radius": 0.02, "path": [[-0.01, 0.04, 0], [0.03, 0.04, 0]], "velocity": [0.2, -1, 0]},
      {"type": "cable", "radius": 0.02, "path": [[0.002, 0, -0.02], [0.002, 0, 0.02]]})",
                       "", {"solver.options.segment-correction.sweeps=1"});
  advance(alone, 1);
  const auto atContact = [](const std::vector<Vec3d>& p) {
    return p[0] * 0.75 + p[1] * 0.25 - (p[2] + p[3]) / 2;
  };
  CHECK(atContact(alone.state().positions).y == Approx(0.04));
  CHECK(atContact(alone.state().velocities).y == Approx(0).margin(1e-12));
  CHECK(atContact(alone.state().velocities).x == Approx(0.2));
}

TEST_CASE("segment correction lets a tube through the inside of a membrane's triangle, and says so") {
  const bool overEdge = GENERATE(true, false);
  const double x = overEdge ? 0 : 0.3;
  Runner runner = bench(
      "segment-correction",
      R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [2, 2]}, "pins": [{"vertices": [0, 1, 2, 3]}]},
      {"type": "cable", "radius": 0.02, "path": [[-0.05, 0.05, 0], [0.05, 0.05, 0]], "velocity": [0, -0.5, 0]})",
      "", {"bodies.1.position=" + list({x, 0, 0})});
  CHECK(advance(runner, 20).unresolved == !overEdge);
  CHECK((meanHeight(runner, 1) > 0) == overEdge);
}

TEST_CASE("a particle impulse cancels the normal speed, and corrects no position") {
  // It starts overlapping, and stays so.
  Runner runner = bench("particle-impulse", ball({0, 0.004, 0}, {1, -2, 0}, 0.01), kFloor);
  advance(runner, 3);
  CHECK(norm(runner.state().velocities[0] - Vec3d{1, 0, 0}) < 1e-12);
  CHECK(runner.state().positions[0].y == Approx(0.004));
}

TEST_CASE("an impulse leaves a stiff cable's other particles falling, where the programme stops them all") {
  const auto topAfterLanding = [](const std::string& response) {
    Runner runner =
        bench(response, R"({"type": "cable", "radius": 0.01, "vertices": 10, "velocity": [0, -1, 0],
        "path": [[0, 0.01, 0], [0, 0.91, 0]], "material": {"springStiffness": 1.38e6, "damping": 0}})",
              kFloor);
    advance(runner, 1);
    return runner.state().velocities[9].y;
  };
  CHECK(topAfterLanding("particle-impulse") == Approx(-1));
  CHECK(topAfterLanding("qp-collide") == Approx(0).margin(0.03));  // What the regularisation gives.
}

TEST_CASE("a particle impulse does not see one cable meet another, and says so") {
  Runner runner = bench("particle-impulse", R"({"type": "cable", "path": [[-1,0,0], [1,0,0]]},
      {"type": "cable", "path": [[0,0.05,-1], [0,0.05,1]], "velocity": [0, -2, 0]})");
  CHECK(advance(runner, 5).unresolved);
  CHECK(meanHeight(runner, 1) < 0);
}

TEST_CASE("the responses for cables and for soft bodies refuse a scene that has none") {
  const std::string response = GENERATE("segment-correction", "particle-impulse", "consistent-penalty");
  CHECK_THROWS_WITH(bench(response, R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [2, 2]}})"),
                    Catch::Contains("solver.response") && Catch::Contains("cannot run this scene"));
}

}  // namespace
}  // namespace pleat::test
