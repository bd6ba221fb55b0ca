#include <catch2/catch.hpp>
#include <cmath>

#include "support/files.hpp"
#include "support/scene_text.hpp"
#include "validation/record.hpp"

namespace pleat::test {
namespace {

constexpr double kDensity = 1000;  // kg/m³

TEST_CASE("A solid beam, four cells thick") {
  const auto [young, length, thickness] = GENERATE(table<double, double, double>(
      {{1e4, 0.012, 0.003}, {1e6, 0.12, 0.03}, {2e7, 0.3, 0.05}, {1e9, 2, 0.25}}));
  const double frequency = 3.516 * thickness * std::sqrt(young / (12 * kDensity)) / (length * length);
  const Json beam = {{"type", "soft"},
                     {"box", {length + thickness / 4, thickness, thickness}},
                     {"cell", thickness / 4},
                     {"position", {(length - thickness / 4) / 2, 0, 0}},
                     {"material", {{"density", kDensity}, {"young", young}, {"drag", 2 * frequency}}},
                     {"pins", {{{"box", {{-9, -9, -9}, {1e-6, 9, 9}}}}}}};
  Trial trial(modelOf({beam}, {}, {"contact.thickness=0.0005"}));
  const double start = trial.lowest();
  trial.runUntil(8 / frequency);
  // Timoshenko's beam: bending, and shear with the factor 5/6 and the modulus young / 2.95.
  const double load = kDensity * kG * length * length / young;
  const double drop = load * (1.5 * length * length / (thickness * thickness) + 0.6 * 2.95);
  agrees(figure(young / 1000) + " kPa, " + figure(length) + " m long", "mm", 1000 * (start - trial.lowest()),
         1000 * drop, 0.25, 1000 * kDefaultTolerance * length);
}

TEST_CASE("A block under its own weight") {
  const double young = GENERATE(1e4, 1e5, 1e7, 1e9);
  const double poisson = GENERATE(0.25, 0.475);
  const Json block = {
      {"type", "soft"},
      {"box", {0.2, 0.2, 0.2}},
      {"cell", 0.05},
      {"position", {0, 0.102, 0}},
      {"material", {{"density", kDensity / 4}, {"young", young}, {"poisson", poisson}, {"drag", 40}}}};
  Trial trial(modelOf({block}, {floorPlane()}, {"contact.friction=0"}));
  const double start = trial.centreOfMass().y;
  trial.runUntil(0.5);
  agrees(figure(young / 1000) + " kPa, poisson " + figure(poisson), "mm",
         1000 * (start - trial.centreOfMass().y), 1000 * kDensity / 4 * kG * 0.04 / (3 * young), 0.25,
         young > 1e6 ? 1000 * kDefaultTolerance * 0.2 : 0);
}

}  // namespace
}  // namespace pleat::test
