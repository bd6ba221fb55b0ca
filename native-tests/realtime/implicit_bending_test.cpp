// Stiff wires with corners, whose bending is in the solve of their stretch.
#include <catch2/catch.hpp>
#include <cmath>

#include "base/trig.hpp"
#include "realtime/dynamics/elasticity.hpp"
#include "support/impacts.hpp"
#include "support/portable_dice.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

/// 0.56 m long. Explicit substeps would have to be a hundred times as short as the least rate's.
Json bentWire(const Json& more = Json::object()) {
  const Json steel = {{"bend", 0.05}, {"density", 0.02}, {"stretch", 1e5}};
  return with(cable({{0, 0.3, 0}, {0.3, 0.3, 0}, {0.15, 0.45, 0}, {0.15, 0.5, 0.05}}, 110,
                    {{"radius", 0.001}, {"material", steel}}),
              more);
}

/// The most that any joint's turn differs from its rest.
double largestBend(const Trial& trial) {
  double most = 0;
  for (const RodJoint& joint : rodJointsOf(trial.model(), trial.model().bodies[0])) {
    const Vec3d first = trial.x()[joint.particles[1]] - trial.x()[joint.particles[0]];
    const Vec3d second = trial.x()[joint.particles[2]] - trial.x()[joint.particles[1]];
    most = std::max(most, std::abs(norm(second / norm(second) - first / norm(first)) - joint.restTurn));
  }
  return most;
}

/// A zigzag, a hook or a polygon, which fits into a ball whose radius is 0.9 × `size`.
Json pathOf(double size, PortableDice& dice) {
  Json path;
  const int kind = dice.upTo(2);
  const int corners = 3 + dice.upTo(3);
  if (kind == 0) {
    for (int k = 0; k < corners; ++k) path.push_back(toJson(dice.inCube(size / 2)));
  } else if (kind == 1) {
    path = arcOf(size, dice.between(60, 260), 60);
    path.push_back({size / 2, size / 4, 0});
  } else {
    for (int k = dice.upTo(1); k <= corners; ++k) {
      const auto [sine, cosine] = sinCosDegrees(360.0 * (k % corners) / corners);
      path.push_back({size / 2 * cosine, size / 2 * sine, 0});
    }
  }
  return path;
}

std::string droppedWire(std::uint32_t seed) {
  PortableDice dice(seed);
  const double size = dice.scaled(0.05, 1);
  const Json path = pathOf(size, dice);
  Json wire = cable(path, 20 + dice.upTo(90));
  wire["radius"] = size * dice.scaled(0.004, 0.01);
  wire["material"] = {{"density", dice.scaled(0.005, 0.2)},
                      {"bend", dice.scaled(1e-3, 0.3)},
                      {"stretch", dice.scaled(1e3, 1e6)}};
  if (dice.chance(0.2)) wire["material"]["damping"] = 0;
  wire["position"] = {0, 0.9 * size + dice.between(0.02, 0.2), 0};
  wire["rotation"] = toJson(dice.inCube(180));
  if (dice.chance(0.3)) wire["velocity"] = {0, -dice.scaled(1, 10), 0};
  if (dice.chance(0.2)) wire.update({pinning({0})});
  Json scene = {
      {"version", 1}, {"fps", 240}, {"duration", 0.8}, {"bodies", {wire}}, {"obstacles", {floorPlane()}}};
  scene["contact"]["friction"] = dice.between(0, 1);
  if (dice.chance(0.25)) scene["contact"]["restitution"] = dice.between(0, 0.9);
  return scene.dump();
}

TEST_CASE("a stiff wire with corners needs short substeps only for its landing, and keeps its shape") {
  Trial trial(modelOf({bentWire()}, {floorPlane()}));
  const double start = trial.totalEnergy();
  CHECK(trial.step().substeps == 40);
  trial.runUntil(2, [&] { CHECK(trial.totalEnergy() < 1.01 * start); });
  CHECK(trial.totalEnergy() < start / 2);
  CHECK(largestBend(trial) < 0.01);  // The floor dents it by some hundredths of a millimetre.
  CHECK(trial.step().substeps < 100);
}

TEST_CASE("a wire with corners that is dropped or thrown gains no energy") {
  const int seed = GENERATE(range(1, isFull() ? 301 : 21));
  CAPTURE(seed);
  const Impact impact = strike(droppedWire(seed));
  CHECK(impact.energyOverStart < 0.01);
  CHECK(impact.faultyFrames + impact.unresolvedFrames == 0);
}

TEST_CASE("a dent that comes in the last substep of a collision step is not left in the wire") {
  const int seed = GENERATE(363, 364, 494, 549, 556);
  CAPTURE(seed);
  Trial trial(modelFrom(droppedWire(seed)));
  const double start = trial.totalEnergy();
  trial.runUntil(0.5, [&] {
    CHECK(trial.stretch(1) < 0.1);
    CHECK(trial.totalEnergy() < 1.01 * start);
  });
}

