#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "support/files.hpp"
#include "validation/record.hpp"
#include "validation/strips.hpp"

namespace pleat::test {
namespace {

constexpr double kWidth = 0.16;   // m
constexpr double kLength = 0.48;  // m
const char* const kAlongTheStrip = "gravity=[0,0,9.81]";

std::vector<Strip> strips() {
  std::vector<Strip> all;
  for (const double cell : isFull() ? std::vector{0.04, 0.02, 0.01, 0.005} : std::vector{0.04, 0.01}) {
    for (const Weaving weaving : {Weaving::Regular, Weaving::Irregular})
      all.emplace_back(weaving, kWidth, kLength, cell);
  }
  for (const Weaving weaving : {Weaving::Wide, Weaving::Long, Weaving::Tube, Weaving::Cone})
    all.emplace_back(weaving, kWidth, kLength, isFull() ? 0.008 : 0.01);
  return all;
}

double allowedFor(const Strip& strip) { return strip.weaving <= Weaving::Irregular ? 0.1 : 0.15; }

/// The strip with `mass` spread evenly along its far end.
Json loaded(const Strip& strip, double mass, const Json& material) {
  std::vector<int> hem(strip.columns);
  std::iota(hem.begin(), hem.end(), static_cast<int>(strip.positions.size() / 3) - strip.columns);
  const bool rolled = strip.weaving >= Weaving::Tube;
  const double share = mass / (rolled ? strip.columns : strip.columns - 1);
  Json points = {{{"vertices", hem}, {"mass", share / 2}}};
  if (!rolled) hem = {hem.begin() + 1, hem.end() - 1};
  points.push_back({{"vertices", hem}, {"mass", share / 2}});
  return with(strip.body(material), {{"points", points}});
}

/// The second swing of the tip, after the load is let go at the rest length.
struct Bounce {
  double period = 0;     // s
  double extension = 0;  // m, about which it swings.
  double decay = 0;      // 1/s

