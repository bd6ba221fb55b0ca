// Obstacles that close on a body, and would crush it if they kept to their keyframes.
#include <catch2/catch.hpp>

#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

/// Two pads on either side of x = 0 close to `gap`. Gravity then sets in, and they move by `carry`.
Model gripping(const Json& body, const Json& pad, double padRadius, double gap, const Vec3d& carry,
               double friction) {
  constexpr double kOpen = 0.03;
  std::vector<Json> pads;
  for (const double side : {-1.0, 1.0}) {
    const double closed = side * (gap / 2 - kOpen);
    pads.push_back(with(pad, {{"position", {side * (kOpen + padRadius), 0, 0}},
                              {"keyframes",
                               {{{"time", 0.3}, {"translation", {closed, 0, 0}}},
                                {{"time", 0.5}, {"translation", {closed, 0, 0}}},
                                {{"time", 1}, {"translation", {closed + carry.x, carry.y, carry.z}}}}}}));
  }
  return modelOf({body}, pads,
                 {"gravity=[0,0,0]", setting("contact.friction", friction),
                  setting("events", {{{"time", 0.4}, {"set", {{"gravity.1", -kG}}}}})});
}

Json flatPad() { return {{"type", "box"}, {"size", {0.02, 0.06, 0.06}}}; }

/// Upright, with its vertex 77 between the pads.
Json hangingSheet() {
  return sheet(0.15, 0.08, 16, 9, 0, {{"rotation", {0, 0, 90}}, {"position", {0, -0.052, 0.003}}});
}

TEST_CASE("a tighter grip holds a sheet, wherever the pads carry it") {
  const double gap = GENERATE(0.0035, 0.002, 0.0);
  const Vec3d carry = GENERATE(Vec3d{0, 0.1, 0}, Vec3d{0.1, 0, 0});
  CAPTURE(gap, carry.x);
  Trial trial(gripping(hangingSheet(), flatPad(), 0.01, gap, carry, 1));
  const Vec3d start = trial.vertex(0, 77);
  trial.runUntil(1.5);
  CHECK(norm(trial.vertex(0, 77) - start - carry) < 0.001);
  CHECK(trial.clean());
  if (gap < 0.003) CHECK(trial.warnedOf("gave way"));
}

TEST_CASE("round pads hold a sheet too, and pads without friction do not") {
  Trial round(gripping(hangingSheet(), {{"type", "sphere"}, {"radius", 0.05}}, 0.05, 0.002, {0, 0.1, 0}, 1));
  round.runUntil(1.5);
  CHECK(round.centreOfMass().y > 0.03);
  CHECK(round.clean());

  Trial slippery(gripping(hangingSheet(), flatPad(), 0.01, 0.002, {0, 0.1, 0}, 0));
  slippery.runUntil(2.5);  // Its crumples can catch on the pads' edges for a second.
  CHECK(slippery.centreOfMass().y < -0.5);
}

TEST_CASE("a grip that is too tight holds every kind of body") {
  const Json body = GENERATE(crate({0.04, 0.04, 0.04}, 0.05, {0, 0, 0}), ball(0.02, 0.05, {0, 0, 0}),
                             cable({{0, 0.04, 0}, {0, -0.2, 0}}, 25),
                             Json{{"type", "soft"}, {"box", {0.04, 0.04, 0.04}}, {"cell", 0.02}});
  CAPTURE(body);
  const double gap = body["type"] == "cable" ? 0 : 0.034;
  Trial trial(gripping(body, flatPad(), 0.01, gap, {0, 0.1, 0}, 1));
  const double start = trial.centreOfMass().y;
  trial.runUntil(1.5);
  CHECK(trial.centreOfMass().y - start == Approx(0.1).margin(0.003));
  CHECK(trial.clean());
}

}  // namespace
}  // namespace pleat::test
