#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "support/scene_text.hpp"
#include "validation/record.hpp"

namespace pleat::test {
namespace {

constexpr double kPi = std::numbers::pi;

Json weightOn(int vertex, double mass) { return {{"vertices", {vertex}}, {"mass", mass}}; }

TEST_CASE("The sag of a catenary, between pins 1 m apart") {
  const auto [length, sag, damping] = GENERATE(table<double, double, double>(
      {{1.05, 0.13930, 0.005}, {1.2, 0.29234, 0}, {1.2, 0.29234, 0.05}, {2, 0.79639, 0.005}}));
  const Json path = {{-0.5, 0, 0}, {0, -std::sqrt(length * length / 4 - 0.25), 0}, {0.5, 0, 0}};
  const Json material = {{"bend", 0}, {"damping", damping}, {"drag", 4}};
  Trial trial(modelOf({cable(path, 41, {{"material", material}, pinning({0, 40})})}, {}));
  trial.runUntil(4);
  agrees(figure(length) + " m long, damping " + figure(damping) + " s", "mm", -1000 * trial.lowest(),
         1000 * sag, 0.01);
}

/// s: the mean over two swings of `place`. `lateSwing` becomes the most that it reaches in the last of them.
double periodOf(Trial& trial, const std::function<double()>& place, double& lateSwing) {
  std::vector<double> passes;
  for (double last = place(); passes.size() < 3 && trial.time() < 10;) {
    trial.step();
    const double now = place();
    if (last > 0 && now <= 0) passes.push_back(trial.time() - now / (now - last) / 60);
    if (passes.size() == 2) lateSwing = std::max(lateSwing, now);
    last = now;
  }
  REQUIRE(passes.size() == 3);
  return (passes[2] - passes[0]) / 2;
}

TEST_CASE("Pendulums of 1 m") {
  for (const auto& [degrees, period] : {std::pair(10.0, 2.00989), {30.0, 2.04099}, {60.0, 2.15287}}) {
    const double swing = std::sin(degrees * kPi / 180);
    const Json path = {{0, 0, 0}, {swing, -std::cos(degrees * kPi / 180), 0}};
    const Json material = {{"density", 0.001}, {"stretch", 1e5}, {"bend", 0}};
    Trial trial(modelOf(
        {cable(path, 11, {{"material", material}, {"points", {weightOn(10, 1)}}, pinning({0})})}, {}));
    double lateSwing = 0;
    const std::string what = "a bob, from " + figure(degrees) + "°: ";
    agrees(what + "period", "ms",
           1000 * periodOf(trial, [&] { return trial.x().back().x; }, lateSwing), 1000 * period, 0.002);
    agrees(what + "third swing", "mm", 1000 * lateSwing, 1000 * swing, 0.01);
  }
  // A chain's slowest mode is J₀(2.405 √height), which is near 1 − 1.446 h + 0.523 h² − 0.077 h³.
  Json path = Json::array();
  for (int k = 0; k <= 40; ++k) {
    const double height = 1 - k / 40.0;
    path.push_back({0.03 * (1 - height * (1.446 - height * (0.523 - 0.077 * height))), height, 0});
  }
  Trial chain(modelOf({cable(path, 41, {{"material", {{"bend", 0}}}, pinning({0})})}, {}));
  double unused = 0;
  agrees("a chain: period", "ms",
         1000 * periodOf(chain, [&] { return chain.centreOfMass().x; }, unused), 1668.37, 0.005);
}

TEST_CASE("A patch on a slope, after a second") {
  const auto [friction, degrees] =
      GENERATE(table<double, double>({{0.5, 25}, {0.5, 28}, {0.5, 30}, {0.2, 30}, {0, 30}}));
  const Json ground =
      GENERATE(floorPlane(), Json{{"type", "box"}, {"size", {8, 1, 8}}, {"position", {0, -0.5, 0}}});
  const double sin = std::sin(degrees * kPi / 180);
  const double cos = std::cos(degrees * kPi / 180);
  Trial trial(modelOf({sheet(0.2, 0.2, 6, 6, 0.002)}, {ground},
                      {setting("gravity", {kG * sin, -kG * cos, 0}), setting("contact.friction", friction)}));
  trial.runUntil(1);
  agrees(ground["type"].get<std::string>() + ", friction " + figure(friction) + ", " + figure(degrees) + "°",
         "mm", 1000 * trial.centreOfMass().x, 1000 * std::max(kG * (sin - friction * cos) / 2, 0.0), 0.05,
         0.05);
}

TEST_CASE("A rope on a drum, with friction 0.3") {
  const std::string drum = GENERATE("cylinder", "capsule");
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
  staysUnder(drum + ", 2.3 kg against 1: slip in 2 s", "mm", 1000 * std::abs(holding.x().back().y - settled),
             1);
  CHECK(settled > -0.105);

  Trial slipping = start(2.9);
  std::array<double, 3> heights{};
  for (int k = 0; k < 3; ++k) {
    slipping.runUntil(0.3 * (k + 1));
    heights[k] = slipping.x().back().y;
  }
  const double capstan = std::exp(0.3 * kPi);
  agrees(drum + ", 2.9 kg against 1: acceleration", "m/s²", (2 * heights[1] - heights[0] - heights[2]) / 0.09,
         kG * (2.9 - capstan) / (2.9 + capstan), 0.2);
  CHECK((holding.clean() && slipping.clean()));
}

}  // namespace
}  // namespace pleat::test
