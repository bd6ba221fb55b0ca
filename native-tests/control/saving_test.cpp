#include "control/yard.hpp"
#include "support/files.hpp"

namespace pleat::test {
namespace {

/// Saves `runner` every few frames, and has another go on from each state. States are compared, and not only
/// positions, so that a difference shows before it has had any effect.
void requireRestores(const std::string& scene, const Overrides& overrides, int frames, int stride) {
  Runner runner = start(scene, overrides);
  Runner unsaved = start(scene, overrides);
  Runner other = start(scene, overrides);
  for (std::string state = runner.save(); runner.state().frame < frames;) {
    CAPTURE(runner.state().frame);
    ACCEPTED(other.restore(state));
    for (int k = 0; k < stride; ++k) {
      const FrameReport report = runner.step();
      REQUIRE(other.step().work == report.work);
      unsaved.step();
      if (!report.divergence.empty()) return;
    }
    REQUIRE((positionsOf(other) == positionsOf(runner)));
    state = runner.save();
    REQUIRE((other.save() == state));
  }
  CHECK((positionsOf(unsaved) == positionsOf(runner)));
}

constexpr auto kCrowd = R"({"version": 1, "wind": {"velocity": [1, 0, 0], "gust": 0.5},
  "obstacles": [{"type": "plane"},
                {"type": "box", "size": [0.2, 0.1, 0.2], "position": [0.2, 0.5, 0], "keyframes": [{"time": 0.5, "translation": [0, -0.6, 0]}]}],
  "bodies": [
    {"type": "cloth", "grid": {"size": [0.8, 0.8], "vertices": [9, 9]}, "position": [0, 0.05, 0], "material": {"strainLimit": 0.05},
     "pins": [{"vertices": [0], "until": 0.4, "keyframes": [{"time": 0.3, "translation": [0.3, -0.1, 0.3]}]},
              {"vertices": [8], "line": [1, 0, 0], "until": 0.2}]},
    {"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [5, 5]}, "position": [-0.2, 0.1, 0.2], "material": {"preset": "paper"}},
    {"type": "soft", "box": [0.1, 0.1, 0.1], "cell": 0.05, "position": [-0.2, 0.2, -0.1]},
    {"type": "rigid", "sphere": 0.05, "position": [-2, 0.06, 0], "velocity": [5, 0, 0]},
    {"type": "rigid", "box": [0.1, 0.1, 0.1], "position": [5, 0.2, 0], "spin": [100, 0, 50]},
    {"type": "cable", "path": [[5.05, 0.25, 0.05], [5.4, 0.4, 0]], "vertices": 7}],
  "joins": [{"bodies": [4, 5], "pairs": [[7, 0]]}]})";

constexpr auto kLying = R"({"version": 1, "obstacles": [{"type": "plane", "name": "floor"}],
  "bodies": [{"type": "cloth", "grid": {"size": [1, 1], "vertices": [5, 5]}, "position": [0, 0.01, 0]}]})";

TEST_CASE("a scene that is saved as it falls asleep goes on with the same bits") {
  requireRestores(kLying, {}, 100, 10);
}

TEST_CASE("a sleeping sheet still weighs on the floor, and an edit wakes it") {
  Runner runner = start(kLying, {});
  advance(runner, 100);
  REQUIRE(runner.step().work == 0);
  CHECK(runner.forces().obstacles[0].y == Approx(-0.2 * 9.81).epsilon(0.02));
  SECTION("gravity") { ACCEPTED(runner.set("gravity", "[0, 9, 0]")); }
  SECTION("a velocity") { ACCEPTED(runner.setVelocity(0, {0, 1, 0})); }
  SECTION("the floor's pose") { ACCEPTED(runner.apply(SetPose{"floor", {0, 0.01, 0}})); }
  advance(runner, 1);
  CHECK(vertexOf(runner, 12).y > 0.003);
}

TEST_CASE("the real-time solver goes on from a saved state with the same bits, and saving changes nothing") {
  requireRestores(kCrowd, {}, 42, 3);
  requireRestores(readBytes(sourcePath("scenes/tangled-tip.json")), {R"(solver={"untangle": "contour"})"}, 4,
                  2);
}

TEST_CASE("so does a stiff wire with corners, which also keeps its shape when it is teleported") {
  const std::string scene = R"({"version": 1, "obstacles": [{"type": "plane"}], "bodies": [
    {"type": "cable", "path": [[0, 0.02, 0], [0.2, 0.05, 0], [0.1, 0.2, 0]], "vertices": 60, "radius": 0.001,
     "material": {"bend": 0.05, "density": 0.02}}]})";
  requireRestores(scene, {}, 12, 3);
  const auto spanAfter = [&](bool teleported) {
    Runner runner = start(scene, {});
    advance(runner, 4);
    if (teleported) ACCEPTED(runner.teleport({{1, 0, 3}, {0, 0.6, 0, 0.8}}));
    advance(runner, 2);
    return norm(vertexOf(runner, 59) - vertexOf(runner, 0));
  };
  CHECK(spanAfter(true) == Approx(spanAfter(false)).epsilon(0.003));
}

TEST_CASE("so does a scene of the gallery, or in a full run each") {
  for (const auto& entry : std::filesystem::directory_iterator(sourcePath("scenes"))) {
    if (entry.path().extension() != ".json" || (!isFull() && entry.path().stem() != "spring")) continue;
    const std::string scene = readBytes(entry.path());
    Result<Runner> runner = Runner::load(scene);
    if (!runner) continue;  // It needs files.
    CAPTURE(entry.path());
    // The papers' largest scenes take seconds a frame, and the next case has their methods in contact.
    const int stride = runner->model().positions.size() < 500 || isRealtime(runner->model().solver) ? 10 : 2;
    requireRestores(scene, {}, 3 * stride, stride);
  }
}

