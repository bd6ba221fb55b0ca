#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "base/trig.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

constexpr double kPi = std::numbers::pi;

Json weightOn(int vertex, double mass) { return {{"vertices", {vertex}}, {"mass", mass}}; }

TEST_CASE("a cable stretches by its load over its stretch") {
  const int vertices = GENERATE(5, 100);
  const Json material = {{"density", 0.001}, {"stretch", 500}, {"damping", 0.05}};
  Trial trial(
      modelOf({cable({{0, 0, 0}, {0, -1, 0}}, vertices,
                     {{"material", material}, {"points", {weightOn(vertices - 1, 1)}}, pinning({0})})},
              {}));
  trial.runUntil(1);
  CHECK(-trial.lowest() - 1 == Approx(kG / 500).epsilon(0.02));
}

TEST_CASE("a light cable catches a thousand times its mass within its strain limit") {
  const bool rigid = GENERATE(false, true);
  const int vertices = GENERATE(21, 81);
  const double swung = GENERATE(0.0, 0.6);  // Otherwise it falls slack, and snaps taut.
  CAPTURE(rigid, vertices, swung);
  const Json path = swung > 0 ? Json{{0, 0, 0}, {1, 0, 0}} : Json{{0, 0, 0}, {0.1, -0.49, 0}, {0.2, 0, 0}};
  const Json rope = cable(path, vertices,
                          {{"radius", 0.002},
                           {"material", {{"density", 0.01}, {"stretch", 200}, {"strainLimit", 0.05}}},
                           pinning({0})});
  const double endX = path.back()[0];
  Trial trial(rigid ? modelOf({rope, crate({0.1, 0.1, 0.1}, 10, {endX + 0.05, 0.05, 0.05})}, {},
                              {setting("joins", {{{"bodies", {0, 1}}, {"pairs", {{vertices - 1, 0}}}}})})
                    : modelOf({with(rope, {{"points", {weightOn(vertices - 1, 10)}}})}, {}));
  double stretch = 0;
  double lowest = 0;
  const double start = trial.centreOfMass().y;
  double highest = -1;
  trial.runUntil(2, [&] {
    stretch = std::max(stretch, trial.stretch(1));
    lowest = std::min(lowest, trial.lowest(0));
    highest = std::max(highest, trial.centreOfMass().y);
  });
  CHECK(stretch > 0.04);
  CHECK(stretch <= 0.05);
  CHECK(lowest < -0.95);
  CHECK(highest < start);
  CHECK(trial.warnings.empty());
}

TEST_CASE("a stiff hoop or coil needs short substeps only for its landing, and gains no energy") {
  const auto [radius, degrees, rise, vertices] = GENERATE(
      table<double, double, double, int>({{0.1, 340, 0, 101}, {0.1, 340, 0, 31}, {0.03, 2200, 0.16, 160}}));
  CAPTURE(radius, vertices);
  Json path;
  for (int k = 0; k < vertices; ++k) {
    const auto [sine, cosine] = sinCosDegrees(degrees * k / (vertices - 1));
    path.push_back({radius * cosine, 0.9 * radius * sine, 0.43 * radius * sine + rise * k / vertices});
  }
  const Json stiff = {{"bend", 0.05}, {"density", 0.02}, {"stretch", 1e5}};
  Trial trial(
      modelOf({cable(path, vertices, {{"radius", 0.001}, {"position", {0, 0.25, 0}}, {"material", stiff}})},
              {floorPlane()}));
  const double start = trial.totalEnergy();
  CHECK(trial.step().substeps < 200);
  trial.runUntil(1.5, [&] { CHECK(trial.totalEnergy() < 1.01 * start); });
  CHECK(trial.totalEnergy() < start / 2);
  CHECK(trial.step().substeps < 200);
}

TEST_CASE("a stiff arc or bracket sags as it does when bending is stepped explicitly") {
  Json arc;
  for (int k = 0; k <= 20; ++k) {
    const auto [sine, cosine] = sinCosDegrees(4.5 * k);
    arc.push_back({0.2 * sine, 0.2 * cosine, 0});
  }
  const Json path = GENERATE(false, true) ? arc : Json{{0, 0, 0}, {0.2, 0, 0}, {0.2, -0.2, 0}};
  const Json stiff = {{"bend", 0.02}, {"density", 0.05}, {"stretch", 1e5}, {"drag", 40}};
  const auto sagWith = [&](const std::string& tolerance) {
    Trial trial(modelOf({with(cable(path, path == arc ? 21 : 41, {{"radius", 0.001}, {"material", stiff}}),
                              {pinning({0, 1})})},
                        {}, {"solver.tolerance=" + tolerance}));
    const Vec3d start = trial.centreOfMass();
    trial.runUntil(1);
    return trial.centreOfMass() - start;
  };
  const Vec3d converged = sagWith("0.0001");
  REQUIRE(norm(converged) > 0.005);
  CHECK(norm(sagWith("0.003") - converged) < 0.003 * 0.28);  // The tolerance, times its size.
}

