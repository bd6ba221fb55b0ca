// Where there is no closed form, the right answer is that of a run with a far smaller tolerance.
#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "runtime/make_solver.hpp"
#include "support/files.hpp"
#include "textbook/registry.hpp"
#include "validation/record.hpp"
#include "validation/strips.hpp"

namespace pleat::test {
namespace {

std::string converged() { return isFull() ? "solver.tolerance=0.0001" : "solver.tolerance=0.0004"; }

std::vector<Vec3d> after(double seconds, const std::vector<Json>& bodies,
                         const std::vector<std::string>& overrides) {
  Trial trial(modelOf(bodies, {}, overrides));
  trial.runUntil(seconds);
  CHECK(trial.clean());
  return trial.x();
}

double meanDistance(const std::vector<Vec3d>& a, const std::vector<Vec3d>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += norm(a[i] - b[i]);
  return sum / static_cast<double>(a.size());
}

TEST_CASE("A ball of 5 kg in a pinned sheet") {
  const int side = GENERATE(from_range(isFull() ? std::vector{21, 41} : std::vector{21}));
  const Json rim = {{{"box", {{-1, -1, -1}, {-0.499, 1, 1}}}}, {{"box", {{0.499, -1, -1}, {1, 1, 1}}}}};
  const std::vector bodies{sheet(1, 1, side, side, 0, {{"pins", rim}}), ball(0.1, 5, {0, 0.104, 0})};
  const auto deepest = [&](const std::vector<std::string>& overrides) {
    Trial trial(modelOf(bodies, {}, overrides));
    double lowest = 0;
    trial.runUntil(0.4, [&] { lowest = std::min(lowest, trial.lowest(1)); });
    CHECK(trial.clean());
    return -1000 * lowest;
  };
  agrees(figure(1000.0 / (side - 1)) + " mm cells: its deepest sag", "mm", deepest({}),
         deepest({converged()}), 0.15);
}

TEST_CASE("A sheet of 1 m, half a second after its release from two corners") {
  const int side = GENERATE(from_range(isFull() ? std::vector{21, 41, 64} : std::vector{21, 33}));
  const std::vector bodies{sheet(1, 1, side, side, 0, {pinning({0, side - 1})})};
  const std::vector<Vec3d> plain = after(0.5, bodies, {});
  staysUnder(std::to_string(side) + " × " + std::to_string(side) + ": mean distance", "mm",
             1000 * meanDistance(plain, after(0.5, bodies, {converged()})), 20);
}

/// The peaks of the hem's radius that stand 5 mm above the troughs on both sides.
int foldsOf(std::span<const Vec3d> hem) {
  const auto radius = [&](std::size_t i) { return std::hypot(hem[i % hem.size()].x, hem[i % hem.size()].y); };
  std::size_t start = 0;
  for (std::size_t i = 0; i < hem.size(); ++i) start = radius(i) < radius(start) ? i : start;
  int folds = 0;
  bool rising = true;
  double extreme = radius(start);
  for (std::size_t i = start; i <= start + hem.size(); ++i) {
    const double beyond = (radius(i) - extreme) * (rising ? 1 : -1);
    if (beyond < -0.005) folds += std::exchange(rising, !rising) ? 1 : 0;
    if (beyond < -0.005 || beyond > 0) extreme = radius(i);
  }
  return folds;
}

TEST_CASE("The folds of a hanging cone skirt") {
  const Strip cone(Weaving::Cone, 0.7, 0.3, isFull() ? 0.01 : 0.0175);
  // A perfect cone would not know where to fold. Its flaws decide a fold or two at any tolerance, so this is
  // the mean of three.
  const auto folds = [&](const std::string& tolerance) {
    double sum = 0;
    for (std::size_t flaw = 0; flaw < 3; ++flaw) {
      Strip skirt = cone;
      for (std::size_t i = 0; i < skirt.positions.size(); ++i)
        skirt.positions[i] += 1e-4 * std::sin(static_cast<double>(i * (i + flaw) % 1009));
      const std::vector<Vec3d> x = after(1.5, {skirt.body({{"drag", 4}})}, {"gravity=[0,0,9.81]", tolerance});
      sum += foldsOf(std::span(x).last(skirt.columns));
    }
    return sum / 3;
  };
  const double right = folds("solver.tolerance=0.0004");
  REQUIRE(right >= 5);
  agrees(cone.name() + ", the mean of three", "folds", folds("solver.tolerance=0.003"), right, 0.2);
}

TEST_CASE("The two solvers on scenes without contact") {
  const Json woven = {{"stretch", 300}, {"weft", 100}, {"shear", 20}, {"poisson", 0.3}, {"bend", 1e-4}};
  const auto [name, body] = GENERATE_COPY(table<std::string, Json>(
      {{"cloth", sheet(0.3, 0.3, 7, 7, 0, {{"material", {{"stretch", 100}}}, pinning({0, 6})})},
       {"woven cloth", sheet(0.3, 0.3, 7, 7, 0, {{"material", woven}, pinning({0, 3})})},
       {"cable", cable({{0, 0, 0}, {0.3, 0, 0}}, 12,
                       {{"material", {{"stretch", 30}, {"bend", 1e-3}}}, pinning({0, 1})})},
       {"soft body", Json{{"type", "soft"},
                          {"box", {0.3, 0.1, 0.1}},
                          {"cell", 0.1},
                          {"material", {{"young", 2e4}}},
                          {"pins", {{{"box", {{-1, -1, -1}, {-0.149, 1, 1}}}}}}}}}));
  const auto gapAt = [&, &body = body](int refinement) {
    const Model model =
        modelOf({body}, {}, {"solver.response=none", setting("solver.substeps", 8 * refinement)});
    const std::unique_ptr<Solver> textbook = makeSolver(model);
    for (int frame = 0; frame < 15; ++frame) REQUIRE(textbook->step({}).divergence.empty());
    return meanDistance(textbook->state().positions,
                        after(0.25, {body}, {setting("solver.tolerance", kDefaultTolerance / refinement)}));
  };
  const double coarse = gapAt(1);
  const double fine = gapAt(16);
  CHECK(fine < coarse / 4);
  staysUnder(
      name + ": from " + figure(1000 * coarse) + " mm apart, with steps and tolerance 16 times as fine", "mm",
      1000 * fine, 0.5);
}

}  // namespace
}  // namespace pleat::test
