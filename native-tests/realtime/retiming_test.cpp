// What is under load must not be kicked when the substep shortens.
#include <catch2/catch.hpp>

#include "realtime/dynamics/elasticity.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

TEST_CASE("a damper's pull does not grow with its spring's stiffness when the substep shortens") {
  using namespace realtime;
  const Model model = modelOf({sheet(0.2, 0.2, 5, 5, 0, {{"material", {{"damping", 0.05}}}})}, {});
  const Particles particles(model);
  Elasticity elasticity(model, particles, {});
  Elasticity::Memory memory{.membrane = elasticity.membrane().takeUp(Membrane::Handover(1))};
  const Points none(particles.rest.size());
  Motion motion{.x = particles.rest, .fine = none, .v = particles.rest};  // It spreads by 100% a second.
  // N, on a corner.
  const auto pullAfter = [&](float seconds) {
    const StepSize step{1.0F / 2400, seconds};
    elasticity.tune({.step = step, .bending = step}, false, motion, memory);
    for (int i = 0; i < particles.firstObstacle; ++i) motion.x[i] += motion.v[i] * seconds;
    motion.impulses = none;
    elasticity.addImpulses(motion, memory);
    return length(motion.impulses[0]) / seconds;
  };
  float steady = 0;
  for (int step = 0; step < 40; ++step) steady = pullAfter(1.0F / 2400);
  REQUIRE(steady > 0);
  float mean = 0;
  for (int step = 0; step < 8; ++step) mean += pullAfter(1.0F / 2400 / 8) / 8;
  CHECK(mean < 3 * steady);
}

TEST_CASE("a load on a mat does not hop when a blow beside it shortens the substep") {
  const Json net = sheet(
      1, 1, 9, 9, 0.4, {{"rotation", {0, 0, 40}}, {"material", {{"stretch", 1e6}}}, pinning({0, 8, 72, 80})});
  const Json mat = sheet(0.2, 0.2, 7, 7, 0, {{"position", {0.25, 0.003, 0}}});
  const Json load = {{"type", "soft"},
                     {"box", {0.1, 0.1, 0.1}},
                     {"cell", 0.05},
                     {"position", {0.25, 0.06, 0}},
                     {"material", {{"damping", 0.01}}}};
  Trial trial(modelOf({load, mat, net, ball(0.08, 2, {0, 2.5, 0})}, {floorPlane()}, {"fps=240"}));
  trial.runUntil(0.6);
  const double calm = trial.step().substeps;
  double most = calm;
  while (trial.time() < 0.7) {
    const double height = trial.centreOfMass(0).y;
    most = std::max<double>(most, trial.step().substeps);
    CHECK(trial.centreOfMass(0).y - height < 1.3e-4);
  }
  CHECK(most > 5 * calm);
}

}  // namespace
}  // namespace pleat::test