TEST_CASE("so does every textbook method") {
  const std::string sheets =
      R"({"version": 1, "obstacles": [{"type": "plane"}], "solver": {"response": "bridson"}, "bodies": [
    {"type": "cloth", "grid": {"size": [0.3, 0.3], "vertices": [3, 3]}, "position": [0, 0.01, 0], "material": {"stretch": 20}},
    {"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [3, 3]}, "position": [0.01, 0.03, 0], "rotation": [4, 20, 0], "material": {"stretch": 20}}]})";
  const std::string cables =
      R"({"version": 1, "obstacles": [{"type": "plane"}], "solver": {"response": "bridson"}, "bodies": [
    {"type": "cable", "path": [[-0.2, 0.01, 0], [0.2, 0.01, 0]], "vertices": 6},
    {"type": "cable", "path": [[0, 0.03, -0.2], [0, 0.03, 0.2]], "vertices": 6}]})";
  const std::string solid = R"({"version": 1, "obstacles": [{"type": "plane"}], "bodies": [
    {"type": "soft", "box": [0.1, 0.1, 0.1], "cell": 0.1, "position": [0, 0.06, 0], "material": {"young": 1e4}}]})";
  for (const Method& method : allMethods()) {
    Overrides overrides{"solver." + std::string(roleOf(method)) + "=" + std::string(method.id)};
    if (method.id == "bvh") overrides.emplace_back("solver.options.bvh.refit=lazy");
    CAPTURE(overrides);
    const std::array scenes{sheets, cables, solid};
    const auto runs = [&](const std::string& scene) {
      return bool(Runner::load(scene, {.overrides = overrides}));
    };
    requireRestores(*std::ranges::find_if(scenes.begin(), scenes.end() - 1, runs), overrides, 9, 3);
  }
}

/// One of each call, with frames between.
void play(Runner& runner) {
  advance(runner, 3);
  ACCEPTED(runner.add(ball("[0, 1.12, 0]")));
  ACCEPTED(runner.attach(0, R"({"vertices": [3]})"));
  ACCEPTED(runner.remove("left"));
  ACCEPTED(runner.set("bodies.0.material.density", "0.5"));
  ACCEPTED(runner.set("wind.velocity.0", "2"));
  ACCEPTED(runner.teleport({{1, 2, 3}, {0, 0.6, 0, 0.8}}));
  advance(runner, 3);
  ACCEPTED(runner.grab(0, 24, {1, 3.2, 3}));
  ACCEPTED(runner.apply(SetPose{"right", {1.14, 3.01, 2.52}, {0, 0.6, 0, 0.8}}));
}

TEST_CASE("a state holds all that a program has changed") {
  const std::string solver = EITHER_SOLVER();
  Runner runner = start(kHammock, {solver});
  Runner other = start(kHammock, {solver});
  play(runner);
  ACCEPTED(other.restore(runner.save()));
  advance(runner, 8);
  advance(other, 8);
  CHECK(other.positions().size() == 3 * (49 + 162));
  CHECK(positionsOf(other) == positionsOf(runner));
  CHECK(other.sceneJson() == runner.sceneJson());
}

TEST_CASE("a reset gives the bits of a scene that has just been loaded") {
  const std::string solver = EITHER_SOLVER();
  Runner runner = start(kHammock, {solver});
  Runner fresh = start(kHammock, {solver});
  const std::string atStart = fresh.save();
  advance(fresh, 8);
  play(runner);
  for (int round = 0; round < 2; ++round) {
    runner.reset();
    CHECK((runner.save() == atStart));
    advance(runner, 8);
    CHECK(positionsOf(runner) == positionsOf(fresh));
  }
}

TEST_CASE("a state that is damaged, or of another scene or release, is refused") {
  using Catch::Contains;
  Runner runner = start(kHammock);
  advance(runner, 2);
  const std::string state = runner.save();
  advance(runner, 2);
  const std::string before = runner.save();
  for (std::size_t at = 0; at < state.size(); at += at < 40 ? 1 : 211) {
    CAPTURE(at);
    std::string damaged = state;
    damaged[at] ^= 1;
    REQUIRE(runner.restore(damaged));
    REQUIRE(runner.restore(state.substr(0, at)));
  }
  CHECK_THAT(refusalOf(runner.restore(kHammock)), Contains("not a state"));
  CHECK_THAT(refusalOf(runner.restore(state + "x")), Contains("damaged"));
  CHECK_THAT(refusalOf(runner.restore("Pleat state 0.0.9" + state.substr(state.find('\n')))),
             Contains(R"(release "0.0.9")"));
  CHECK_THAT(refusalOf(runner.restore(start(kHammock, {"fps=30"}).save())), Contains("another scene"));
  CHECK((runner.save() == before));
}

TEST_CASE("a run that has diverged refuses edits, and a state from before revives it") {
  Runner runner =
      start(kHammock, {"solver.response=none", "solver.integrator=explicit-euler", "solver.substeps=1"});
  const std::string state = runner.save();
  while (runner.state().frame < 200 && runner.step().divergence.empty()) continue;
  CHECK_THAT(refusalOf(runner.add(ball("[9, 9, 9]"))), Catch::Contains("has diverged"));
  ACCEPTED(runner.restore(state));
  CHECK(runner.step().divergence.empty());
}

}  // namespace
}  // namespace pleat::test
