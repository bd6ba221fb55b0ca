#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "support/files.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

const char* const kWeightless = "gravity=[0,0,0]";

std::string slopeOf(double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return setting("gravity", {kG * std::sin(angle), -kG * std::cos(angle), 0});
}

double accelerationOf(Trial& trial) {
  std::array<double, 3> places{};
  for (int k = 0; k < 3; ++k) {
    trial.runUntil(0.3 * (k + 1));
    places[k] = trial.centreOfMass().x;
  }
  return (places[0] - 2 * places[1] + places[2]) / 0.09;
}

TEST_CASE("a tumbling box keeps its shape, its energy and its angular momentum") {
  Trial trial(modelOf({crate({0.1, 0.2, 0.4}, 2, {0, 0, 0}, {{"spin", {5, 720, 5}}})}, {}, {kWeightless}));
  // A box's corners have three times its inertia.
  const auto angularMomentum = [&] {
    Vec3d sum;
    for (int i = 0; i < 8; ++i) sum += cross(trial.x()[i], trial.state().velocities[i]);
    return sum;
  };
  const Vec3d momentum = angularMomentum();
  const double energy = trial.energy();
  double mostTilt = 0;
  trial.runUntil(
      4, [&] { mostTilt = std::max(mostTilt, std::abs(trial.x()[0].y - trial.model().positions[0].y)); });
  CHECK(mostTilt > 0.19);  // A spin about the middle axis turns over.
  CHECK(std::abs(trial.stretch(1)) < 1e-5);
  CHECK(norm(angularMomentum() - momentum) < 1e-4 * norm(momentum));
  CHECK(trial.energy() == Approx(energy).epsilon(1e-3));
}

TEST_CASE("on a slope a box sticks or slides, and a ball rolls") {
  const Json ground =
      GENERATE(floorPlane(), Json{{"type", "box"}, {"size", {10, 1, 10}}, {"position", {0, -0.5, 0}}});
  const Json box = crate({0.2, 0.05, 0.2}, 1, {0, 0.027, 0});
  Trial stuck(modelOf({box}, {ground}, {slopeOf(25), "contact.friction=0.5"}));
  stuck.runUntil(3);
  CHECK(std::abs(stuck.centreOfMass().x) < 1e-4);
  CHECK(stuck.lowest() == Approx(0.002).epsilon(0.05));

  Trial sliding(modelOf({box}, {ground}, {slopeOf(30), "contact.friction=0.2"}));
  CHECK(accelerationOf(sliding) == Approx(3.2059).epsilon(0.02));

  Trial rolling(modelOf({ball(0.05, 1, {0, 0.052, 0})}, {ground}, {slopeOf(20)}));
  CHECK(accelerationOf(rolling) == Approx(kG * std::sin(std::numbers::pi / 9) * 5 / 7).epsilon(0.02));
}

TEST_CASE("balls exchange their speeds by the restitution") {
  const double restitution = GENERATE(0.0, 0.5, 1.0);
  Trial trial(modelOf({ball(0.05, 1, {0, 0, 0}, {{"velocity", {2, 0, 0}}}), ball(0.05, 1, {0.3, 0, 0})}, {},
                      {kWeightless, setting("contact.restitution", restitution)}));
  trial.runUntil(0.5);
  CHECK(trial.state().velocities.back().x == Approx(1 + restitution).epsilon(0.01));
  CHECK(trial.momentum().x == Approx(2).epsilon(1e-4));
}

TEST_CASE("cloth pushes a rigid body as much as it is pushed") {
  const Json thrown = {{"velocity", {0, -2, 0}}, {"rotation", {20, 0, 30}}};
  const Json body = GENERATE_COPY(ball(0.08, 0.2, {0.03, 0.2, 0}, thrown),
                                  crate({0.1, 0.1, 0.1}, 0.2, {0.03, 0.2, 0}, thrown));
  Trial trial(modelOf({sheet(1, 1, 25, 25, 0), body}, {}, {kWeightless}));
  trial.runUntil(0.6);
  CHECK(trial.state().velocities.back().y > -1.6);
  CHECK(norm(trial.momentum() - Vec3d{0, -0.4, 0}) < 0.008);
  CHECK(trial.clean());
}

TEST_CASE("a fast body smaller than a cell does not pass through cloth") {
  const double speed = GENERATE(5, 30, 200);
  const Json shot = {{"velocity", {0, -speed, 0}}, {"rotation", {10, 20, 30}}};
  const Json body = GENERATE_COPY(
      ball(0.005, 0.004, {0.03, 0.3, 0.06}, shot), crate({0.01, 0.01, 0.01}, 0.004, {0.03, 0.3, 0.06}, shot),
      with({{"type", "soft"}, {"sphere", 0.008}, {"cell", 0.008}, {"position", {0.03, 0.3, 0.06}}}, shot),
      with({{"type", "springs"},
            {"particles", {{{"position", {0, 0, 0}}, {"mass", 0.004}}}},
            {"position", {0.03, 0.3, 0.06}}},
           shot));
  CAPTURE(speed, body);
  Trial trial(modelOf({sheet(1, 1, 11, 11, 0, {pinning({0, 10, 110, 120})}), body}, {}));
  double lowest = 1;
  trial.runUntil(0.15, [&] { lowest = std::min(lowest, trial.lowest(1)); });
  // Only the sheet can have slowed it.
  const double height = trial.centreOfMass(1).y;
  trial.step();
  REQUIRE((height - trial.centreOfMass(1).y) * trial.model().fps < speed / 2);
  CHECK(lowest > -0.25);
  CHECK(trial.clean());
}

