// Huh, Metaxas and Badler 2001.
#include <catch2/catch.hpp>

#include "corrections/scenes.hpp"
#include "linalg/dense.hpp"
#include "support/collisions.hpp"
#include "textbook/responses/huh/simultaneous_impact.hpp"

namespace pleat::test {
namespace {

constexpr const char* kHuh = "solver.response=huh-clusters";

Contact touch(int a, int b) {
  return {.features = Features::EdgeEdge,
          .vertices = {a, a, b, b},
          .weights = {1, 0, -1, 0},
          .normal = {0, 1, 0}};
}

std::vector<std::vector<int>> clustersOf(const ClusterZone& zone) {
  std::vector<std::vector<int>> all;
  for (const Cluster& cluster : zone.clusters) all.push_back(cluster.vertices);
  return all;
}

/// A strip of 10 cells, whose vertex i + 11 j is the i-th along it. It turns by `degrees` at each i listed.
CollisionMesh bentStrip(const std::vector<int>& creases, double degrees) {
  CollisionMesh mesh;
  Vectors points(22);
  double angle = 0;
  for (int i = 0; i < 11; ++i) {
    if (i > 0) points[i] = points[i - 1] + Vec3d{std::cos(angle), std::sin(angle), 0};
    points[i + 11] = points[i] + Vec3d{0, 0, 1};
    angle += static_cast<double>(std::ranges::count(creases, i)) * degrees * std::numbers::pi / 180;
  }
  mesh.addGroup({}, points, 0.01);
  for (int i = 0; i < 10; ++i) {
    mesh.primitives.push_back({3, {i, i + 12, i + 1}});
    mesh.primitives.push_back({3, {i, i + 11, i + 12}});
  }
  mesh.addGroup({}, Vectors{{0, 9, 0}, {5, 9, 0}}, 0.01);  // Two free points, 22 and 23.
  return mesh;
}

std::vector<ClusterZone> zonesOf(const CollisionMesh& mesh, const std::vector<Contact>& contacts) {
  return ClusterFinder(mesh).zones(contacts, mesh.rest);
}

using Sets = std::vector<std::vector<int>>;

TEST_CASE("a zone is what touches, and its clusters are what the mesh connects") {
  const std::vector<ClusterZone> zones =
      zonesOf(bentStrip({}, 0), {touch(22, 0), touch(22, 1), touch(22, 12), touch(22, 5), touch(23, 9)});
  REQUIRE(zones.size() == 2);
  CHECK(clustersOf(zones[0]) == Sets{{0, 1, 12}, {5}, {22}});
  CHECK(zones[0].pairs.size() == 2);
  CHECK(clustersOf(zones[1]) == Sets{{9}, {23}});
}

TEST_CASE("a zone's only cluster is cut where it bends by more than 90°") {
  const std::vector<Contact> contacts{touch(3, 7), touch(4, 6), touch(5, 16)};
  CHECK(clustersOf(zonesOf(bentStrip({5}, 91), contacts).at(0)) == Sets{{3, 4}, {6, 7}});
  CHECK(clustersOf(zonesOf(bentStrip({5}, 89), contacts).at(0)) == Sets{{3, 4, 5, 6, 7, 16}});
}

TEST_CASE("clusters two edges apart are merged, unless the cloth bends sharply between them") {
  const auto clusters = [](int other, double degrees) {
    return clustersOf(zonesOf(bentStrip({3}, degrees), {touch(22, 2), touch(22, other)}).at(0));
  };
  CHECK(clusters(4, 80) == Sets{{2, 4}, {22}});
  CHECK(clusters(5, 0) == Sets{{2}, {5}, {22}});
  CHECK(clusters(4, 100) == Sets{{2}, {4}, {22}});
}

TEST_CASE("clusters collide along the mean of their normals, not along the line between them") {
  const ClusterZone zone = zonesOf(bentStrip({3, 4, 5, 6}, 40), {touch(9, 1)}).at(0);
  REQUIRE(zone.pairs.size() == 1);
  const double angle = 10 * std::numbers::pi / 180;  // The faces are at 0° and 160°.
  CHECK(norm(zone.pairs[0].direction - Vec3d{-std::sin(angle), -std::cos(angle), 0}) < 1e-12);
}

std::vector<double> cradle(const std::string& response) {
  Runner runner = startBare(ball({}, {1, 0, 0}) + "," + ball({0.02, 0, 0}) + "," + ball({0.04, 0, 0}), "",
                            {"solver.response=" + response, "contact.restitution=1"});
  advance(runner, 1);
  const Vectors& v = runner.state().velocities;
  return {v[0].x, v[1].x, v[2].x};
}

TEST_CASE("a simultaneous impact is not a sequence of impacts") {
  CHECK_THAT(cradle("huh-clusters"), Catch::Approx(std::vector{-1.0 / 3, 2.0 / 3, 2.0 / 3}));
  CHECK_THAT(cradle("bridson"), Catch::Approx(std::vector{0.0, 0.0, 1.0}).margin(1e-12));
}

TEST_CASE("only a cycle goes to the linear programme, which never pulls") {
  const double c = std::sqrt(3.0) / 2;
  ClusterZone zone{{{{0}}, {{1}}, {{2}}}, {{1, 0, {c, 0.5, 0}}, {2, 0, {c, -0.5, 0}}}};
  const Mobility mobility({1, 1, 1}, 3);
  Vectors v{{1, 0, 0}, {}, {}};
  CHECK_FALSE(collideClusters(zone, mobility, 1, v).cyclic);

  zone.pairs.push_back({1, 2, {0, 1, 0}});
  v = {{1, 0, 0}, {}, {}};
  const SimultaneousImpact impact = collideClusters(zone, mobility, 1, v);
  CHECK(impact.cyclic);
  CHECK_THAT(impact.impulses, Catch::Approx(std::vector{0.6928, 0.6928, 0.0}).margin(5e-5));
  CHECK(norm(v[0] + v[1] + v[2] - Vec3d{1, 0, 0}) < 1e-14);
  // As equalities, the third would pull.
  CHECK_THAT(solveSymmetric({{2, 0.5, 0.5}, {0.5, 2, 0.5}, {0.5, 0.5, 2}}, {2 * c, 2 * c, 0}),
             Catch::Approx(std::vector{0.7698, 0.7698, -0.3849}).margin(5e-5));
}

TEST_CASE("three balls in a triangle are found to be a cycle") {
  const double x = 0.01 * std::sqrt(3.0);
  Runner runner = startBare(ball({}, {1, 0, 0}) + "," + ball({x, 0.01, 0}) + "," + ball({x, -0.01, 0}), "",
                            {kHuh, "contact.restitution=1"});
  CHECK(countOf(advance(runner, 1), "cyclicZones") == 1);
  CHECK(norm(runner.state().velocities[1]) == Approx(0.6928).margin(5e-5));
}

TEST_CASE("the simplex method finds the best corner, as trying them all does") {
  Dice dice(5);
  int feasible = 0;
  for (int trial = 0; trial < 500; ++trial) {
    DenseMatrix a{{1, 0}, {0, 1}, {-1, -1}};
    std::vector<double> b{0, 0, -9};
    for (int i = 0; i < 3; ++i) {
      a.push_back({1.0 * dice.integer(2), 1.0 * dice.integer(2)});  // Small integers make many ties.
      b.push_back(dice.integer(3));
    }
    const std::vector<double> cost{dice.number(), dice.number()};
    std::optional<double> best;
    for (size_t k = 0; k < 36; ++k) {
      const size_t i = k / 6;
      const size_t j = k % 6;
      const double determinant = a[i][0] * a[j][1] - a[i][1] * a[j][0];
      if (determinant == 0) continue;
      const double x = (b[i] * a[j][1] - a[i][1] * b[j]) / determinant;
      const double y = (a[i][0] * b[j] - b[i] * a[j][0]) / determinant;
      bool inside = true;
      for (size_t r = 0; r < 6; ++r) inside = inside && a[r][0] * x + a[r][1] * y > b[r] - 1e-9;
      if (inside) best = std::min(best.value_or(1e9), cost[0] * x + cost[1] * y);
    }
    const auto found = solveLinearProgramme(a, b, cost);
    CAPTURE(trial);
    REQUIRE(found.has_value() == best.has_value());
    if (!found) continue;
    ++feasible;
    REQUIRE(cost[0] * (*found)[0] + cost[1] * (*found)[1] == Approx(*best).margin(1e-9));
  }
  CHECK(feasible > 100);
}

TEST_CASE("two sheets rebound as wholes, and go on sliding") {
  Runner runner = startBare(
      R"({"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [4, 4]}},
         {"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [4, 4]}, "position": [0, 0.005, 0], "velocity": [0.1, -1, 0]})",
      "",
      {kHuh, "contact.restitution=0.5",
       GENERATE("solver.narrowPhase=swept", "solver.narrowPhase=conservative")});
  const FrameReport report = advance(runner, 1);
  CHECK(countOf(report, "clusterImpulses") == 1);
  CHECK(countOf(report, "barycentricContacts") == 0);
  CHECK(norm(runner.state().velocities[5] - Vec3d{0, -0.75, 0}) < 1e-9);
  CHECK(norm(runner.state().velocities[21] - Vec3d{0.1, -0.25, 0}) < 1e-9);
}

TEST_CASE("Huh's friction creeps down any slope, at a speed that halves with the step") {
  const auto creep = [](int stepsPerSecond) {
    Runner runner = startOnSlope("huh-clusters", 20, stepsPerSecond);
    advance(runner, 150);
    return runner.state().velocities[4].x;
  };
  CHECK(creep(100) == Approx(0.3078).margin(5e-5));
  CHECK(creep(200) == Approx(0.1539).margin(5e-5));
}

TEST_CASE("a particle rebounds from a fixed obstacle, adopts a moving one's velocity, and heeds the nearer") {
  const auto velocity = [](const Vec3d& position, const std::string& obstacles) {
    Runner runner = startBare(ball(position, {-0.1, -1, 0}), obstacles, {kHuh, "contact.restitution=0.5"});
    advance(runner, 1);
    return runner.state().velocities[0];
  };
  const std::string wall =
      R"({"type": "plane", "normal": [1, 0, 0], "keyframes": [{"time": 1, "translation": [0.2, 0, 0.3]}]})";
  const Vec3d rebound{-0.09, 0.5, 0};
  const Vec3d carried{0.2, 0, 0.3};
  CHECK(norm(velocity({1, 0.01, 0}, kFloor) - rebound) < 1e-9);
  CHECK(norm(velocity({0.01, 1, 0}, wall) - carried) < 1e-9);
  CHECK(norm(velocity({0.009, 0.008, 0}, kFloor + ("," + wall)) - rebound) < 1e-9);
  CHECK(norm(velocity({0.008, 0.009, 0}, kFloor + ("," + wall)) - carried) < 1e-9);
}

TEST_CASE("obstacles act on the result of the cloth's own collisions") {
  Runner runner = startBare(ball({0, 0.01, 0}) + "," + ball({0, 0.03, 0}, {0, -1, 0}), kFloor,
                            {kHuh, "contact.restitution=1"});
  advance(runner, 1);
  CHECK(runner.state().velocities[0].y == Approx(1));
  CHECK(runner.state().velocities[1].y == Approx(0).margin(1e-12));
}

TEST_CASE("the clusters alone let a pile cross, and holding the leftovers does not") {
  const auto crossings = [](const std::string& rounds) {
    Runner runner = startBare(
        R"({"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [4, 4]}, "position": [0, 0.01, 0]},
           {"type": "cloth", "grid": {"size": [0.1, 0.1], "vertices": [4, 4]}, "position": [0, 0.04, 0], "rotation": [10, 30, 0]})",
        kFloor, {kHuh, "gravity=[0,-10,0]", "fps=500", "solver.options.huh-clusters.maxRounds=" + rounds});
    advance(runner, 200);
    return runner.countCrossings();
  };
  CHECK(crossings("0") > 0);
  CHECK(crossings("50") == 0);
}

}  // namespace
}  // namespace pleat::test
