#include "support/impacts.hpp"

#include <algorithm>
#include <array>

#include "support/portable_dice.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

/// Its top is at a height of zero.
Json groundFor(double size, PortableDice& dice) {
  switch (dice.upTo(4)) {
    case 0:
      return {{"type", "box"}, {"size", {8 * size, size, 8 * size}}, {"position", {0, -size / 2, 0}}};
    case 1:
      return {{"type", "sphere"}, {"radius", size}, {"position", {0, -size, 0}}};
    case 2:  // A ridge.
      return {{"type", "box"},
              {"size", {size, size, 8 * size}},
              {"rotation", {0, 0, 45}},
              {"position", {0, -0.71 * size, 0}}};
    default:
      return floorPlane();
  }
}

/// It fits into a ball whose diameter is `size`.
Json missileOf(double size, PortableDice& dice) {
  const double volume = size * size * size;
  const Json sides = {0.55 * size, size * dice.between(0.2, 0.55), size * dice.between(0.2, 0.55)};
  const Json jelly = {{"type", "soft"},
                      {"cell", size / 4},
                      {"material", {{"density", dice.scaled(100, 1000)}, {"young", dice.scaled(2e4, 3e5)}}}};
  const double mass = volume * dice.scaled(20, 2000);
  switch (dice.upTo(6)) {
    case 0:
    case 1:
      return {{"type", "rigid"}, {"sphere", size / 2}, {"mass", mass}};
    case 2:
      return {{"type", "rigid"}, {"box", sides}, {"mass", mass}};
    case 3:
      return with(jelly, {{"box", sides}});
    case 4:
      return with(jelly, {{"mesh", octahedron()}, {"scale", size / 2}});
    case 5:
      return cable({{-size / 2, 0, 0}, {size / 2, 0, 0}}, 12, {{"radius", size / 50}});
    default:
      return sheet(0.7 * size, 0.7 * size, 7, 7, 0);
  }
}

Json fabricOf(PortableDice& dice) {
  if (dice.chance(0.2)) return {{"strainLimit", dice.scaled(0.02, 0.2)}};
  if (dice.chance(0.4))
    return {{"preset", std::array{"cotton", "silk", "denim", "wool-lycra"}[dice.upTo(3)]}};
  return {{"bend", dice.scaled(3e-7, 1e-2)}};
}

/// Level, and under a tenth of `size` thick.
Json layerOf(double size, PortableDice& dice) {
  const int side = 5 + dice.upTo(6);
  const Json slab = {2 * size, size / 12, size};
  Json rope = cable({{-1.5 * size, 0, 0}, {1.5 * size, 0, 0}}, 3 * side, {{"radius", size / 30}});
  Json cloth = sheet(3 * size, 3 * size, side, side, 0, {{"material", fabricOf(dice)}});
  switch (dice.upTo(6)) {
    case 0:
      return rope;
    case 1:
      return with(rope, {pinning({0, 3 * side - 1})});
    case 2:
      return crate(slab, size * size * size * dice.scaled(10, 200), {0, 0, 0});
    case 3:
      return with(cloth, {pinning({0, side - 1, side * (side - 1), side * side - 1})});
    default:
      return cloth;
  }
}

/// Ties the top of the last body to a pin, by a cable that has some slack.
void tether(Json& scene, double size) {
  const Model model = modelFrom(scene.dump());
  const std::vector<int>& vertices = model.bodies.back().particleOfVertex;
  const auto top = std::ranges::max_element(vertices, {}, [&](int i) { return model.positions[i].y; });
  const auto [x, y, z] = model.positions[*top];
  const Json path = {{x, y, z}, {x + size / 2, y + size / 2, z}, {x, y + size, z}};
  scene["bodies"].push_back(cable(path, 11, {pinning({10})}));
  const Json pairs = Json::array({{top - vertices.begin(), 0}});
  scene["joins"].push_back({{"bodies", {model.bodies.size() - 1, model.bodies.size()}}, {"pairs", pairs}});
}

}  // namespace

std::string impactScene(std::uint32_t seed) {
  PortableDice dice(seed);
  const double size = dice.scaled(0.15, 1);
  const double speed = dice.scaled(1, 20);
  Json scene = {{"version", 1}, {"obstacles", {groundFor(size, dice)}}};
  scene["fps"] = std::array{30, 60, 60, 240}[dice.upTo(3)];
  scene["contact"]["friction"] = dice.between(0, 1);
  scene["contact"]["thickness"] = dice.scaled(0.001, 0.006);
  if (dice.chance(0.3)) scene["contact"]["restitution"] = dice.between(0, 0.9);

  double height = 0;
  for (int layers = dice.upTo(2); layers > 0; --layers) {
    height += size * dice.between(0.12, 0.4);
    const Json layer = layerOf(size, dice);
    scene["bodies"].push_back(
        with(layer, {{"position", {0, height, 0}}, {"rotation", {0, dice.between(0, 180), 0}}}));
  }
  height += size * dice.between(0.65, 1.2);
  const Vec3d aside = dice.inCube(0.2);
  Json missile = missileOf(size, dice);
  if (missile["type"] == "rigid" && dice.chance(0.5)) missile["spin"] = toJson(dice.inCube(1000));
  scene["bodies"].push_back(with(missile, {{"position", {aside.x * size, height, aside.z * size}},
                                           {"rotation", toJson(dice.inCube(180))},
                                           {"velocity", {aside.y * speed, -speed, 0}}}));
  if (dice.chance(0.2)) tether(scene, size);
  scene["duration"] = std::min(height / speed, 0.5) + 0.15;
  return scene.dump();
}

Impact strike(std::uint32_t seed) {
  Trial trial(modelFrom(impactScene(seed)));
  Impact result;
  const double start = trial.totalEnergy();
  double least = start;
  double leastPotential = trial.potentialEnergy();
  trial.run([&] {
    const double energy = trial.totalEnergy();
    least = std::min(least, energy);
    leastPotential = std::min(leastPotential, trial.potentialEnergy());
    if (energy - least > result.energyGained) {
      result.energyGained = energy - least;
      result.worstFrame = result.frames;
    }
    ++result.frames;
  });
  result.energyGained /= start - leastPotential;
  result.faultyFrames = trial.faultyFrames;
  result.unresolvedFrames = trial.unresolvedFrames;
  return result;
}

}  // namespace pleat::test