TEST_CASE("a stack of cards comes to rest after a knock, in order") {
  std::vector<Json> bodies;
  for (int k = 0; k < 10; ++k) {
    bodies.push_back(
        sheet(0.06, 0.09, 5, 7, 0.002 * (k + 1), {{"material", {{"density", 0.15}, {"bend", 7e-3}}}}));
  }
  bodies.push_back(ball(0.012, 0.02, {0, 0.232, 0}));
  Trial trial(modelOf(bodies, {floorPlane()}, {"contact.thickness=0.001"}));
  trial.runUntil(4);
  std::vector<double> heights;
  trial.runUntil(5, [&] { heights.push_back(trial.centreOfMass(9).y); });
  CHECK(std::ranges::max(heights) - std::ranges::min(heights) < 1e-4);
  for (int k = 1; k < 10; ++k) CHECK(trial.centreOfMass(k).y > trial.centreOfMass(k - 1).y);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
}

TEST_CASE("a heavy body sinks no deeper into many layers than their contacts allow") {
  constexpr int kLayers = 8;  // More than are solved with it.
  std::vector<Json> bodies;
  for (int k = 1; k <= kLayers; ++k)
    bodies.push_back(sheet(0.04, 0.04, 3, 3, 0.001 * k, {{"material", {{"bend", 7e-3}}}}));
  bodies.push_back(crate({0.02, 0.02, 0.02}, 0.05, {0, 0.001 * (kLayers + 1) + 0.01, 0}));
  Trial trial(modelOf(bodies, {floorPlane()}, {"contact.thickness=0.001"}));
  trial.runUntil(0.1);
  trial.runUntil(0.3, [&] { CHECK(trial.lowest(kLayers) - trial.vertex(kLayers - 1, 4).y > 0.00075); });
  CHECK(trial.mostContacts > 9 * kLayers);
  CHECK(trial.clean());
}

TEST_CASE("a tower of boxes stands still") {
  std::vector<Json> bodies;
  for (int k = 0; k < 5; ++k)
    bodies.push_back(
        crate({0.1, 0.1, 0.1}, 0.5, {0.003 * k, 0.06 + 0.11 * k, 0}, {{"rotation", {0, 17 * (k / 2), 0}}}));
  Trial trial(modelOf(bodies, {floorPlane()}));
  trial.runUntil(2);
  const Vec3d settled = trial.centreOfMass(4);
  trial.runUntil(5);
  CHECK(settled.y == Approx(0.002 + 4 * 0.104 + 0.05).margin(0.002));
  CHECK(norm(trial.centreOfMass(4) - settled) < 1e-4);
}

TEST_CASE("a stack of twenty boxes stands") {
  std::vector<Json> bodies;
  for (int k = 0; k < 20; ++k) bodies.push_back(crate({0.1, 0.1, 0.1}, 1, {0, 0.05 + 0.1 * k, 0}));
  Trial trial(modelOf(bodies, {floorPlane()}));
  const Vec3d top = trial.centreOfMass(19);
  trial.runUntil(isFull() ? 10 : 1, [&] { CHECK(norm(trial.centreOfMass(19) - top) < 0.0002); });
  CHECK(trial.clean());
}

TEST_CASE("three times as many boxes in one place have at most three times the contacts") {
  const auto contactsOf = [](int count) {
    std::vector<Json> bodies;
    for (int k = 0; k < count; ++k)
      bodies.push_back(crate({0.1, 0.1, 0.1}, 1, {7e-4 * k, 3e-4 * k, 0}, {{"rotation", {0, 0.3 * k, 0}}}));
    return Trial(modelOf(bodies, {}, {"fps=2400"})).step().contacts;
  };
  const int few = contactsOf(10);
  REQUIRE(few > 0);
  CHECK(contactsOf(30) <= 3 * few);
}

TEST_CASE("a block of boxes that are packed flush stands, whichever of them comes last") {
  std::vector<Json> bodies;
  for (const double y : {0.35, 0.25, 0.15, 0.05}) {
    for (int k = 0; k < 16; ++k)
      bodies.push_back(crate({0.1, 0.1, 0.1}, 1, {0.1 * (k & 3), y, 0.1 * (k >> 2)}));
  }
  Trial trial(modelOf(bodies, {floorPlane()}));
  const std::vector<Vec3d> start = trial.x();
  trial.runUntil(0.04);
  for (size_t i = 0; i < start.size(); ++i) REQUIRE(norm(trial.x()[i] - start[i]) < 0.0002);
  CHECK(trial.unresolvedFrames == 0);
}

