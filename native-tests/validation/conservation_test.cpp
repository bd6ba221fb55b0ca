#include <catch2/catch.hpp>
#include <cmath>

#include "runtime/measures.hpp"
#include "support/files.hpp"
#include "validation/record.hpp"
#include "validation/strips.hpp"

namespace pleat::test {
namespace {

const char* const kWeightless = "gravity=[0,0,0]";

Json towel(const Json& more = Json::object()) {
  return with(sheet(0.3, 0.3, 21, 21, 0, {{"rotation", {60, 0, 0}}, pinning({0, 10, 20})}), more);
}

/// About the origin. A rigid body's particles are its surface, so its spin is scaled to its true inertia,
/// which is the same about every axis for a ball or a cube.
Vec3d angularMomentumOf(const Trial& trial) {
  const Model& model = trial.model();
  Vec3d sum;
  for (int k = 0; k < std::ssize(model.bodies); ++k) {
    const Body& body = model.bodies[k];
    const Vec3d centre = trial.centreOfMass(k);
    Vec3d momentum, spin;
    double inertia = 0;
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
      const Vec3d arm = trial.x()[i] - centre;
      momentum += trial.state().velocities[i] * model.masses[i];
      spin += cross(arm, trial.state().velocities[i]) * model.masses[i];
      inertia += 2.0 / 3 * dot(arm, arm) * model.masses[i];
    }
    sum += cross(centre, momentum) + spin * (body.rigid ? body.rigid->inertia[0].x / inertia : 1);
  }
  return sum;
}

TEST_CASE("Momentum through an impact on a free sheet") {
  const std::string kind = GENERATE("ball", "box", "soft ball", "sheet", "cable");
  const double ratio = GENERATE(0.01, 3.0, 100.0);
  const double mass = ratio * 0.2 * 0.6 * 0.6;
  const Json thrown = {{"position", {0.13, 0.12, 0.05}}, {"velocity", {0, -6, 0}}};
  const Json body =
      kind == "ball"  ? ball(0.07, mass, {})
      : kind == "box" ? crate({0.1, 0.1, 0.1}, mass, {}, {{"rotation", {20, 10, 30}}})
      : kind == "sheet"
          ? sheet(0.2, 0.2, 9, 9, 0, {{"rotation", {20, 0, 10}}, {"material", {{"density", mass / 0.04}}}})
      : kind == "cable"
          ? cable({{-0.1, 0, 0}, {0.1, 0.05, 0}}, 12, {{"material", {{"density", mass / 0.206}}}})
          : Json{{"type", "soft"},
                 {"sphere", 0.07},
                 {"cell", 0.05},
                 {"material", {{"density", mass / 0.0013}}}};
  Trial trial(modelOf({sheet(0.6, 0.6, 19, 19, 0), with(body, thrown)}, {}, {kWeightless}));
  const Vec3d momentum = trial.momentum();
  const Vec3d angular = angularMomentumOf(trial);
  trial.runUntil(0.3);
  REQUIRE(trial.centreOfMass(0).y < -0.003);  // A miss would prove nothing.
  CHECK(trial.clean());
  const std::string what = kind + " of " + figure(ratio) + " times its mass";
  staysUnder(what + ": momentum", "%", 100 * norm(trial.momentum() - momentum) / norm(momentum), 1);
  staysUnder(what + ": angular momentum", "%", 100 * norm(angularMomentumOf(trial) - angular) / norm(angular),
             5);
}

/// Of what the scene has to give: its energy at the start, above the least potential energy that it comes to.
double percentGained(Model model, double seconds) {
  Trial trial(std::move(model));
  const double start = trial.totalEnergy();
  double most = start;
  double least = start;
  trial.runUntil(seconds, [&] {
    most = std::max(most, trial.totalEnergy());
    least = std::min(least, trial.potentialEnergy());
  });
  CHECK(trial.clean());
  return 100 * (most - start) / (start - least);
}

TEST_CASE("Energy gained by scenes that nothing drives") {
  for (const std::string name : {"drape", "pile", "net", "funnel", "spaghetti"})
    staysUnder(name, "%",
               percentGained(modelFromFile(sourcePath("scenes/" + name + ".json")), isFull() ? 3 : 1), 1);
  staysUnder("a towel without damping", "%",
             percentGained(modelOf({towel({{"material", {{"damping", 0}}}})}, {}), 5), 1);
  const Json top = crate({0.4, 0.05, 0.1}, 1, {0, 0, 0}, {{"spin", {100, 300, 36000}}});
  staysUnder("a box at 100 turns a second", "%", percentGained(modelOf({top}, {}, {kWeightless}), 2), 1);
}

TEST_CASE("The same motion for a second") {
  const auto after = [](const std::vector<Json>& bodies, const std::vector<Json>& obstacles = {}) {
    Trial trial(modelOf(bodies, obstacles));
    trial.runUntil(1);
    return trial.x();
  };
  const auto check = [](const std::string& what, double distance) {
    staysUnder(what, "% of its size", 100 * distance / 0.3, 1);
  };
  const std::vector<Vec3d> alone = after({towel()});
  REQUIRE(furthestApart(alone, modelOf({towel()}, {}).positions) > 0.02);

  check("a towel, moved 10 km",
        furthestApart(after({towel({{"position", {6000, 0, 8000}}})}), alone, {6000, 0, 8000}));
  Json carried = towel({{"velocity", {30, 0, 40}}});
  carried["pins"][0]["keyframes"] = {{{"time", 2}, {"translation", {60, 0, 80}}}};
  check("carried along at 50 m/s", furthestApart(after({carried}), alone, {30, 0, 40}));
  check("with a pinned ball 2.8 m away",
        furthestApart(after({towel(), ball(0.1, 2, {2, 0, 2}, {pinning({0})})}), alone));
  const Json busy = sheet(0.3, 0.3, 16, 16, 0,
                          {{"position", {5, 0, 0}}, {"rotation", {70, 0, 10}}, {"velocity", {0, -20, 0}}});
  check("with a crash 5 m away",
        furthestApart(after({towel(), busy}, {with(floorPlane(), {{"position", {0, -1, 0}}})}), alone));
}

TEST_CASE("The shape after 10 s of free fall") {
  const Json tilted = {{"rotation", {30, 20, 10}}};
  const auto [name, body] = GENERATE_COPY(table<std::string, Json>(
      {{"sheet", sheet(0.5, 0.5, 33, 33, 0, tilted)},
       {"cable", cable({{0, 0, 0}, {0.5, 0.2, 0}, {0.7, 0, 0.3}}, 50, tilted)},
       {"soft box", with({{"type", "soft"}, {"box", {0.3, 0.1, 0.1}}, {"cell", 0.05}}, tilted)}}));
  Trial trial(modelOf({body}, {}));
  const Vec3d start = trial.centreOfMass();
  trial.runUntil(10);
  CHECK(start.y - trial.centreOfMass().y == Approx(50 * kG).epsilon(1e-3));
  staysUnder(name, "mm",
             1000 * furthestApart(trial.x(), trial.model().positions, trial.centreOfMass() - start), 1);
}

}  // namespace
}  // namespace pleat::test
