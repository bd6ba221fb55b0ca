// Strain limits, under loads that come all at once.
#include <catch2/catch.hpp>

#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

constexpr double kLimit = 0.05;

Json limitedSheet(const Json& more) {
  return with(sheet(0.5, 0.5, 11, 11, 0, {{"material", {{"strainLimit", kLimit}, {"stretch", 100}}}}), more);
}

void checkLimitHolds(Model model, double seconds) {
  Trial trial(std::move(model));
  double most = 0;
  trial.runUntil(seconds, [&] { most = std::max(most, trial.stretch(1)); });
  REQUIRE(most > 0.8 * kLimit);
  CHECK(most < 1.2 * kLimit);
  CHECK_FALSE(trial.warnedOf("gave way"));
}

TEST_CASE("a jerk passes a strain limit by under a fifth of it") {
  SECTION("weights that fall at 10 m/s") {
    const Json weights = {{{"vertices", {110, 120}}, {"mass", 1}}};
    checkLimitHolds(
        modelOf({limitedSheet({{"velocity", {0, -10, 0}}, {"points", weights}, pinning({0, 10})})}, {}), 0.5);
  }
  SECTION("a heavy ball") {
    checkLimitHolds(modelOf({limitedSheet({pinning({0, 10, 110, 120})}),
                             ball(0.08, 5, {0, 0.2, 0}, {{"velocity", {0, -8, 0}}})},
                            {}),
                    0.4);
  }
  SECTION("a pin that sets off at 22 m/s") {
    const Json pin = {{"vertices", {0}},
                      {"keyframes", {{{"time", 0.1}}, {{"time", 0.2}, {"translation", {-2, 1, 0}}}}}};
    checkLimitHolds(modelOf({limitedSheet({{"pins", {pin}}})}, {}), 0.5);
  }
  SECTION("a crate that snaps its rope taut, and tumbles into it") {
    const Json material = {{"density", 0.01}, {"stretch", 200}, {"strainLimit", kLimit}};
    const Json rope = cable({{0, 0, 0}, {0.1, -0.49, 0}, {0.2, 0, 0}}, 21,
                            {{"radius", 0.002}, {"material", material}, pinning({0})});
    checkLimitHolds(modelOf({rope, crate({0.1, 0.1, 0.1}, 10, {0.25, 0.05, 0.05})}, {},
                            {setting("joins", {{{"bodies", {0, 1}}, {"pairs", {{20, 0}}}}})}),
                    3);
  }
}

}  // namespace
}  // namespace pleat::test
