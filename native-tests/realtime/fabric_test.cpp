#include <catch2/catch.hpp>
#include <cmath>

#include "realtime/realtime.hpp"
#include "realtime/scene_text.hpp"

namespace pleat::test {
namespace {

constexpr double kG = 9.81;

int verticesFor(double length, double cell) { return static_cast<int>(std::lround(length / cell)) + 1; }

/// 0.2 × 1 m, hanging from its first row.
Json hangingStrip(double cell, const Json& material) {
  const Json topRow = {{"box", {{-1, -1, -0.5001}, {1, 1, -0.4999}}}};
  return sheet(0.2, 1, verticesFor(0.2, cell), verticesFor(1, cell), 0,
               {{"material", material}, {"pins", {topRow}}});
}
const char* const kAlongTheStrip = "gravity=[0,0,9.81]";

/// N/m, from the extension under its own weight, ½ ρ g L² / stiffness, averaged over what is left of the
/// bounce.
double shownStiffness(Model model) {
  Trial trial(std::move(model));
  trial.runUntil(0.5);
  double extension = 0;
  trial.runUntil(1, [&] { extension += (trial.x().back().z - 0.5) / 30; });
  return 0.2 * kG / 2 / extension;
}

TEST_CASE("a hanging strip shows the stretch that it asks for") {
  const double cell = GENERATE(0.1, 0.04, 0.02, 0.01);
  CAPTURE(cell);
  Model model = modelOf({hangingStrip(cell, {{"stretch", 2000}, {"drag", 10}})}, {}, {kAlongTheStrip});
  if (cell > 0.03) CHECK(shownStiffness(model) == Approx(2000).epsilon(0.15));
  model.substeps = substepsForMaterial(model);
  CHECK(shownStiffness(model) == Approx(2000).epsilon(0.15));
  *model.substeps /= 2;
  CHECK(shownStiffness(model) < 0.85 * 2000);
}

TEST_CASE("a clamped strip droops as the elastica does") {
  // With weight × length³ / bend = 3, the tip drops 0.3396 of the length.
  const double cell = GENERATE(0.01, 0.005);
  const double length = 0.1;
  const double total = length + cell / 2;  // The clamp acts half a cell behind its last row.
  const int rows = verticesFor(length, cell) + 1;
  const double start = -(length + cell) / 2;
  const Json clamp = {{"box", {{-1, -1, start - 1e-4}, {1, 1, start + cell + 1e-4}}}};
  const Json material = {{"bend", 0.2 * kG * std::pow(total, 3) / 3}, {"drag", 20}};
  Model model =
      modelOf({sheet(4 * cell, length + cell, 5, rows, 0, {{"material", material}, {"pins", {clamp}}})}, {},
              {"contact.thickness=0.001"});
  model.substeps = substepsForMaterial(model);
  Trial trial(model);
  trial.runUntil(1.5);
  CHECK(-trial.x().back().y / total == Approx(0.3396).epsilon(0.07));
}

TEST_CASE("a curved rest shape of irregular triangles springs back") {
  Json positions = Json::array();
  Json triangles = Json::array();
  for (int j = 0; j < 6; ++j) {
    for (int i = 0; i < 9; ++i) {
      const double angle = 0.35 * i + 0.05 * ((i * 7 + j * 3) % 4);
      for (const double c :
           {0.1 * std::cos(angle), 0.1 * std::sin(angle), 0.03 * j + 0.004 * ((i + j * j) % 3)})
        positions.push_back(c);
      const int a = 9 * j + i;
      if (i == 8 || j == 5) continue;
      for (const int corner : {a, a + 1, a + 10, a, a + 10, a + 9}) triangles.push_back(corner);
    }
  }
  const Json arch = {{"type", "cloth"},
                     {"mesh", {{"positions", positions}, {"triangles", triangles}}},
                     {"material", {{"bend", 1e-3}, {"drag", 5}}}};
  Model model = modelOf({arch}, {}, {"gravity=[0,0,0]"});
  for (std::size_t i = 0; i < model.positions.size(); ++i) model.velocities[i].x = 20 * model.positions[i].x;
  Trial trial(model);
  const auto width = [&] { return norm(trial.x()[0] - trial.x()[8]); };
  const double atRest = width();
  double widest = 0;
  trial.runUntil(3, [&] { widest = std::max(widest, width()); });
  REQUIRE(widest > 1.1 * atRest);
  CHECK(width() == Approx(atRest).epsilon(0.01));
}

TEST_CASE("damping stills a bounce at the rate that it should") {
  // The strip's lowest mode has ω = π/2 √(stretch / density) / L, and decays as exp(-damping ω² t / 2).
  const double damping = GENERATE(0.002, 0.01);
  Trial trial(
      modelOf({hangingStrip(0.1, {{"stretch", 50}, {"damping", damping}})}, {}, {kAlongTheStrip, "fps=240"}));
  const auto swingAround = [&](double time) {
    trial.runUntil(time - 0.13);
    double low = 1;
    double high = -1;
    trial.runUntil(time + 0.13, [&] {
      low = std::min(low, trial.centreOfMass().z);
      high = std::max(high, trial.centreOfMass().z);
    });
    return high - low;
  };
  const double early = swingAround(0.5);
  const double rate = std::log(early / swingAround(1.26)) / 0.76;
  CHECK(rate == Approx(damping * 2.467 * 250 / 2).epsilon(0.25));
}

TEST_CASE("damping does not slow a spin") {
  const auto energyKept = [](double damping) {
    Model model =
        modelOf({sheet(0.5, 0.5, 6, 6, 0, {{"material", {{"damping", damping}}}})}, {}, {"gravity=[0,0,0]"});
    for (std::size_t i = 0; i < model.positions.size(); ++i)
      model.velocities[i] = cross({0, 3, 0}, model.positions[i]);
    Trial trial(model);
    const double before = trial.energy();
    trial.runUntil(2);
    return trial.energy() / before;
  };
  CHECK(energyKept(0) > 0.98);  // The step itself loses 2 ω² h a second.
  CHECK(energyKept(0.1) == Approx(energyKept(0)).epsilon(0.005));
}

TEST_CASE("a cape does not stretch when its wearer falls and stops") {
  Json keyframes = Json::array();
  for (int frame = 1; frame <= 72; ++frame) {
    const double braking = std::max(frame / 60.0 - 1, 0.0);
    const double drop =
        kG / 2 * std::pow(std::min(frame / 60.0, 1.0), 2) + kG * (braking - braking * braking / 0.4);
    keyframes.push_back({{"time", frame / 60.0}, {"translation", {0, -drop, 0}}});
  }
  const Json shoulders = {{"vertices", {0, 1, 2, 3, 4, 5, 6}}, {"keyframes", keyframes}};
  Trial trial(
      modelOf({sheet(0.6, 1, 7, 7, 0,
                     {{"rotation", {90, 0, 0}}, {"material", {{"density", 0.15}}}, {"pins", {shoulders}}})},
              {}, {"contact.thickness=0.001"}));
  trial.runUntil(2, [&] { CHECK(trial.stretch(1) < 0.1); });
  CHECK(trial.centreOfMass().y < -5);
  CHECK(trial.pinError() < 1e-6);
  CHECK(trial.clean());
}

TEST_CASE("a sheet on two pins gains no energy, however fine or light") {
  const int side = GENERATE(11, 51, 101);
  const double mass = GENERATE(1.0, 0.01);
  CAPTURE(side, mass);
  const Json more = {{"material", {{"density", mass}}}, {"pins", {{{"vertices", {0, side - 1}}}}}};
  Trial trial(modelOf({sheet(1, 1, side, side, 0, more)}, {}, {"contact.thickness=0.001"}));
  double most = -1;
  trial.runUntil(5, [&] { most = std::max(most, trial.energy()); });
  CHECK(trial.clean());
  CHECK(most < 0.01 * mass * kG);
  CHECK(trial.energy() < -0.05 * mass * kG);
}

TEST_CASE("a fine sheet takes more steps only for a landing that strains it") {
  const bool onBall = GENERATE(false, true);
  CAPTURE(onBall);
  const Json round = {{"type", "sphere"}, {"radius", 0.2}, {"position", {0, -0.2, 0}}};
  Trial trial(modelOf({sheet(0.8, 0.8, 100, 100, 0.2)}, {onBall ? round : floorPlane()}));
  const int atFirst = trial.step().substeps;
  int most = atFirst;
  int last = 0;
  while (trial.time() < 1) {
    last = trial.step().substeps;
    most = std::max(most, last);
  }
  CHECK(trial.clean());
  CHECK((most > 1.4 * atFirst) == onBall);
  CHECK(last < atFirst);
}

}  // namespace
}  // namespace pleat::test
