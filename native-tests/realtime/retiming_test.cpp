// What is under load must not be kicked when the substep shortens.
#include <catch2/catch.hpp>
#include <cmath>

#include "realtime/dynamics/elasticity.hpp"
#include "support/impacts.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

TEST_CASE("a damper's pull does not grow with its spring's stiffness when the substep shortens") {
  using namespace realtime;
  const Model model = modelOf({sheet(0.2, 0.2, 5, 5, 0, {{"material", {{"damping", 0.05}}}})}, {});
  const Particles particles(model);
  Elasticity elasticity(model, particles, {});
  const Points none(particles.rest.size());
  Motion motion{.x = particles.rest, .fine = none, .v = particles.rest};  // It spreads by 100% a second.
  Elasticity::Memory memory = elasticity.takeUp(motion, Handover(1));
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

TEST_CASE("a compressed cable's energy follows from its positions alone") {
  using namespace realtime;
  const Model model = modelOf({cable({{0, 0, 0}, {1, 0, 0}}, 5)}, {});
  const Particles particles(model);
  Elasticity elasticity(model, particles, {});
  const Points none(particles.rest.size());
  Motion motion{.x = particles.rest, .fine = none, .v = none};
  for (Point& x : motion.x) x = x * 0.99F;
  Elasticity::Memory memory = elasticity.takeUp(motion, Handover(1));
  const StepSize step{1.0F / 2400, 1.0F / 2400};
  elasticity.tune({.step = step, .bending = step}, false, motion, memory);
  const double whole = elasticity.energy(motion, memory);
  REQUIRE(whole > 0);
  CHECK(elasticity.energy({.x = motion.x, .fine = none}, memory) == whole);
}

TEST_CASE("bending that is held for many substeps does not make a taut ribbon buzz") {
  const double bend = GENERATE(1e-8, 2e-5);  // Stepped explicitly, and by a direct solve.
  CAPTURE(bend);
  const Json material = {{"bend", bend}, {"density", 0.05}, {"stretch", 1600}};
  Trial trial(modelOf({sheet(0.04, 0.002, 65, 4, 0, {{"material", material}, pinning({0, 64})})}, {}));
  const double start = trial.totalEnergy();
  double fastest = 0;
  trial.runUntil(1.3, [&] { CHECK(trial.totalEnergy() <= start); });
  trial.runUntil(1.5, [&] {
    for (const Vec3d& v : trial.state().velocities) fastest = std::max(fastest, norm(v));
  });
  CHECK(trial.step().substeps > 500);
  CHECK(fastest < std::sqrt(3 * kG * 0.002) / 2);  // Half that of its free edge, in the first swing.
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

TEST_CASE("a stiff body that lands on an end or an edge never has more energy than it was dropped with") {
  const auto paper = [](double bend) { return Json{{"density", 0.08}, {"stretch", 2e4}, {"bend", bend}}; };
  const Json shade = {
      {"type", "cloth"}, {"mesh", lampshade(0.02, 0.1, 0.15, 24, 8)}, {"material", paper(0.004)}};
  const std::vector<Json> bodies{
      shade,
      with(shade, {{"rotation", {90, 0, 0}}}),
      sheet(0.15, 0.15, 8, 8, 0, {{"rotation", {90, 0, 0}}, {"material", paper(0.01)}}),
      sheet(0.1, 0.1, 12, 12, 0, {{"rotation", {90, 0, 30}}, {"material", paper(5e-5)}}),
      cable(arcOf(0.2, 0, 25), 25,
            {{"rotation", {0, 0, 90}}, {"material", {{"density", 0.01}, {"bend", 0.05}}}}),
      cable(arcOf(0.5, 180, 80), 80,
            {{"rotation", {0, 0, 20}}, {"material", {{"density", 0.05}, {"bend", 0.006}}}})};
  const int body = GENERATE(range(0, 6));
  // The rate changes between two collision steps, so it matters where in one the landing falls.
  const double height = GENERATE(0.3, 0.302, 0.35);
  CAPTURE(body, height);
  Trial trial(modelOf({with(bodies.at(body), {{"position", {0, height, 0}}})}, {floorPlane()}, {"fps=600"}));
  const double start = trial.totalEnergy();
  double most = start;
  trial.runUntil(0.3, [&] { most = std::max(most, trial.totalEnergy()); });
  CHECK(trial.totalEnergy() < 0.99 * start);  // It has landed.
  CHECK(most < 1.005 * start);
}

TEST_CASE("a rebound in the last substep of a frame is not counted both as speed and as strain") {
  const int seed = GENERATE(1120, 2123, 2846);
  CAPTURE(seed);
  CHECK(strike(dropScene(seed)).energyOverStart < 0.01);
}

TEST_CASE("a sheet that its landing has crushed gains no energy as it stiffens") {
  const Json fabric = {{"density", 0.11}, {"stretch", 5.5e4}, {"bend", 5e-6}};
  const double speed = GENERATE(7.0, 7.5, 8.0);
  const double turn = GENERATE(45, 51);
  CAPTURE(speed, turn);
  // Upright, so that it cannot fold, and a frame ends while its corner is crushed.
  const Json upright = sheet(0.21, 0.21, 9, 9, 0,
                             {{"material", fabric},
                              {"position", {0, 0.23, 0}},
                              {"rotation", {0, turn, 90}},
                              {"velocity", {0, -speed, 0}}});
  Trial trial(modelOf({upright}, {floorPlane()}, {"contact.restitution=0.04", "contact.friction=0.5"}));
  const double start = trial.totalEnergy();
  trial.runUntil(0.1, [&] { CHECK(trial.totalEnergy() < start); });
  CHECK(trial.mostContacts > 0);
}

TEST_CASE("a curved wire gains no energy when its direct solve is factored anew under load") {
  const int seed = GENERATE(1291, 4304, 5015, 5992);
  CAPTURE(seed);
  CHECK(strike(dropScene(seed)).energyOverStart < 0.005);
}

TEST_CASE("a sheet of card that was saved with six decimals takes no more substeps than a flat one") {
  const Json card = sheet(0.1, 0.1, 21, 21, 0, {{"material", {{"density", 0.15}, {"bend", 7e-3}}}});
  const Model tilted = modelOf({with(card, {{"rotation", {20, 30, 40}}})}, {});
  Json mesh;
  for (const Vec3d& p : tilted.positions) {
    for (int axis = 0; axis < 3; ++axis) mesh["positions"].push_back(std::round(p[axis] * 1e6) / 1e6);
  }
  for (const Triangle& face : tilted.bodies[0].triangles) {
    for (const int corner : face) mesh["triangles"].push_back(corner);
  }
  Trial saved(modelOf({{{"type", "cloth"}, {"mesh", mesh}, {"material", card["material"]}}}, {}));
  CHECK(saved.step().substeps == Trial(tilted).step().substeps);
}

}  // namespace
}  // namespace pleat::test