  Bounce(const Strip& strip, const Json& body) {
    Trial trial(modelOf({body}, {}, {kAlongTheStrip, "fps=600", "contact.thickness=0.001"}));
    std::vector<double> times, turns;
    for (std::array<double, 3> z{}; turns.size() < 5 && trial.time() < 2;) {
      trial.step();
      z = {z[1], z[2], strip.tip(trial.x()).z - kLength};
      if (z[1] == z[0] || (z[1] - z[0]) * (z[2] - z[1]) > 0) continue;  // A turn may have a flat top.
      times.push_back(trial.time() - (1 + (z[2] - z[0]) / (2 * (z[0] - 2 * z[1] + z[2]))) / 600);
      turns.push_back(z[1]);
    }
    REQUIRE(turns.size() == 5);
    for (std::vector<double>* list : {&times, &turns}) list->erase(list->begin(), list->begin() + 2);
    period = times[2] - times[0];
    const double ratio = (turns[2] - turns[1]) / (turns[0] - turns[1]);
    extension = (turns[1] + ratio * turns[0]) / (1 + ratio);
    decay = -2 * std::log(ratio) / period;
  }
};

TEST_CASE("A strip under its own weight") {
  const Strip strip = GENERATE(from_range(strips()));
  const double stretch = 60;
  Trial trial(modelOf({strip.body({{"stretch", stretch}, {"drag", 60}})}, {},
                      {kAlongTheStrip, "contact.thickness=0.001"}));
  trial.runUntil(0.4);
  // A cone's girth grows as 1 + s, so it carries (4 − (1 + s)²) / (2 (1 + s)) of a tube's whole weight.
  const double shape = strip.weaving == Weaving::Cone ? 2 * std::numbers::ln2 - 0.75 : 0.5;
  agrees(strip.name(), "mm", 1000 * (strip.tip(trial.x()).z - kLength),
         1000 * shape * 0.2 * kG * kLength * kLength / stretch, allowedFor(strip),
         1000 * kDefaultTolerance * kLength);
}

TEST_CASE("A strip under 1 kg") {
  const Strip strip = GENERATE(from_range(strips()));
  const double stretch = 1500;
  const Bounce bounce(strip, loaded(strip, 1, {{"stretch", stretch}}));
  const double stiffness =
      stretch * kWidth / kLength / (strip.weaving == Weaving::Cone ? std::numbers::ln2 : 1);
  const double own = 0.2 * kWidth * kLength;  // kg
  const double squaredFrequency = stiffness / (1 + own / 3);
  agrees(strip.name() + ": stretch", "mm", 1000 * bounce.extension, 1000 * (1 + own / 2) * kG / stiffness,
         allowedFor(strip));
  agrees(strip.name() + ": period", "s", bounce.period, 2 * std::numbers::pi / std::sqrt(squaredFrequency),
         allowedFor(strip));
}

TEST_CASE("The decay of a load's bounce") {
  const double cell =
      GENERATE(from_range(isFull() ? std::vector{0.04, 0.02, 0.01, 0.005} : std::vector{0.04, 0.01}));
  const double damping = GENERATE(0.002, 0.01);
  const Strip strip(Weaving::Regular, kWidth, kLength, cell);
  const Bounce bounce(strip, loaded(strip, 1, {{"stretch", 1500}, {"damping", damping}}));
  agrees(strip.name() + ", damping " + figure(damping) + " s", "/s", bounce.decay,
         damping * 1500 * kWidth / kLength / 2, 0.15);
}

TEST_CASE("Poisson's ratio and the weave") {
  // The corner of a long strip is free to narrow and to shear, so its stress is uniaxial.
  const auto pulled = [](const Json& material, const std::array<double, 2>& alongStrip) {
    const Strip strip(Weaving::Irregular, 0.08, 0.96, 0.02);
    Json body = loaded(strip, 0.25, with(material, {{"density", 0.01}, {"drag", 25}, {"bend", 1e-4}}));
    for (std::size_t i = 0; i < strip.positions.size(); i += 3) {
      const double x = strip.positions[i];
      const double z = strip.positions[i + 2];
      body["mesh"]["uvs"].push_back(x * alongStrip[1] + z * alongStrip[0]);
      body["mesh"]["uvs"].push_back(z * alongStrip[1] - x * alongStrip[0]);
    }
    Trial trial(modelOf({body}, {}, {kAlongTheStrip, "contact.thickness=0.001"}));
    trial.runUntil(1);
    const int middle = 24 * strip.columns;
    const auto strainOf = [&](int a, int b) {
      return norm(trial.x()[a] - trial.x()[b]) /
                 norm(trial.model().positions[a] - trial.model().positions[b]) -
             1;
    };
    return std::pair(strainOf(middle - 8 * strip.columns, middle + 8 * strip.columns),
                     strainOf(middle, middle + strip.columns - 1));
  };
  const double stress = 0.25 * kG / 0.08;
  for (const double poisson : {0.0, 0.3, 0.6}) {
    const auto [along, across] = pulled({{"stretch", 600}, {"poisson", poisson}}, {0, 1});
    agrees("poisson " + figure(poisson) + ": modulus", "N/m", stress / along, 600, 0.1);
    agrees("poisson " + figure(poisson) + ": narrowing", "", -across / along, poisson, 0.1, 0.03);
  }
  const Json woven = {{"stretch", 2000}, {"weft", 700}, {"shear", 200}};
  agrees("woven, along the grain", "N/m", stress / pulled(woven, {0, 1}).first, 2000, 0.1);
  agrees("woven, across it", "N/m", stress / pulled(woven, {1, 0}).first, 700, 0.1);
  agrees("woven, on the bias", "N/m", stress / pulled(woven, {1, 1}).first,
         4 / (1 / 2000.0 + 1 / 700.0 + 1 / 200.0), 0.1);
}

}  // namespace
}  // namespace pleat::test
