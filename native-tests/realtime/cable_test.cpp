#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "realtime/realtime.hpp"
#include "realtime/scene_text.hpp"

namespace pleat::test {
namespace {

constexpr double kG = 9.81;
constexpr double kPi = std::numbers::pi;

Json weightOn(int vertex, double mass) { return {{"vertices", {vertex}}, {"mass", mass}}; }

TEST_CASE("a cable hangs in a catenary, at any damping") {
  const double damping = GENERATE(0.0, 0.005, 0.05);
  CAPTURE(damping);
  const Json path = {{-0.5, 0, 0}, {0, -std::sqrt(0.6 * 0.6 - 0.25), 0}, {0.5, 0, 0}};
  const Json material = {{"bend", 0}, {"damping", damping}, {"drag", 4}};
  Trial trial(modelOf({cable(path, 41, {{"material", material}, pinning({0, 40})})}, {}));
  trial.runUntil(4);
  CHECK(-trial.lowest() == Approx(0.29234).epsilon(0.01));
}

TEST_CASE("a pendulum on a light cord keeps its period and its swing") {
  const Json path = {{0, 0, 0}, {0.5, -std::sqrt(0.75), 0}};
  const Json material = {{"density", 0.001}, {"stretch", 1e5}, {"bend", 0}};
  Trial trial(
      modelOf({cable(path, 11, {{"material", material}, {"points", {weightOn(10, 1)}}, pinning({0})})}, {}));
  std::vector<double> passes;
  double last = 0.5;
  double lateSwing = 0;
  trial.runUntil(5, [&] {
    const double now = trial.x().back().x;
    if (last > 0 && now <= 0) passes.push_back(trial.time() - now / (now - last) / 60);
    if (trial.time() > 3.5) lateSwing = std::max(lateSwing, now);
    last = now;
  });
  REQUIRE(passes.size() == 3);
  CHECK((passes[2] - passes[0]) / 2 == Approx(2.04099).epsilon(0.002));
  CHECK(lateSwing == Approx(0.5).epsilon(0.01));
}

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

TEST_CASE("a clamped cable droops as the elastica does") {
  const int cells = GENERATE(10, 20);
  const double cell = 0.3 / cells;
  const double total = 0.3 + cell / 2;  // The clamp acts half a cell behind its last vertex.
  const Json material = {{"bend", 0.05 * kG * std::pow(total, 3) / 3}, {"drag", 15}};
  Model model = modelOf(
      {cable({{-cell, 0, 0}, {0.3, 0, 0}}, cells + 2, {{"material", material}, pinning({0, 1})})}, {});
  model.substeps = substepsForMaterial(model);
  Trial trial(model);
  trial.runUntil(2);
  CHECK(-trial.x().back().y / total == Approx(0.3396).epsilon(0.07));
}

TEST_CASE("a rope on a drum holds and slips as the capstan law says") {
  const std::string drum = GENERATE("cylinder", "capsule");
  CAPTURE(drum);
  const double radius = 0.05 + 0.002;
  Json path = {{-radius, -0.4, 0}};
  for (int k = 0; k <= 64; ++k)
    path.push_back({-radius * std::cos(kPi * k / 64), radius * std::sin(kPi * k / 64), 0});
  path.push_back({radius, -0.1, 0});
  const int vertices = static_cast<int>((0.5 + kPi * radius) / 0.005) + 1;
  const auto start = [&](double heavy) {
    const Json rope = cable(path, vertices,
                            {{"radius", 0.002},
                             {"material", {{"density", 0.01}, {"stretch", 1e5}, {"bend", 0}}},
                             {"points", {weightOn(0, 1), weightOn(vertices - 1, heavy)}}});
    return Trial(modelOf({rope},
                         {{{"type", drum}, {"radius", 0.05}, {"length", 0.3}, {"rotation", {90, 0, 0}}}},
                         {"contact.friction=0.3"}));
  };

  Trial holding = start(2.3);
  holding.runUntil(0.5);
  const double settled = holding.x().back().y;
  holding.runUntil(2.5);
  CHECK(std::abs(holding.x().back().y - settled) < 1e-3);
  CHECK(settled > -0.105);

  Trial slipping = start(2.9);
  std::array<double, 3> heights{};
  for (int k = 0; k < 3; ++k) {
    slipping.runUntil(0.3 * (k + 1));
    heights[k] = slipping.x().back().y;
  }
  CHECK((2 * heights[1] - heights[0] - heights[2]) / 0.09 == Approx(0.60).epsilon(0.2));
  CHECK((holding.clean() && slipping.clean()));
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
  // Later the crate would tumble into its rope, and contacts come before the limit.
  trial.runUntil(rigid && swung == 0 ? 1 : 2, [&] {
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
