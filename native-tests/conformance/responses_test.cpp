// Every response in the list of methods, against each claim that it makes.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "runtime/measures.hpp"
#include "support/textbook.hpp"

namespace pleat::test {
namespace {

/// One of each kind of body, about 0.2 m long, and how far its middle rests above a floor.
struct Kind {
  std::string_view shape;
  double height = 0;
};
constexpr std::array<Kind, 3> kKinds{{
    {R"("type": "cloth", "grid": {"size": [0.2, 0.17], "vertices": [3, 3]}, "material": {"stretch": 20, "damping": 0.001})",
     0.002},
    {R"("type": "cable", "path": [[-0.1,0,0], [0.1,0,0]], "vertices": 4, "material": {"stretch": 20, "damping": 0.001})",
     0.005},
    {R"("type": "soft", "box": [0.2, 0.05, 0.1], "cell": 0.05, "material": {"young": 2e4})", 0.027},
}};

std::string bodyOf(const Kind& kind, double height, const std::string& more = "") {
  return "{" + std::string(kind.shape) + R"(, "position": [0, )" + std::to_string(height) + ", 0]" +
         (more.empty() ? "" : ", ") + more + "}";
}

std::string sceneOf(const std::string& response, const std::string& bodies, const std::string& obstacles) {
  return R"({"version": 1, "solver": {"response": ")" + response + R"("}, "bodies": [)" + bodies +
         R"(], "obstacles": [)" + obstacles + "]}";
}

constexpr const char* kFloor = R"({"type": "plane"})";

/// The first kind of body that the response takes, or null.
const Kind* kindFor(const std::string& response, const Overrides& overrides = {}) {
  const auto kind = std::ranges::find_if(kKinds, [&](const Kind& k) {
    return static_cast<bool>(Runner::load(sceneOf(response, bodyOf(k, 1), kFloor), {.overrides = overrides}));
  });
  return kind == kKinds.end() ? nullptr : &*kind;
}

/// Three bodies, askew and of unequal mass, of which the outer two close on the middle one.
std::array<std::string, 3> sandwich(const Kind& kind, double speed) {
  const double gap = 2 * kind.height + 0.012;
  const std::string v = std::to_string(speed);
  return {bodyOf(kind, gap, R"("rotation": [1, 35, 2], "velocity": [0.1, -)" + v + ", 0]"),
          bodyOf(kind, 0, R"("scale": 1.3)"),
          bodyOf(kind, -gap, R"("rotation": [-2, 110, 1], "scale": 0.8, "velocity": [0, )" + v + ", 0.05]")};
}

/// Conjugate gradients that stop early magnify rounding up to their tolerance, so they run to the end.
Runner startWeightless(const std::string& response, const std::array<std::string, 3>& bodies) {
  return start(sceneOf(response, bodies[0] + "," + bodies[1] + "," + bodies[2], ""),
               {"gravity=[0,0,0]", "solver.options.implicit-euler.tolerance=1e-13",
                R"(solver.options.volino-global={"tolerance": 1e-14, "maxIterations": 5000})"});
}

std::vector<std::string> textbookResponses(std::optional<Claim> claim = {}) {
  const std::vector<std::string_view> all = idsOf("response");
  std::vector<std::string> ids =
      claim ? idsClaiming("response", *claim) : std::vector<std::string>(all.begin(), all.end());
  std::erase(ids, "realtime");
  return ids;
}

TEST_CASE("every response runs with no further field, and stops a body that lands on a plane") {
  const std::string id = GENERATE(from_range(textbookResponses()));
  CAPTURE(id);
  const Kind* kind = kindFor(id);
  REQUIRE(kind);
  Runner runner = start(sceneOf(id, bodyOf(*kind, kind->height + 0.01), kFloor));
  CHECK((advance(runner, 15).contacts > 0) == (id != "none"));
  // A penalty lets it sink a little, but in free fall it would be 0.3 m down.
  CHECK((std::ranges::min(runner.state().positions, {}, &Vec3d::y).y > -0.02) == (id != "none"));
}

TEST_CASE("every accepted pairing of response and integrator runs, and repeats exactly") {
  const std::string id = GENERATE(from_range(textbookResponses()));
  int accepted = 0;
  for (const std::string_view integrator : idsOf("integrator")) {
    CAPTURE(id, integrator);
    const Overrides overrides{"solver.integrator=" + std::string(integrator)};
    const Kind* kind = kindFor(id, overrides);
    if (!kind) continue;
    ++accepted;
    const std::string scene =
        sceneOf(id, bodyOf(*kind, kind->height + 0.001, R"("velocity": [0, -0.3, 0])"), kFloor);
    Runner first = start(scene, overrides);
    Runner second = start(scene, overrides);
    advance(first, 4);
    advance(second, 4);
    CHECK((first.state().positions == second.state().positions));
    // The floor has taken most of the 0.95 m/s that it would have by now.
    double mass = 0;
    for (const double m : first.model().masses) mass += m;
    CHECK((momentumOf(first.model(), first.state()).y / mass > -0.6) == (id != "none"));
  }
  CHECK(accepted > 0);
}

TEST_CASE("responses that claim to keep momentum do, between bodies of unequal mass") {
  const std::string id = GENERATE(from_range(textbookResponses(Claim::KeepsMomentum)));
  CAPTURE(id);
  Runner runner = startWeightless(id, sandwich(*kindFor(id), 0.3));
  const Vec3d before = momentumOf(runner.model(), runner.state());
  CHECK((advance(runner, 4).contacts > 0) == (id != "none"));
  CHECK(norm(momentumOf(runner.model(), runner.state()) - before) < 1e-8 * norm(before));
}

TEST_CASE("responses that claim to be order-independent give the same with the bodies listed otherwise") {
  const auto difference = [](const std::string& id) {
    const auto [a, b, c] = sandwich(*kindFor(id), 0.3);
    Runner first = startWeightless(id, {a, b, c});
    Runner second = startWeightless(id, {c, a, b});
    REQUIRE(advance(first, 3).contacts > 1);
    advance(second, 3);
    Vectors x = second.state().positions;
    std::ranges::rotate(x, x.begin() + second.model().bodies[0].particleCount);
    double most = 0;
    for (size_t i = 0; i < x.size(); ++i) most = std::max(most, norm(x[i] - first.state().positions[i]));
    return most;
  };
  constexpr double kRounding = 1e-8;  // m, after a dozen steps have magnified it.
  for (const std::string& id : textbookResponses(Claim::OrderIndependent)) {
    CAPTURE(id);
    CHECK(difference(id) < kRounding);
  }
  CHECK(difference("bridson") > 100 * kRounding);
}

TEST_CASE("responses that claim never to cross do not, at speed or under a press") {
  for (const std::string& id : textbookResponses(Claim::NeverCrosses)) {
    const Kind& kind = *kindFor(id);
    const auto [top, middle, bottom] = sandwich(kind, 20);
    // One step a frame, since a report shows the last step's contacts, and these may bounce.
    Runner fast = start(sceneOf(id, top + "," + middle + "," + bottom, ""), {"gravity=[0,0,0]", "fps=240"});
    Runner pressed = start(sceneOf(
        id, bodyOf(kind, 0.03) + "," + bodyOf(kind, 0.1, R"("rotation": [0, 40, 0])"), R"({"type": "plane"},
        {"type": "box", "size": [0.1, 0.1, 0.1], "position": [0, 0.2, 0], "keyframes": [{"time": 0.1, "translation": [0, -0.2, 0]}]})"));
    for (Runner* runner : {&fast, &pressed}) {
      int contacts = 0;
      for (int frame = 0; frame < (runner == &fast ? 28 : 7); ++frame) {
        CAPTURE(id, frame, runner == &fast);
        contacts += advance(*runner, 1).contacts;
        REQUIRE(runner->countCrossings() == 0);
      }
      CHECK(contacts > 0);
    }
  }
}

TEST_CASE("responses that claim Coulomb friction hold below its angle, and slide by its law above") {
  const std::string id = GENERATE(from_range(textbookResponses(Claim::CoulombFriction)));
  CAPTURE(id);
  const Kind& kind = *kindFor(id);
  const auto acceleration = [&](double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    Runner runner =
        start(sceneOf(id, bodyOf(kind, kind.height), kFloor),
              {"contact.friction=0.5", "gravity=[" + std::to_string(9.81 * std::sin(angle)) + "," +
                                           std::to_string(-9.81 * std::cos(angle)) + ",0]"});
    advance(runner, 30);
    const double before = runner.state().velocities[0].x;
    advance(runner, 30);
    return 2 * (runner.state().velocities[0].x - before);
  };
  CHECK(acceleration(25) == Approx(0).margin(0.005));
  CHECK(acceleration(30) == Approx(0.6571).epsilon(0.03));
}

}  // namespace
}  // namespace pleat::test
