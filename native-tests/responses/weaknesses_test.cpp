// docs/responses.md names a scene that shows each response's weakness. Here it does, with the same settings.
// Those of the penalties, `bridson` and `geometric-impulse` are their scenes' own point, and are tested with
// the scenes.
#include "responses/runs.hpp"
#include "runtime/measures.hpp"

namespace pleat::test {
namespace {

Runner under(const std::string& response, const std::string& scene, Overrides overrides = {}) {
  overrides.push_back("solver.response=" + response);
  return gallery(scene, overrides);
}

/// Whether it crosses within so many frames. It stops there, since a tangle is slow.
bool crosses(Runner& runner, int frames) {
  while (frames-- > 0 && runner.countCrossings() == 0) advance(runner, 1);
  return runner.countCrossings() > 0;
}

TEST_CASE("summed corrections throw the small pile apart") {
  Runner runner = under("volino-summed", "small-pile");
  std::string divergence;
  for (int frame = 0; frame < 60 && divergence.empty(); ++frame) divergence = runner.step().divergence;
  CHECK_FALSE(divergence.empty());
}

TEST_CASE("sequential correction needs more iterations than global to hold the small pile") {
  const auto iterations = [](const std::string& id, const std::string& cap) {
    Runner runner = under(id, "small-pile", {"solver.options." + id + "." + cap + "=2000"});
    return countOf(advance(runner, 18), "responseIterations");
  };
  CHECK(2 * iterations("volino-sequential", "sweeps") > 3 * iterations("volino-global", "maxIterations"));
}

TEST_CASE("at one step a frame the falling cloth crosses, unless the response looks at its own result") {
  const std::string response = GENERATE("volino-global", "qp-collide", "stiffening-springs");
  CAPTURE(response);
  Runner runner = under(response, "falling-cloth", {"solver.substeps=1"});
  CHECK(crosses(runner, 90) == (response != "stiffening-springs"));
}

TEST_CASE("Huh's clusters let the folding strip cross itself, and say so") {
  Runner runner = under("huh-clusters", "folding");
  CHECK(crosses(runner, 90));
  CHECK(warns(runner, "may cross"));
  CHECK(countOf(advance(runner, 1), "barycentricContacts") == 0);
}

TEST_CASE("two rounds of the augmented Lagrangian are too few for the dress at its long step") {
  Runner runner = under("augmented-lagrangian", "dress", {"solver.options.augmented-lagrangian.maxRounds=2"});
  CHECK(Audit(runner, 20).unresolved > 0);
}

TEST_CASE("at a long step the cascade strains the dress, which is energy that a short step does not add") {
  Runner longStep = under("cascade", "dress");
  const double before = energy(longStep);
  const Audit audit(longStep, 20);
  CHECK(audit.crossings + audit.unresolved == 0);
  CHECK(energy(longStep) > 2 * before);
  // The gain is all elastic: motion and height together have less than they started with.
  double motionAndHeight = 0;
  for (size_t i = 0; i < longStep.model().masses.size(); ++i) {
    const Vec3d& v = longStep.state().velocities[i];
    motionAndHeight += longStep.model().masses[i] * (dot(v, v) / 2 + 9.81 * longStep.state().positions[i].y);
  }
  CHECK(motionAndHeight < before);

  Runner shortStep = under("cascade", "dress", {"solver.substeps=12"});
  advance(shortStep, 20);
  CHECK(energy(shortStep) < before);
}

TEST_CASE("segment correction lets the ball through the sheet, even where detection is continuous") {
  Runner runner = under("segment-correction", "tunnelling", {"solver.narrowPhase=conservative"});
  advance(runner, 40);
  CHECK(meanHeight(runner, 1) < 0.2);
}

TEST_CASE("of the single constraints, particle impulses stop the point and miss the edge") {
  Runner runner = under("particle-impulse", "single-constraints");
  advance(runner, 40);
  CHECK(meanHeight(runner, 0) > 0.3);
  CHECK(meanHeight(runner, 2) < 0.1);
}

TEST_CASE("impulses on particles strain the pulley's steel cable far beyond what its weight does") {
  Runner runner = gallery("pulley");
  double most = 0;
  for (int frame = 0; frame < 30; ++frame) {
    advance(runner, 1);
    most = std::max(most, std::ranges::max(stretchesOf(runner.model(), runner.state())));
  }
  // Its whole weight of 7 N would stretch a segment by 0.025%.
  CHECK(most > 0.005);
}

TEST_CASE("the springs at their cap refuse the landing, and nothing moves on") {
  Runner runner = gallery("springs-cap");
  CHECK(Audit(runner, 40).crossings == 0);
  const Vectors held = runner.state().positions;
  CHECK(advance(runner, 2).unresolved);
  CHECK((runner.state().positions == held));
}

TEST_CASE("the barrier holds back a sheet that touches nothing") {
  Runner held = gallery("barrier-lag");
  Runner free = under("none", "barrier-lag");
  advance(held, 26);
  advance(free, 26);
  REQUIRE(meanHeight(free, 1) > 0.1);
  CHECK(meanHeight(held, 1) > meanHeight(free, 1) + 0.1);
}

TEST_CASE("frozen zones stop falling cloth in mid-air, and take the momentum that averaged ones keep") {
  Runner frozen = gallery("frozen-zones");
  Runner averaged = under("average-zones", "frozen-zones");
  long stopped = 0;
  for (int frame = 0; frame < 20; ++frame) {
    advance(frozen, 1);
    stopped +=
        std::ranges::count_if(frozen.state().velocities, [](const Vec3d& v) { return norm(v) < 1e-9; });
  }
  advance(averaged, 20);
  REQUIRE(std::ranges::min(frozen.state().positions, {}, &Vec3d::y).y > 0.1);
  CHECK(stopped > 0);
  CHECK(norm(momentum(frozen)) < 0.7 * norm(momentum(averaged)));
}

TEST_CASE("push-out frees one sheet from the ball, and lets the other cut through it") {
  Runner runner = gallery("push-out");
  REQUIRE(runner.countCrossings() > 0);
  advance(runner, 2);
  REQUIRE(runner.countCrossings() == 0);
  CHECK(crosses(runner, 40));
}

TEST_CASE("flood fill leaves the contour that ends at a border") {
  Runner runner = gallery("tangled-border", {"solver.untangle=flood-fill"});
  CHECK(advance(runner, 20).unresolved);
  CHECK(runner.countCrossings() > 0);
}

}  // namespace
}  // namespace pleat::test
