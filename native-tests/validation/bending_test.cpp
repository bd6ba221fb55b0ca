// The cantilever test of Romero et al. 2021. A clamp of two rows acts half a cell behind the second.
#include <catch2/catch.hpp>
#include <cmath>

#include "support/files.hpp"
#include "validation/record.hpp"
#include "validation/strips.hpp"

namespace pleat::test {
namespace {

/// The drop of the tip over the length, for θ″ + Γ (1 − s) cos θ = 0 with θ(0) = 0 and θ′(1) = 0, where Γ is
/// weight × length³ / bending stiffness. It shoots from the tip, and bisects the angle there.
double elasticaDrop(double gamma) {
  constexpr int kSteps = 4000;
  double low = 0;
  double high = std::acos(0.0);
  double drop = 0;
  for (int round = 0; round < 50; ++round) {
    double angle = (low + high) / 2;
    double curvature = 0;
    drop = 0;
    for (int k = 0; k < kSteps && angle > 0; ++k) {
      drop += std::sin(angle) / kSteps;
      curvature += gamma * (k + 0.5) / kSteps * std::cos(angle) / kSteps;
      angle -= curvature / kSteps;
    }
    (angle > 0 ? high : low) = (low + high) / 2;
  }
  return drop;
}

void checkDroop(const std::string& what, const Strip& strip, double length, double density, double stretch,
                double bend, double fraction) {
  const double free = length + strip.rowLength / 2;
  const double gamma = density * kG * std::pow(free, 3) / bend;
  const double frequency =
      3.5 * std::sqrt(bend / density) / (free * free) + std::sqrt(kG / free);  // rad/s, roughly.
  const Json material = {
      {"density", density}, {"stretch", stretch}, {"bend", bend}, {"drag", 1.5 * frequency}};
  Trial trial(modelOf({strip.body(material)}, {}, {"contact.thickness=0.001"}));
  trial.runUntil(16 / frequency);
  agrees(what, "mm", -1000 * strip.tip(trial.x()).y, 1000 * free * elasticaDrop(gamma), fraction);
}

TEST_CASE("A cantilever of cloth, on each mesh") {
  const Weaving weaving = GENERATE(Weaving::Regular, Weaving::Irregular, Weaving::Wide, Weaving::Long);
  const bool slender = weaving >= Weaving::Wide;
  const double cell = GENERATE_COPY(from_range(slender    ? std::vector{0.005}
                                               : isFull() ? std::vector{0.04, 0.02, 0.01, 0.005}
                                                          : std::vector{0.02}));
  const Strip strip(weaving, 0.08, 0.2, cell, true);
  checkDroop(strip.name(), strip, 0.2, 0.2, 2000, 0.2 * kG * 0.008 / 2, slender ? 0.15 : 0.1);
}

TEST_CASE("A cantilever of cloth, from silk to card") {
  const auto [name, density, stretch, bend, length] =
      GENERATE(table<std::string, double, double, double, double>({{"silk", 0.05, 100, 2e-7, 0.02},
                                                                   {"cotton", 0.15, 261, 2.34e-6, 0.02},
                                                                   {"denim", 0.324, 610, 8e-5, 0.05},
                                                                   {"paper", 0.24, 9e5, 7.42e-3, 0.15},
                                                                   {"card", 0.5, 2e6, 0.1, 0.25}}));
  const Weaving weaving = GENERATE(Weaving::Regular, Weaving::Irregular);
  const int cells = isFull() ? 30 : 12;
  const Strip strip(weaving, length / 3, length, length / cells, true);
  checkDroop(name + ", " + strip.name(), strip, length, density, stretch, bend, 0.1);
}

TEST_CASE("A cantilever of cable") {
  const int segments = GENERATE(10, 50, 400);
  const double gamma = GENERATE(0.3, 3.0, 30.0);
  const double cell = 0.5 / segments;
  const double free = 0.5 + cell / 2;
  const Json material = {
      {"density", 0.02}, {"bend", 0.02 * kG * std::pow(free, 3) / gamma}, {"stretch", 3e4}, {"drag", 15}};
  Trial trial(modelOf({cable({{-cell, 0, 0}, {0.5, 0, 0}}, segments + 2,
                             {{"radius", 0.0005}, {"material", material}, pinning({0, 1})})},
                      {}));
  trial.runUntil(2);
  agrees(std::to_string(segments) + " segments, Γ = " + figure(gamma), "mm", -1000 * trial.x().back().y,
         1000 * free * elasticaDrop(gamma), 0.1);
}

}  // namespace
}  // namespace pleat::test
