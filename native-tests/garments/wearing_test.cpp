// A skirt and a cape on a real figure, which is made of overlapping pieces and passes through itself.
#include <catch2/catch.hpp>

#include "base/trig.hpp"
#include "geometry/exact/surface.hpp"
#include "model/deformation.hpp"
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

Model dressedMannequin(const std::filesystem::path& file, const Json& animation) {
  const Json skirt = garmentOf(57, 20, [](double u, double v) {
    const auto [sine, cosine] = sinCosDegrees(360 * u);
    return Vec3d{(0.15 + 0.2 * v) * sine, 1.07 - 0.48 * v, 0.005 + (0.128 + 0.2 * v) * cosine};
  });
  const Json cape = garmentOf(21, 33, [](double u, double v) {
    return Vec3d{(u - 0.5) * (0.34 + 0.36 * v), 1.51 - 0.85 * v,
                 -0.175 - 0.12 * v + 0.08 * (u - 0.5) * (u - 0.5) * (1 - v)};
  });
  const Json figure = {
      {"type", "mesh"}, {"name", "figure"}, {"mesh", file.string()}, {"animation", animation}};
  return modelOf({skirt, cape}, {figure, floorPlane()});
}

TEST_CASE("a skirt and a cape stay whole, and outside a figure that moves") {
  const std::string clip = GENERATE("Dance_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop");
  CAPTURE(clip);
  const std::optional<std::filesystem::path> file = sharedPath("data/characters/Mannequin.glb");
  if (!file || (!isFull() && clip != "Dance_Loop")) return;
  Trial trial(dressedMannequin(*file, {{"clip", clip}, {"start", 0.1}}));
  const Obstacle& figure = trial.model().obstacles[0];
  exact::Surface drawn(figure.mesh.positions, figure.mesh.triangles);
  trial.runUntil(isFull() ? 2.5 : 0.8, [&] {
    const std::vector<Vec3d> shape = worldShapeAt(figure, trial.time());
    drawn.moveTo(shape);
    const auto inside =
        std::ranges::count_if(trial.x(), [&](const Vec3d& p) { return drawn.windingNumber(p) > 0; });
    CHECK(100 * inside <= std::ssize(trial.x()));
    CHECK(trial.stretch() < 0.1);
  });
  CHECK(trial.mostContacts > 100);
  CHECK(trial.clean());
  CHECK(100 * trial.unresolvedFrames <= trial.state().frame);
}

}  // namespace
}  // namespace pleat::test
