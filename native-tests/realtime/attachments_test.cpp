// Springs, joins, sliding pins, strain limits, wind and events.
#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

Json bead(const Json& position, const Json& more = Json::object()) {
  return with({{"type", "springs"}, {"particles", {{{"position", position}}}}}, more);
}

TEST_CASE("a mass on a spring bounces as the closed form says") {
  const double damping = GENERATE(0.0, 2.0);
  const Json body = {{"type", "springs"},
                     {"particles", {{{"position", {0, 0, 0}}}, {{"position", {0, -1, 0}}, {"mass", 2}}}},
                     {"springs", {{{"ends", {0, 1}}, {"stiffness", 50}, {"damping", damping}}}},
                     pinning({0})};
  Trial trial(modelOf({body}, {}));
  const double decay = damping / 4;
  const double frequency = std::sqrt(25 - decay * decay);
  double worst = 0;
  trial.runUntil(3, [&] {
    const double t = trial.time();
    const double left =
        std::exp(-decay * t) * (std::cos(frequency * t) + decay / frequency * std::sin(frequency * t));
    worst = std::max(worst, std::abs(trial.x()[1].y + 1 + kG / 25 * (1 - left)));
  });
  CHECK(worst < 0.015 * kG / 25);  // The step itself takes ω² h / 2 of the swing a second.
}

TEST_CASE("a pin to a line or a plane lets its vertex slide, and only so") {
  const Json slope = {std::sqrt(0.75), -0.5, 0};
  const Json pin = GENERATE_COPY(Json{{"vertices", {0}}, {"line", slope}},
                                 Json{{"vertices", {0}}, {"plane", {0.5, std::sqrt(0.75), 0}}});
  Trial trial(modelOf({bead({0, 0, 0}, {{"pins", {pin}}})}, {}));
  trial.runUntil(1);
  CHECK(norm(trial.x()[0]) == Approx(kG / 4).epsilon(0.01));
  CHECK(std::abs(dot(trial.x()[0], Vec3d{0.5, std::sqrt(0.75), 0})) < 1e-6);
}

TEST_CASE("a curtain on a rail is drawn by one end") {
  const Json pins = {{{"vertices", {0}}, {"keyframes", {{{"time", 1}, {"translation", {-0.5, 0, 0}}}}}},
                     {{"vertices", {5, 10, 15, 20}}, {"line", {1, 0, 0}}}};
  Trial trial(modelOf({sheet(1, 1, 21, 21, 0, {{"rotation", {90, 0, 0}}, {"pins", pins}})}, {}));
  double offRail = 0;
  trial.runUntil(1.5, [&] {
    offRail = std::max({offRail, std::abs(trial.x()[20].y - 0.5), std::abs(trial.x()[20].z)});
  });
  CHECK(trial.x()[20].x < 0.02);
  CHECK(offRail < 5e-4);  // Where the folds jam, CCD repair moves them by an eighth of the thickness.
  CHECK(trial.warnings.empty());
  CHECK(trial.clean());
}

TEST_CASE("a join holds cloth to a cable, and closes gently if it starts open") {
  const double apart = GENERATE(0.0, 0.2);
  const Json line = cable({{-0.5, 0, 0}, {0.5, 0, 0}}, 21, {pinning({0, 20})});
  Trial trial(modelOf(
      {line, sheet(0.4, 0.4, 9, 9, 0, {{"position", {0, 0, 0.2 + apart}}, {"material", {{"drag", 2}}}})}, {},
      {setting("joins", {{{"bodies", {0, 1}}, {"pairs", {{6, 0}, {10, 4}, {14, 8}}}}})}));
  double topSpeed = 0;
  trial.runUntil(3, [&] { topSpeed = std::max(topSpeed, trial.topSpeed()); });
  CHECK(norm(trial.vertex(0, 14) - trial.vertex(1, 8)) < 1e-4);
  CHECK(trial.lowest(1) == Approx(-0.41).margin(0.03));
  CHECK(topSpeed < 6);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
}

