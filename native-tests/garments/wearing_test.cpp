// A skirt and a cape on a real figure, which is made of overlapping pieces and passes through itself.
#include <catch2/catch.hpp>

#include "base/trig.hpp"
#include "geometry/exact/surface.hpp"
#include "model/deformation.hpp"
#include "runtime/runner.hpp"
#include "support/files.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

/// `place` takes u across and v down, each from 0 to 1. The top row follows the figure.
Json garmentOf(int across, int down, const std::function<Vec3d(double, double)>& place) {
  const Model grid = modelOf({sheet(1, 1, across, down, 0)}, {});
  Json mesh;
  Json top;
  for (const Vec3d& p : grid.positions) {
    for (int axis = 0; axis < 3; ++axis) mesh["positions"].push_back(place(p.x + 0.5, p.z + 0.5)[axis]);
    if (std::ssize(top) < across) top.push_back(top.size());
  }
  for (const Triangle& face : grid.bodies[0].triangles) {
    for (const int corner : face) mesh["triangles"].push_back(corner);
  }
  return {{"type", "cloth"}, {"mesh", mesh}, {"pins", {{{"vertices", top}, {"follow", "figure"}}}}};
}

std::vector<Json> skirtAndCape() {
  const Json skirt = garmentOf(57, 20, [](double u, double v) {
    const auto [sine, cosine] = sinCosDegrees(360 * u);
    return Vec3d{(0.15 + 0.2 * v) * sine, 1.07 - 0.48 * v, 0.005 + (0.128 + 0.2 * v) * cosine};
  });
  const Json cape = garmentOf(21, 33, [](double u, double v) {
    return Vec3d{(u - 0.5) * (0.34 + 0.36 * v), 1.51 - 0.85 * v,
                 -0.175 - 0.12 * v + 0.08 * (u - 0.5) * (u - 0.5) * (1 - v)};
  });
  return {skirt, cape};
}

/// `motion` has its `animation`, or says that it `deforms`.
Json figureOf(const std::filesystem::path& file, const Json& motion) {
  return with({{"type", "mesh"}, {"name", "figure"}, {"mesh", file.string()}}, motion);
}

TEST_CASE("a skirt and a cape stay whole, and outside a figure that leaves room") {
  // Where a clip leaves no room, a belly meets a thigh or a hand a lap, with cloth between.
  const auto [clip, leavesRoom] = GENERATE(table<std::string, bool>({{"Idle_Loop", true},
                                                                     {"Dance_Loop", true},
                                                                     {"Walk_Loop", true},
                                                                     {"Walk_Formal_Loop", true},
                                                                     {"Jog_Fwd_Loop", true},
                                                                     {"Sprint_Loop", true},
                                                                     {"Jump_Loop", true},
                                                                     {"Crouch_Fwd_Loop", false},
                                                                     {"Jump_Start", false},
                                                                     {"Jump_Land", false}}));
  CAPTURE(clip);
  const std::optional<std::filesystem::path> file = sharedPath("data/characters/Mannequin.glb");
  if (!file || (!isFull() && clip != "Dance_Loop")) return;
  Trial trial(modelOf(skirtAndCape(),
                      {figureOf(*file, {{"animation", {{"clip", clip}, {"start", 0.1}}}}), floorPlane()}));
  const Obstacle& figure = trial.model().obstacles[0];
  exact::Surface drawn(figure.mesh.positions, figure.mesh.triangles);
  trial.runUntil(isFull() ? 2.5 : 0.8, [&] {
    const std::vector<Vec3d> shape = worldShapeAt(figure, trial.time());
    drawn.moveTo(shape);
    const auto inside =
        std::ranges::count_if(trial.x(), [&](const Vec3d& p) { return drawn.windingNumber(p) > 0; });
    if (leavesRoom) CHECK(100 * inside <= std::ssize(trial.x()));
    CHECK(trial.stretch() < 0.1);
  });
  CHECK(trial.mostContacts > 100);
  CHECK(trial.clean());
  CHECK(100 * trial.unresolvedFrames <= trial.state().frame);
}

TEST_CASE("a published suit that crosses itself is worked free as it is loaded") {
  const std::optional<std::filesystem::path> folder = sharedPath("data/meshes");
  if (!folder) return;
  const Json suit = {{"type", "cloth"}, {"mesh", "female_elegantsuit01.obj"}, {"scale", 0.1}};
  const Scene scene = sceneFrom(Json{{"version", 1}, {"bodies", {suit}}}.dump(), {}, *folder);
  CHECK_THAT(scene.warnings.back(), Catch::Contains("to work it free"));
  Trial trial(scene.model);
  trial.runUntil(0.05);
  CHECK(trial.clean());
}

TEST_CASE("after any clip, cut off with no blend, garments are worn as before within two seconds") {
  const auto [clip, seconds] = GENERATE(
      table<std::string, double>({{"Roll", 1}, {"Roll", 2}, {"Jog_Fwd_Loop", 1}, {"Sprint_Loop", 60}}));
  CAPTURE(clip);
  const std::optional<std::filesystem::path> file = sharedPath("data/characters/Mannequin.glb");
  if (!file || skipUnlessFull()) return;
  const Json scene = {{"version", 1},
                      {"bodies", skirtAndCape()},
                      {"obstacles", {figureOf(*file, {{"deforms", true}}), floorPlane()}}};
  Result<Runner> runner = Runner::load(
      scene.dump(),
      {.readFile = [](const std::string& path) -> Result<std::string> { return readBytes(path); }});
  REQUIRE(runner);
  const auto play = [&](const std::string& name, double length) {
    const Model posed =
        modelOf({sheet(1, 1, 2, 2, 9)}, {figureOf(*file, {{"animation", {{"clip", name}, {"blend", 0}}}})});
    for (int frame = 1; frame <= 60 * length; ++frame) {
      const std::vector<Vec3d> shape = worldShapeAt(posed.obstacles[0], frame / 60.0);
      SetVertices command{"figure"};
      for (const int i : posed.obstacles[0].vertexOfInput)
        command.positions.insert(command.positions.end(), {shape[i].x, shape[i].y, shape[i].z});
      REQUIRE(!runner->apply(command));
      runner->step();
    }
    CHECK(runner->countCrossings() == 0);
    return runner->state().positions;
  };
  const std::vector<Vec3d> before = play("A_TPose", 1);
  play(clip, seconds);
  const std::vector<Vec3d> after = play("A_TPose", 2);
  for (const Body& body : runner->model().bodies) {
    double sum = 0;
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i)
      sum += norm(after[i] - before[i]);
    // Its folds are others, and it still swings. On the chest, the cape is half a metre off.
    CHECK(sum / body.particleCount < 0.15);
  }
}

}  // namespace
}  // namespace pleat::test
