#include "support/impacts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/trig.hpp"
#include "support/portable_dice.hpp"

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

/// A wire, a sheet or a shell. It fits into a ball whose diameter is `size`.
Json stiffBodyOf(double size, PortableDice& dice) {
  if (dice.chance(0.5)) {
    const int vertices = 12 + dice.upTo(68);
    const double degrees = dice.chance(0.4) ? 0 : dice.between(10, 340);
    const Json wire = {{"density", dice.scaled(0.005, 0.2)}, {"bend", dice.scaled(1e-4, 0.3)}};
    return cable(arcOf(size, degrees, vertices), vertices, {{"material", wire}});
  }
  const Json fabric = {{"density", dice.scaled(0.05, 0.4)},
                       {"stretch", dice.scaled(1e3, 1e5)},
                       {"bend", dice.scaled(1e-6, 0.03)}};
  const int side = 5 + dice.upTo(7);
  if (dice.chance(0.6)) return sheet(0.7 * size, 0.7 * size, side, side, 0, {{"material", fabric}});
  const Json shade = lampshade(size * dice.between(0.1, 0.4), 0.4 * size, 0.6 * size, 16, 5);
  return {{"type", "cloth"}, {"mesh", shade}, {"material", fabric}};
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

Json arcOf(double length, double degrees, int vertices) {
  if (degrees == 0) return {{-length / 2, 0, 0}, {length / 2, 0, 0}};
  const double radius = length * 180 / (std::numbers::pi * degrees);
  Json path;
  for (int k = 0; k < vertices; ++k) {
    const auto [sine, cosine] = sinCosDegrees(degrees * k / (vertices - 1) - degrees / 2);
    path.push_back({radius * sine, radius * (cosine - 1), 0});
  }
  return path;
}

Json lampshade(double topRadius, double bottomRadius, double height, int around, int down) {
  Json mesh;
  for (int i = 0; i < around * down; ++i) {
    const int row = i / around;
    const double along = row / (down - 1.0);
    const double radius = topRadius + (bottomRadius - topRadius) * along;
    const auto [sine, cosine] = sinCosDegrees(360.0 * (i % around) / around);
    for (const double x : {radius * cosine, height * (0.5 - along), radius * sine})
      mesh["positions"].push_back(x);
    if (row + 1 == down) continue;
    const int next = row * around + (i + 1) % around;
    for (const int corner : {i, next, i + around, next, next + around, i + around})
      mesh["triangles"].push_back(corner);
  }
  return mesh;
}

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

std::string dropScene(std::uint32_t seed) {
  PortableDice dice(seed);
  const double size = dice.scaled(0.1, 1);
  Json scene = {{"version", 1}, {"obstacles", {groundFor(size, dice)}}};
  scene["fps"] = std::array{60, 240, 600}[dice.upTo(2)];
  scene["contact"]["friction"] = dice.between(0, 1);
  if (dice.chance(0.25)) scene["contact"]["restitution"] = dice.between(0, 0.9);

  Json body = stiffBodyOf(size, dice);
  for (int axis = 0; axis < 3; ++axis)
    body["rotation"].push_back(dice.chance(0.3) ? dice.between(0, 180) : 90.0 * dice.upTo(1));
  const double height = 0.6 * size + dice.between(0.02, 0.2);
  const double speed = dice.chance(0.3) ? dice.scaled(1, 8) : 0;
  scene["bodies"].push_back(with(body, {{"position", {0, height, 0}}, {"velocity", {0, -speed, 0}}}));
  scene["duration"] = (std::sqrt(speed * speed + 2 * kG * height) - speed) / kG + 0.1;
  return scene.dump();
}

Impact strike(const std::string& scene) {
  Trial trial(modelFrom(scene));
  Impact result;
  const double start = trial.totalEnergy();
  double least = start;
  double leastPotential = trial.potentialEnergy();
  trial.run([&] {
    const double energy = trial.totalEnergy();
    least = std::min(least, energy);
    if (energy - start > result.energyOverStart) {
      result.energyOverStart = energy - start;
      result.fullestFrame = result.frames;
    }
    leastPotential = std::min(leastPotential, trial.potentialEnergy());
    if (energy - least > result.energyGained) {
      result.energyGained = energy - least;
      result.worstFrame = result.frames;
    }
    ++result.frames;
  });
  result.energyGained /= start - leastPotential;
  result.energyOverStart /= start - leastPotential;
  result.faultyFrames = trial.faultyFrames;
  result.unresolvedFrames = trial.unresolvedFrames;
  return result;
}

}  // namespace pleat::test
