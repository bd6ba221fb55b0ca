#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "realtime/solver.hpp"
#include "runtime/make_solver.hpp"
#include "support/files.hpp"
#include "support/scene_text.hpp"
#include "textbook/registry.hpp"

namespace pleat::test {
namespace {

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

TEST_CASE("fixed substeps show the asked stretch from substepsForMaterial on, and trade it for speed below") {
  const double cell = GENERATE(0.04, 0.02);
  CAPTURE(cell);
  Model model = modelOf({hangingStrip(cell, {{"stretch", 2000}, {"drag", 10}})}, {}, {kAlongTheStrip});
  model.substeps = substepsForMaterial(model);
  CHECK(shownStiffness(model) == Approx(2000).epsilon(0.05));
  *model.substeps /= 6;
  CHECK(shownStiffness(model) < 0.5 * 2000);
}

TEST_CASE("cloth takes on a rest shape that is not its start") {
  const Json start = {{"positions", {0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1}}, {"triangles", {0, 2, 1, 1, 2, 3}}};
  Json rest = start;
  rest["positions"] = {0,  0, 0, 0.8, 0, 0, 0, 0, 0.8, 0.4, 0.4 * std::numbers::sqrt2,
                       0.4};  // Smaller, and folded.
  const Json body = {
      {"type", "cloth"}, {"mesh", start}, {"rest", rest}, {"material", {{"bend", 1}, {"drag", 10}}}};
  const std::string response = GENERATE("realtime", "none");
  const Model model = modelOf({body}, {}, {"gravity=[0,0,0]", "solver.response=" + response});
  CHECK(model.masses[0] == Approx(0.2 * 0.32 / 3));
  const std::unique_ptr<Solver> solver = makeSolver(model);
  for (int frame = 0; frame < 120; ++frame) solver->step({});
  const std::vector<Vec3d>& x = solver->state().positions;
  CHECK(norm(x[1] - x[0]) == Approx(0.8).epsilon(0.035));  // It may be slack.
  CHECK(norm(x[3] - x[0]) == Approx(0.8).epsilon(0.05));
  CHECK(dot(x[3] - x[0], cross(x[2] - x[0], x[1] - x[0])) > 0);

  rest["positions"].insert(rest["positions"].end(), {0, 0, 2});
  CHECK_THROWS_WITH(modelOf({with(body, {{"rest", rest}})}, {}),
                    Catch::Contains("bodies.0.rest: has 5 vertices, but the cloth has 4"));
  CHECK_THROWS_WITH(modelOf({with(body, {{"material", {{"weft", 100}}}})}, {}),
                    Catch::Contains("need a grain"));
}

TEST_CASE("a grid's grain is its z") {
  const Json woven = {{"stretch", 60}, {"weft", 20}, {"drag", 20}};
  CHECK(shownStiffness(modelOf({hangingStrip(0.1, woven)}, {}, {kAlongTheStrip})) ==
        Approx(60).epsilon(0.05));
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
  const int side = GENERATE(from_range(isFull() ? std::vector{11, 51, 101} : std::vector{11, 41}));
  const double mass = GENERATE(1.0, 0.01);
  CAPTURE(side, mass);
  const Json more = {{"material", {{"density", mass}}}, {"pins", {{{"vertices", {0, side - 1}}}}}};
  Trial trial(modelOf({sheet(1, 1, side, side, 0, more)}, {}, {"contact.thickness=0.001"}));
  double most = -1;
  trial.runUntil(3, [&] { most = std::max(most, trial.totalEnergy()); });
  CHECK(trial.clean());
  CHECK(most < 0.01 * mass * kG);
  CHECK(trial.energy() < -0.02 * mass * kG);
}

TEST_CASE("a sheet takes more steps only while something strains it") {
  const bool onBall = GENERATE(false, true);
  CAPTURE(onBall);
  const Json round = {{"type", "sphere"}, {"radius", 0.1}, {"position", {0, -0.1, 0}}};
  Trial trial(modelOf({sheet(0.4, 0.4, 41, 41, 0.2)}, {onBall ? round : floorPlane()}));
  const double atFirst = trial.step().substeps;
  double most = atFirst;
  double last = 0;
  while (trial.time() < 1.5) {
    last = trial.step().substeps;
    most = std::max(most, last);
  }
  CHECK(trial.clean());
  CHECK(atFirst == 40);
  CHECK((most > 2 * atFirst) == onBall);
  CHECK(last <= std::max(most / 2, atFirst));
}

}  // namespace
}  // namespace pleat::test
