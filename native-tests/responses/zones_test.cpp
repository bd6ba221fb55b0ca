#include "responses/runs.hpp"

namespace pleat::test {
namespace {

/// A glancing blow between unequal masses, which both drift along z.
Runner glancing(const std::string& response) {
  return bench(response,
               ball({0, 0.01, 0}, {3, 0, 1}, 0.02) + "," + ball({0.06, -0.01, 0}, {-1, 0, 1}, 0.02, 2));
}

Vec3d angularMomentum(const Runner& runner) {
  Vec3d sum;
  for (size_t i = 0; i < runner.model().masses.size(); ++i)
    sum += cross(runner.state().positions[i], runner.state().velocities[i]) * runner.model().masses[i];
  return sum;
}

TEST_CASE("an averaged zone has one velocity, and the momentum that it had") {
  Runner runner =
      bench("average-zones", ball({0, 0, 0}, {1, 0, 0}, 0.05) + "," + ball({0.101, 0, 0}, {}, 0.05) + "," +
                                 ball({0.202, 0, 0}, {}, 0.05));
  advance(runner, 10);
  // The third joins when the first two reach it.
  for (const Vec3d& v : runner.state().velocities) CHECK(norm(v - Vec3d{1.0 / 3, 0, 0}) < 1e-12);
}

TEST_CASE("a frozen zone does not move, and loses its momentum") {
  Runner runner = glancing("frozen-zones");
  advance(runner, 1);
  CHECK(runner.state().positions == runner.model().positions);
  CHECK(norm(momentum(runner)) < 1e-12);
}

TEST_CASE("a rigid zone keeps its distances and both momenta, where an averaged one stops turning") {
  Runner runner = glancing("rigid-zones");
  const Vec3d linear = momentum(runner);
  const Vec3d angular = angularMomentum(runner);
  REQUIRE(advance(runner, 1).contacts == 1);
  const std::vector<Vec3d>& x = runner.state().positions;
  CHECK(norm(x[0] - x[1]) == Approx(norm(Vec3d{0.06, -0.02, 0})).epsilon(1e-12));
  CHECK(norm(momentum(runner) - linear) < 1e-12);
  CHECK(norm(angularMomentum(runner) - angular) < 1e-12);

  Runner averaged = glancing("average-zones");
  advance(averaged, 1);
  CHECK(norm(angularMomentum(averaged) - angular) > 0.01);
}

TEST_CASE("a zone on a moving obstacle follows it, and a frozen one makes it wait") {
  const std::string response = GENERATE("average-zones", "rigid-zones", "frozen-zones");
  CAPTURE(response);
  Runner runner = bench(response, ball({0, 0.011, 0}, {}, 0.01),
                        R"({"type": "plane", "keyframes": [{"time": 1, "translation": [1, 1, 0]}]})");
  const Audit audit(runner, 5);
  CHECK(audit.crossings == 0);
  const bool frozen = response == "frozen-zones";
  CHECK((audit.unresolved > 0) == frozen);
  CHECK(norm(runner.state().velocities[0] - Vec3d{1, 1, 0} * (frozen ? 0 : 1)) < 1e-6);
}

TEST_CASE("a rigid zone swings about a pin") {
  Runner runner = bench("rigid-zones", ball({}, {}, 0.05) + "," + ball({0.101, 0, 0}, {-1, 1, 0}, 0.05), "",
                        {R"(bodies.0.pins=[{"vertices": [0]}])"});
  advance(runner, 1);
  CHECK(runner.state().positions[0] == Vec3d{});
  CHECK(norm(runner.state().positions[1]) == Approx(0.101));
  CHECK(runner.state().velocities[1].y == Approx(1));
}

}  // namespace
}  // namespace pleat::test