TEST_CASE("a body that is dropped flat rebounds to the square of the restitution") {
  const double restitution = GENERATE(0.5, 0.8, 1.0);
  const Json body =
      GENERATE(crate({0.2, 0.2, 0.2}, 4, {0.13, 1.102, 0.31}), ball(0.1, 1, {0.13, 1.102, 0.31}));
  const Json ground =
      GENERATE(floorPlane(), Json{{"type", "box"}, {"size", {3, 1, 3}}, {"position", {0, -0.5, 0}}});
  CAPTURE(restitution, body, ground);
  Trial trial(modelOf({body}, {ground}, {setting("contact.restitution", restitution)}));
  trial.runUntil(0.5);
  double highest = 0;
  trial.runUntil(1.1, [&] { highest = std::max(highest, trial.centreOfMass().y - 0.102); });
  CHECK(highest == Approx(restitution * restitution).epsilon(0.05));
}

TEST_CASE("a heavy box stands still on a light one") {
  const double mass = GENERATE(60, 1000);
  CAPTURE(mass);
  Trial trial(modelOf({crate({0.3, 0.3, 0.3}, 1, {0, 0.152, 0}),
                       crate({0.3, 0.3, 0.3}, mass, {0.02, 0.461, 0.01}, {{"rotation", {0, 20, 0}}})},
                      {floorPlane()}));
  trial.runUntil(1);
  const Vec3d settled = trial.centreOfMass(1);
  trial.runUntil(3);
  CHECK(norm(settled - Vec3d{0.02, 0.456, 0.01}) < 1e-3);
  CHECK(norm(trial.centreOfMass(1) - settled) < 1e-4);
}

TEST_CASE("a heavy body that lands on a cloth on the floor comes to rest on it") {
  const Json body = GENERATE(ball(0.1, 5, {0.01, 0.6, 0}),
                             crate({0.2, 0.2, 0.2}, 5, {0.01, 0.6, 0}, {{"rotation", {10, 20, 5}}}));
  CAPTURE(body);
  Trial trial(modelOf({sheet(1, 1, 31, 31, 0.003), body}, {floorPlane()}));
  trial.runUntil(1.5);
  const Vec3d before = trial.centreOfMass(1);
  trial.runUntil(2);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(before.y == Approx(0.106).margin(0.002));
  CHECK(trial.centreOfMass(1).y == Approx(before.y).margin(1e-4));
  // Nothing stops a ball that the mesh has set rolling, with under a hundredth of the 3 m/s of its fall.
  CHECK(trial.topSpeed() < (body.contains("sphere") ? 0.03 : 0.01));
}

TEST_CASE("a ball that rolls over a cloth on the floor keeps its speed") {
  const double mass = GENERATE(0.01, 5.0);
  const Json rolling = {{"velocity", {0.2, 0, 0}}, {"spin", {0, 0, -2 * 180 / std::numbers::pi}}};
  Trial trial(modelOf({sheet(0.5, 0.2, 16, 7, 0.002), ball(0.1, mass, {-0.2, 0.106, 0.01}, rolling)},
                      {floorPlane()}));
  trial.runUntil(1.5);
  CHECK(trial.centreOfMass(1).x + 0.2 == Approx(0.3).epsilon(0.04));
}

TEST_CASE("a box that is pinned at two corners swings as a door") {
  Trial trial(modelOf(
      {crate({0.4, 0.02, 0.2}, 1, {0, 0, 0}, {{"pins", {{{"box", {{-1, 0, -1}, {0, 1, 1}}}}}}})}, {}));
  double pinError = 0;
  double lowest = 0;
  trial.runUntil(2, [&] {
    pinError = std::max(pinError, trial.pinError());
    lowest = std::min(lowest, trial.lowest());
  });
  CHECK(lowest < -0.38);
  CHECK(pinError < 1e-4);
  CHECK(trial.warnings.empty());
}

TEST_CASE("an obstacle that would crush a rigid body gives way") {
  const Json body = GENERATE(ball(0.05, 1, {0, 0.052, 0}), crate({0.1, 0.1, 0.1}, 1, {0, 0.052, 0}));
  const Json press = {{"type", "box"},
                      {"name", "press"},
                      {"size", {1, 0.1, 1}},
                      {"position", {0, 0.3, 0}},
                      {"keyframes", {{{"time", 0.5}, {"translation", {0, -0.3, 0}}}}}};
  Trial trial(modelOf({body}, {floorPlane(), press}));
  trial.runUntil(1);
  CHECK(trial.clean());
  CHECK(trial.warnedOf("press"));
  CHECK(std::abs(trial.stretch(1)) < 1e-4);
  CHECK(norm(trial.centreOfMass() - Vec3d{0, 0.05, 0}) < 0.02);
}

}  // namespace
}  // namespace pleat::test