TEST_CASE("a wire with corners swings and rings as it does when bending is stepped explicitly") {
  // Without twist, one that is not flat soon flips at a corner, and the least difference then grows.
  const auto [aside, seconds] = GENERATE(table<double, double>({{0, 0.3}, {0.05, 0.1}}));
  const Json hook =
      with(cable({{0, 0, 0}, {0.2, 0, 0}, {0.2, -0.1, 0}, {0.1, -0.1, aside}}, 48,
                 {{"radius", 0.001}, {"material", {{"bend", 0.02}, {"density", 0.05}, {"stretch", 1e5}}}}),
           {pinning(GENERATE(std::vector{0}, std::vector{0, 1}))});
  CAPTURE(hook);
  Trial implicit(modelOf({hook}, {}));
  Trial converged(modelOf({hook}, {}, {"solver.tolerance=0.0001"}));
  REQUIRE(implicit.step().substeps == 40);
  converged.step();
  const Vec3d start = converged.vertex(0, 47);
  double moved = 0;
  double error = 0;
  converged.runUntil(seconds, [&] {
    implicit.step();
    moved = std::max(moved, norm(converged.vertex(0, 47) - start));
    error = std::max(error, norm(implicit.vertex(0, 47) - converged.vertex(0, 47)));
  });
  REQUIRE(moved > 0.01);
  CHECK(error < 0.03 * moved);
}

TEST_CASE("a load pulls a wire's corners open as far as it does when bending is stepped explicitly") {
  const double mass = GENERATE(0.2, 5.0);
  const Json wire = cable(
      {{0, 1, 0}, {0, 0.8, 0}, {0.1, 0.7, 0}, {0, 0.6, 0}, {0, 0.4, 0}}, 90,
      {{"radius", 0.001}, {"material", {{"bend", 0.02}, {"density", 0.02}, {"stretch", 1e5}}}, pinning({0})});
  const auto lowestWith = [&](double tolerance) {
    Trial trial(modelOf(
        {wire, crate({0.04, 0.04, 0.04}, mass, {0.02, 0.38, 0.02})}, {},
        {setting("solver.tolerance", tolerance), R"(joins=[{"bodies": [0, 1], "pairs": [[89, 2]]}])"}));
    double lowest = 1;
    trial.runUntil(0.3, [&] { lowest = std::min(lowest, trial.vertex(0, 89).y); });
    return lowest;
  };
  CHECK(0.4 - lowestWith(0.003) == Approx(0.4 - lowestWith(0.0001)).epsilon(0.05));
}

TEST_CASE("a wire with corners tumbles on, and keeps its shape") {
  const Json pivot = {{"vertices", {0}}, {"until", 0.1}};
  Trial trial(modelOf({bentWire({{"velocity", {0, 3, 0}}, {"pins", Json::array({pivot})}})}, {},
                      {"gravity=[0,0,0]"}));
  const auto spinEnergy = [&] {
    double mass = 0;
    for (const double own : trial.model().masses) mass += own;
    return trial.totalEnergy() - dot(trial.momentum(), trial.momentum()) / (2 * mass);
  };
  trial.runUntil(0.5);
  const double start = spinEnergy();
  REQUIRE(start > 0.1 * trial.totalEnergy());
  trial.runUntil(1.5);
  // Tension resists the turn of any cable's segments, which takes about 2 ω² h of the energy each second.
  CHECK(spinEnergy() > 0.8 * start);
  CHECK(spinEnergy() < start);
  CHECK(largestBend(trial) < 0.003);
}

TEST_CASE("a wire with corners gains no energy at a tenth of the substeps that it would take") {
  Trial trial(modelOf({bentWire()}, {floorPlane()}, {setting("solver.substeps", GENERATE(4, 16))}));
  const double start = trial.totalEnergy();
  trial.runUntil(1.5, [&] { CHECK(trial.totalEnergy() < 1.01 * start); });
  CHECK(trial.clean());
}

TEST_CASE("a new island does not take the drift of a wire's corners for a bend") {
  using namespace realtime;
  const Model model = modelOf({bentWire()}, {});
  const Particles particles(model);
  Elasticity elasticity(model, particles, {});
  const Points none(particles.rest.size());
  const Motion atRest{.x = particles.rest, .fine = none, .v = none};
  Motion drifted = atRest;
  for (Point& x : drifted.x) x = x * Point(1, 1.01F, 1, 1);
  const Handover unknown(1);
  const Handover unstressed = elasticity.handOver(elasticity.takeUp(atRest, unknown));
  const auto squaredExcess = [&](const Handover& earlier) {
    double sum = 0;
    for (const auto& joint : elasticity.takeUp(drifted, earlier).cables.joints)
      sum += dot(joint.excess, joint.excess);
    return sum;
  };
  CHECK(squaredExcess(unstressed) < squaredExcess(unknown) / 100);
}

}  // namespace
}  // namespace pleat::test
