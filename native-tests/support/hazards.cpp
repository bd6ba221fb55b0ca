#include "support/hazards.hpp"

#include "base/trig.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

Json fanDisc(double radius, int sides) {
  std::vector<double> positions(3);
  std::vector<int> triangles;
  for (int k = 0; k < sides; ++k) {
    const auto [sine, cosine] = sinCosDegrees(360.0 * k / sides);
    positions.insert(positions.end(), {radius * cosine, 0, radius * sine});
    triangles.insert(triangles.end(), {0, 1 + (k + 1) % sides, 1 + k});
  }
  return {{"positions", positions}, {"triangles", triangles}};
}

}  // namespace

Json gridWithColumns(const std::vector<double>& columns) {
  const auto count = static_cast<int>(columns.size());
  std::vector<double> positions;
  std::vector<int> triangles;
  for (int i = 0; i < count * count; ++i) {
    const int row = i / count;
    const double along = columns.front() + (columns.back() - columns.front()) * row / (count - 1);
    positions.insert(positions.end(), {columns[i % count], 0, along});
    if (row + 1 < count && i % count + 1 < count)
      triangles.insert(triangles.end(), {i, i + count, i + 1, i + 1, i + count, i + count + 1});
  }
  return {{"positions", positions}, {"triangles", triangles}};
}

void addHazards(Json& scene, double size, double top, Cast cast, PortableDice& dice, RandomScene& result) {
  Json& bodies = scene["bodies"];
  const auto drop = [&](const Json& mesh) {
    top += 0.7 * size;
    bodies.push_back({{"type", "cloth"},
                      {"mesh", mesh},
                      {"position", {0, top, 0}},
                      {"rotation", {dice.between(-40, 40), dice.between(0, 180), 0}}});
  };
  if (dice.chance(0.3)) {
    const double cell = size / 10;
    drop(gridWithColumns({-2 * cell, -cell, 0, cell * dice.scaled(1e-6, 0.03), cell, 2 * cell}));
  }
  if (dice.chance(0.15)) drop(fanDisc(0.2 * size, 16 << dice.upTo(3)));
  if (dice.chance(0.3)) scene["contact"]["restitution"] = dice.between(0, 0.9);

  if (result.hasFloor && dice.chance(0.4)) {
    // Exactly on the floor and on one another, beside the rest.
    const double side = 0.15 * size;
    const double mass = size * size;
    const bool heavyOnLight = cast == Cast::EveryKind && dice.chance(0.5);
    if (heavyOnLight) {
      bodies.push_back(crate({side, side, side}, mass / 10, {size, side / 2, 0}));
      bodies.push_back(crate({side, side, side}, mass * dice.scaled(0.1, 100), {size, 1.5 * side, 0}));
    }
    bodies.push_back(sheet(side, side, 5, 5, 0, {{"position", {size, heavyOnLight ? 2 * side : 0, 0}}}));
  }
  if (result.hasFloor && dice.chance(0.3)) {
    std::vector<double> columns;
    for (int k = -4; k <= 4; ++k) columns.push_back(k * size);
    scene["obstacles"][0] = {{"type", "mesh"}, {"mesh", gridWithColumns(columns)}};
    result.hasFloor = false;
  }
  if (dice.chance(0.5)) {
    // Too high to land, and too far for anything that is thrown to reach.
    result.farBody = static_cast<int>(bodies.size());
    bodies.push_back(sheet(size, size, 3, 3, 0, {{"position", {500, 100, 0}}}));
  }
}

}  // namespace pleat::test