TEST_CASE("an elastic from inside a triangle stretches by its load over its stiffness") {
  const Json roof = sheet(1, 1, 2, 2, 0, {pinning({0, 1, 2, 3})});
  const Json join = {{"bodies", {0, 1}}, {"pairs", {{{0, 1, 3, 0.25, 0.25}, 0}}}, {"stiffness", 100}};
  Trial trial(modelOf({roof, bead({0, -kG / 100, -0.25})}, {}, {setting("joins", Json::array({join}))}));
  double furthest = 0;
  trial.runUntil(
      1, [&] { furthest = std::max(furthest, norm(trial.x().back() - trial.model().positions.back())); });
  CHECK(furthest < 1e-3);
}

TEST_CASE("a strain limit holds cloth that its load would stretch far") {
  const auto stretchWith = [](const Json& material) {
    const Json weights = {{{"vertices", {110, 115, 120}}, {"mass", 0.2}}};
    Trial trial(modelOf({sheet(0.5, 0.5, 11, 11, 0,
                               {{"rotation", {90, 0, 0}},
                                {"material", material},
                                {"points", weights},
                                {"pins", {{{"box", {{-1, 0.24, -1}, {1, 1, 1}}}}}}})},
                        {}));
    double stretch = 0;
    trial.runUntil(2, [&] { stretch = std::max(stretch, trial.stretch(1)); });
    CHECK(trial.warnings.empty());
    return stretch;
  };
  CHECK(stretchWith({{"stretch", 50}}) > 0.3);
  CHECK(stretchWith({{"stretch", 50}, {"strainLimit", 0.1}}) <= 0.1);
}

TEST_CASE("pins that pull a body beyond its strain limit are warned of") {
  const Json pins = {{{"vertices", {0}}},
                     {{"vertices", {10}}, {"keyframes", {{{"time", 0.5}, {"translation", {0.5, 0, 0}}}}}}};
  Trial trial(modelOf({cable({{0, 0, 0}, {1, 0, 0}}, 11,
                             {{"name", "cord"}, {"material", {{"strainLimit", 0.1}}}, {"pins", pins}})},
                      {}));
  trial.runUntil(1);
  CHECK(trial.warnedOf("cord was pulled beyond"));
  CHECK(trial.stretch(1) == Approx(0.5).epsilon(0.05));
  CHECK(trial.topSpeed() < 0.1);
}

TEST_CASE("air slows a sheet that falls flat, and not one that falls on its edge") {
  Trial flat(modelOf({sheet(0.5, 0.5, 6, 6, 0)}, {}, {"wind={}"}));
  flat.runUntil(1);
  CHECK(-flat.momentum().y / 0.05 == Approx(std::sqrt(0.2 * kG / 0.72)).epsilon(0.02));

  Trial upright(modelOf({sheet(0.5, 0.5, 6, 6, 0, {{"rotation", {90, 0, 0}}})}, {}, {"wind={}"}));
  upright.runUntil(0.5);
  CHECK(-upright.momentum().y / 0.05 == Approx(kG / 2).epsilon(0.01));
}

TEST_CASE("wind pushes a ball as it pushes a soft sphere of the same mass") {
  const auto pushOn = [](const Json& body) {
    Trial trial(modelOf({body}, {}, {"gravity=[0,0,0]", R"(wind={"velocity":[10,0,0]})"}));
    trial.runUntil(0.2);
    return trial.momentum().x / 0.2;
  };
  const double expected = 0.72 * 100 * std::numbers::pi * 0.01 / 2;
  CHECK(pushOn(ball(0.1, 2, {0, 0, 0})) == Approx(expected).epsilon(0.02));
  CHECK(pushOn({{"type", "soft"}, {"sphere", 0.1}}) == Approx(expected).epsilon(0.07));
}

TEST_CASE("events change friction and gravity at their time") {
  const Json events = {{{"time", 0.5}, {"set", {{"contact.friction", 0}}}},
                       {{"time", 1}, {"set", {{"gravity.0", 0}}}}};
  Trial trial(modelOf({sheet(0.2, 0.2, 5, 5, 0.002)}, {floorPlane()},
                      {"gravity=[2,-9.81,0]", setting("events", events)}));
  trial.runUntil(0.5);
  CHECK(std::abs(trial.centreOfMass().x) < 1e-5);
  trial.runUntil(1.5);
  CHECK(trial.centreOfMass().x == Approx(0.25 + 0.5).epsilon(0.01));
}

}  // namespace
}  // namespace pleat::test
