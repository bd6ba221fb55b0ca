// Cables that are tied to one another, to loads and to sliding pins.
#include <catch2/catch.hpp>
#include <numbers>

#include "realtime/dynamics/sparse_ldl.hpp"
#include "support/portable_dice.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

constexpr double kLoad = 5;                   // kg
constexpr double kStrain = kLoad * kG / 1e4;  // Of a default cable that bears it all.

/// Its vertex 2 is at the origin, and its vertices 0 and 1 are 0.1 m lower and to either side.
Json lantern() {
  return {
      {"type", "rigid"}, {"mesh", octahedron()}, {"scale", 0.1}, {"mass", kLoad}, {"position", {0, -0.1, 0}}};
}

Json rope(const Json& path, const Json& more = Json::object()) {
  return cable(path, 21, with({{"material", {{"density", 0.01}, {"bend", 1e-7}, {"damping", 0.02}}}}, more));
}

Json knot(int first, int itsVertex, int second, int otherVertex) {
  return {{"bodies", {first, second}}, {"pairs", Json::array({{itsVertex, otherVertex}})}};
}

/// m: how far the first body has sunk once it is at rest.
double sagOf(const std::vector<Json>& bodies, const std::vector<Json>& joins) {
  Trial trial(modelOf(bodies, {}, {setting("joins", joins)}));
  const double start = trial.centreOfMass(0).y;
  trial.runUntil(1.5);
  CHECK(trial.clean());
  CHECK(trial.warnings.empty());
  const double sag = start - trial.centreOfMass(0).y;
  trial.runUntil(1.7, [&] { CHECK(start - trial.centreOfMass(0).y == Approx(sag).margin(5e-5)); });
  return sag;
}

TEST_CASE("sliding pins that draw a cable against a bar give way, and do not stretch it") {
  const Json pin = {
      {"vertices", {0, 30}}, {"line", {0, 0, 1}}, {"keyframes", {{{"time", 2}, {"translation", {0, 2, 0}}}}}};
  const Json bar = {{"type", "capsule"},
                    {"radius", 0.05},
                    {"length", 1},
                    {"rotation", {90, 0, 0}},
                    {"position", {0, 0.15, 0}}};
  Trial trial(modelOf({cable({{-0.3, 0.2, 0}, {0, 0, 0}, {0.3, 0.2, 0}}, 31, {{"pins", {pin}}})}, {bar}));
  trial.runUntil(1, [&] { CHECK(trial.stretch(1) < 0.1); });
  CHECK(trial.mostContacts > 0);
  CHECK(trial.warnedOf("gave way"));
  CHECK(trial.clean());
}

TEST_CASE("a load on rigging comes to rest where statics puts it") {
  // Each half of the V is 0.5 √2 m long and bears the load over √2, and the point sinks by √2 times its
  // stretch.
  const double sagOfV = kStrain * 0.5 * std::numbers::sqrt2;
  const Json upright = {{0, 1, 0}, {0, 0, 0}};
  const auto isNear = [](double sag) { return Approx(sag).epsilon(0.03); };
  SECTION("from a pin that slides") {
    const std::string guide = GENERATE("line", "plane");
    const Json pin = {{"vertices", {0}}, {guide, guide == "line" ? Json{1, 0, 0} : Json{0, 1, 0}}};
    CHECK(sagOf({lantern(), rope(upright, {{"pins", {pin}}})}, {knot(0, 2, 1, 20)}) == isNear(kStrain));
  }
  SECTION("from two ropes, end to end") {
    CHECK(sagOf({lantern(), rope({{0, 0.5, 0}, {0, 0, 0}}), rope({{0, 1, 0}, {0, 0.5, 0}}, {pinning({0})})},
                {knot(0, 2, 1, 20), knot(1, 0, 2, 20)}) == isNear(kStrain));
  }
  SECTION("by an elastic") {
    CHECK(sagOf({lantern(), rope(upright, {pinning({0})})},
                {with(knot(0, 2, 1, 20), {{"stiffness", 1e5}})}) == isNear(kStrain + kLoad * kG / 1e5));
  }
  SECTION("from the middle of a rope") {
    const Json line = rope({{-0.5, 0.5, 0}, {0, 0, 0}, {0.5, 0.5, 0}}, {pinning({0, 20})});
    CHECK(sagOf({lantern(), line}, {knot(0, 2, 1, 10)}) == isNear(sagOfV));
  }
  SECTION("from a rope that is tied to the middle of another") {
    const Json line = rope({{-0.5, 1.5, 0}, {0, 1, 0}, {0.5, 1.5, 0}}, {pinning({0, 20})});
    CHECK(sagOf({lantern(), rope(upright), line}, {knot(0, 2, 1, 20), knot(1, 0, 2, 10)}) ==
          isNear(sagOfV + kStrain));
  }
  SECTION("from two ropes, side by side") {
    const auto at = [](double x) { return rope({{x, 0.9, 0}, {x, -0.1, 0}}, {pinning({0})}); };
    CHECK(sagOf({lantern(), at(0.1), at(-0.1)}, {knot(0, 0, 1, 20), knot(0, 1, 2, 20)}) ==
          isNear(kStrain / 2));
  }
}

TEST_CASE("a soft body on a rope gains no energy") {
  const Json jelly = {{"type", "soft"},
                      {"mesh", octahedron()},
                      {"scale", 0.1},
                      {"cell", 0.05},
                      {"position", {0, -0.1, 0}},
                      {"velocity", {1, 0, 0}},
                      {"material", {{"density", GENERATE(50, 500)}}}};
  Trial trial(modelOf({jelly, cable({{0, 0.3, 0}, {0, 0, 0}}, 11, {pinning({0})})}, {},
                      {setting("joins", Json::array({knot(0, 2, 1, 10)}))}));
  const double start = trial.totalEnergy();
  const double inPlay = start - trial.potentialEnergy();
  trial.runUntil(0.5, [&] { CHECK(trial.totalEnergy() - start < 0.01 * inPlay); });
}

TEST_CASE("the sparse factors solve any pattern, and fill in nothing along a chain") {
  constexpr int kSize = 40;
  const int extraPairs = GENERATE(0, 10, 200);
  PortableDice dice(extraPairs);
  std::vector<Edge> pairs;
  for (int k = 1; k < kSize; ++k) pairs.push_back({k * 7 % kSize, (k - 1) * 7 % kSize});
  for (int k = 0; k < extraPairs; ++k) pairs.push_back({dice.upTo(kSize - 1), dice.upTo(kSize - 1)});
  realtime::SparseLdl matrix(kSize, pairs);
  if (extraPairs == 0) CHECK(matrix.values().size() == 2 * kSize - 1);

  // Springs between the pairs, and one from each row to the ground; the answer is each row's number.
  std::vector<double> right(kSize);
  for (int row = 0; row < kSize; ++row) {
    matrix.values()[matrix.slotOf(row, row)] = 1;
    right[row] = row;
  }
  for (const auto [a, b] : pairs) {
    if (a == b) continue;
    const double stiffness = dice.scaled(0.1, 100);
    matrix.values()[matrix.slotOf(a, b)] -= stiffness;
    for (const auto [own, other] : {Edge{a, b}, Edge{b, a}}) {
      matrix.values()[matrix.slotOf(own, own)] += stiffness;
      right[own] += stiffness * (own - other);
    }
  }
  matrix.solve(right);
  for (int row = 0; row < kSize; ++row) CHECK(right[row] == Approx(row).margin(1e-9));
}

}  // namespace
}  // namespace pleat::test
