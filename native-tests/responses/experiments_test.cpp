// The findings of docs/experiments.md, on its scenes or on narrow strips of them.
#include "responses/runs.hpp"
#include "runtime/measures.hpp"

namespace pleat::test {
namespace {

Vec3d meanVelocity(const Runner& runner, int body) {
  const Body& b = runner.model().bodies[body];
  Vec3d sum;
  for (int i = 0; i < b.particleCount; ++i) sum += runner.state().velocities[b.firstParticle + i];
  return sum / static_cast<double>(b.particleCount);
}

/// The edges keep their 1 cm, since Huh's obstacles stop only particles.
std::string stripOf(int cells) {
  return R"(bodies.0.grid={"size": [)" + std::to_string(0.01 * cells) + R"(, 0.02], "vertices": [)" +
         std::to_string(cells + 1) + ", 3]}";
}

TEST_CASE("two free sheets stick in an impact zone, and as clusters rebound and slide on") {
  const std::string response = GENERATE("huh-clusters", "average-zones", "rigid-zones");
  CAPTURE(response);
  Runner runner = gallery("sticking-zones", {"solver.response=" + response});
  const Audit audit(runner, 60);
  CHECK(audit.crossings + audit.unresolved == 0);
  const Vec3d parting = meanVelocity(runner, 1) - meanVelocity(runner, 0);
  if (response == "huh-clusters") {
    CHECK(countOf(audit.last, "clusterImpulses") == 1);
    // They met at 0.4 m/s each way, with a restitution of 0.5.
    CHECK(norm(parting - Vec3d{0.4, 0.2, 0}) < 0.01);
  } else {
    CHECK(norm(parting) < 0.02);
  }
}

TEST_CASE("sheets that meet at an angle cross, unless each cluster moves as a bundle") {
  const std::string bundle = GENERATE("true", "false");
  Runner runner = gallery("sticking-zones", {"solver.response=huh-clusters", "bodies.1.rotation=[0,20,3]",
                                             "solver.options.huh-clusters.bundle=" + bundle});
  const Audit audit(runner, 90);
  CHECK(countOf(audit.last, "clusterImpulses") > 0);
  CHECK((audit.crossings > 0) == (bundle == "false"));
}

TEST_CASE("the halves of a strip of Huh's cloth meet below the rod as clusters, and part again") {
  Runner runner = gallery("huh-rod", {stripOf(30)});
  const auto apart = [&] { return runner.state().positions[30].x - runner.state().positions[0].x; };
  int frame = 0;
  while (++frame < 30 && countOf(advance(runner, 1), "clusterImpulses") == 0) continue;
  REQUIRE(frame < 30);
  const double met = apart();
  double widest = met;
  for (frame = 0; frame < 10; ++frame) {
    advance(runner, 1);
    widest = std::max(widest, apart());
  }
  CHECK(widest > met + 0.01);
}

TEST_CASE("Huh's dropped balls take a strip of the cloth down between the rods") {
  Runner runner = gallery("huh-balls", {stripOf(40)});
  advance(runner, 10);
  const double before = runner.state().obstaclePoses[3].translation.y;
  advance(runner, 1);
  const Vec3d ball{0, (runner.state().obstaclePoses[3].translation.y - before) * runner.model().fps, 0};
  REQUIRE(ball.y < -1);
  const auto isCarried = [&](const Vec3d& v) { return norm(v - ball) < 1e-6; };
  CHECK(std::ranges::count_if(runner.state().velocities, isCarried) >= 3);
}

TEST_CASE("tracking closest pairs saves the intestine no tests over a hierarchy") {
  const auto tests = [](const std::string& broadPhase) {
    Runner runner = gallery("intestine", {"solver.broadPhase=" + broadPhase});
    return static_cast<double>(countOf(advance(runner, 30), "broadPhaseTests"));
  };
  CHECK(tests("closest-pairs") > 0.8 * tests("bvh"));
}

TEST_CASE("the hanging cable's limit is held by the programme's rows, or else by the pipeline's projection") {
  const std::string response = GENERATE("qp-collide", "none");
  Runner runner = gallery("hanging-cable", {"solver.response=" + response});
  advance(runner, 60);
  const trace::Recording recording;
  advance(runner, 1);
  CHECK(runner.state().positions[11].y - runner.state().positions[21].y == Approx(1.1).epsilon(0.002));
  CHECK((std::ranges::count(recording.events, "shapes, joins and limits", &trace::TraceEvent::stage) > 0) ==
        (response == "none"));
}

TEST_CASE("Bridson's sweeps hold the limp sheet near their limit, and without them it sags") {
  const auto strain = [](const Overrides& overrides) {
    Runner runner = gallery("strain-sweeps", overrides);
    advance(runner, 90);
    return std::ranges::max(stretchesOf(runner.model(), runner.state()));
  };
  CHECK(strain({}) == Approx(0.1).margin(0.02));
  CHECK(strain({"solver.options.bridson.strainSweeps=0"}) > 0.4);
}

TEST_CASE("the soft solids' tetrahedra, hashed or in a hierarchy, hold the points that rays find inside") {
  const auto run = [](const Overrides& overrides) {
    Runner runner = gallery("soft-solids", overrides);
    const Audit audit(runner, 24);
    REQUIRE(audit.unresolved > 0);  // Something was inside.
    return std::pair{runner.state().positions, countOf(audit.last, "narrowPhaseTests")};
  };
  const auto [byRays, testsOfSurfaces] = run({"solver.options.consistent-penalty.tetrahedra=false"});
  for (const std::string broadPhase : {"bvh", "spatial-hash"}) {
    const auto [positions, tests] = run({"solver.broadPhase=" + broadPhase});
    CHECK((positions == byRays));
    CHECK(tests > testsOfSurfaces);
  }
}

}  // namespace
}  // namespace pleat::test