TEST_CASE("small stiff strips gain no energy from their pins, or from landing") {
  const Json strip = GENERATE(
      sheet(0.073, 0.006, 38, 4, 0.1, {{"rotation", {-60, -68, 47}}, {"pins", {{{"vertices", {0, 37}}}}}}),
      sheet(0.093, 0.01, 72, 9, 0.034, {{"rotation", {-166, -79, 58}}}));
  const Json stiff = {{"bend", 2e-5}, {"density", 0.05}, {"stretch", 3000}};
  Trial trial(modelOf({with(strip, {{"material", stiff}})}, {floorPlane()}, {"contact.thickness=0.001"}));
  const double start = trial.totalEnergy();
  double most = start;
  double lowest = trial.potentialEnergy();
  trial.runUntil(0.4, [&] {
    most = std::max(most, trial.totalEnergy());
    lowest = std::min(lowest, trial.potentialEnergy());
  });
  CHECK(most - start < 0.01 * (start - lowest));
}

TEST_CASE("thin cables that cross between their vertices never pass") {
  const double speed = GENERATE(0, 5, 50);
  CAPTURE(speed);
  const Json thin = {{"radius", 0.0005}};
  const Json lower = with(cable({{-0.5, 0, 0}, {0.5, 0, 0}}, 10, thin), {pinning({0, 9})});
  const Json upper = with(cable({{0.01, 0.05, -0.5}, {0.01, 0.05, 0.5}}, 10, thin),
                          {{"velocity", {0, -speed, 0}}, {"material", {{"drag", 1}}}});
  Trial trial(modelOf({lower, upper}, {}));
  // Which side of each other two segments are on changes only when their lines meet.
  const auto side = [&] {
    const Vec3d& a = trial.vertex(0, 4);
    const Vec3d normal = cross(trial.vertex(1, 5) - trial.vertex(1, 4), trial.vertex(0, 5) - a);
    return dot(trial.vertex(1, 4) - a, normal) / norm(normal);
  };
  double least = side();
  trial.runUntil(speed > 0 ? 0.05 : 2, [&] { least = std::min(least, side()); });
  CHECK(least > 0);
  if (speed == 0) CHECK(side() == Approx(0.001).epsilon(0.1));
}

TEST_CASE("linked rings hang from each other, however hard they are jerked") {
  const double speed = GENERATE(0, 30);
  const auto ring = [](double height, double turn, const Json& more) {
    Json path = Json::array();
    for (int k = 0; k <= 16; ++k)
      path.push_back({0.1 * std::sin(kPi * (k % 16) / 8), 0.1 * std::cos(kPi * (k % 16) / 8), 0});
    return with({{"type", "cable"},
                 {"path", path},
                 {"radius", 0.002},
                 {"position", {0, height, 0}},
                 {"rotation", {0, turn, 0}}},
                more);
  };
  Trial trial(modelOf({ring(0, 0, {pinning({0})}), ring(-0.15, 90, {{"velocity", {0, -speed, 0}}}),
                       ring(-0.3, 0, {{"points", {weightOn(8, 0.5)}}})},
                      {}));
  trial.runUntil(3);
  CHECK(trial.lowest() > -1);  // Pulled flat, the three are 0.94 m long.
  CHECK(trial.stretch(1) < 0.05);
  CHECK(trial.unresolvedFrames == 0);
}

TEST_CASE("a cable rests its radius off every type of obstacle, and off cloth") {
  const Json under = GENERATE(Json{{"type", "plane"}},
                              Json{{"type", "box"}, {"size", {1, 1, 1}}, {"position", {0, -0.5, 0}}},
                              Json{{"type", "capsule"},
                                   {"radius", 0.1},
                                   {"length", 1},
                                   {"position", {0, -0.1, 0}},
                                   {"rotation", {0, 0, 90}}});
  const Json rope = cable({{-0.2, 0.05, 0}, {0.2, 0.05, 0}}, 9, {{"radius", 0.01}});
  Trial bare(modelOf({rope}, {under}));
  bare.runUntil(0.5);
  CHECK(bare.lowest() == Approx(0.01).epsilon(0.02));

  Trial covered(modelOf({rope, sheet(0.5, 0.06, 12, 3, 0.01)}, {under}));
  covered.runUntil(0.5);
  CHECK(covered.lowest(0) == Approx(0.014).epsilon(0.05));
  CHECK(covered.clean());
}

}  // namespace
}  // namespace pleat::test
