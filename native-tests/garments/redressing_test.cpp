// When a garment counts as astray, and what is then pulled home.
#include "realtime/attachments/redressing.hpp"

#include <catch2/catch.hpp>

#include "support/deforming.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

using Placement = std::function<Vec3d(Vec3d)>;

/// With the cape and the slab each held in a pose for `seconds`, the particles that are
/// pulled in each frame.
std::vector<std::set<int>> pulledIn(double seconds, const Placement& ofCape, const Placement& ofFigure) {
  const Model model = modelOf({CapeOnSlab::cape()}, {deformingObstacle(CapeOnSlab::slab())});
  const realtime::Particles particles(model);
  realtime::Redressing redressing = realtime::Redressing::of(model, 0).value();
  std::vector<Vec3d> shape = model.obstacles[0].mesh.positions;
  std::ranges::transform(shape, shape.begin(), ofFigure);
  realtime::Motion still;
  for (const Vec3d& p : model.positions) still.x.push_back(particles.fromWorld(ofCape(p)));
  still.fine = still.v = realtime::Points(still.x.size());

  std::vector<std::set<int>> frames(std::lround(seconds * model.fps));
  for (std::set<int>& pulled : frames) {
    realtime::Motion motion = still;
    redressing.plan(shape, false, particles, motion.x);
    redressing.pull(1e-3F, particles, motion);
    for (int i = 0; i <= CapeOnSlab::kHem; ++i) {
      if (realtime::length(motion.v[i]) > 0) pulled.insert(i);
    }
  }
  return frames;
}

bool isLeftAlone(double seconds, const Placement& ofCape, const Placement& ofFigure = std::identity()) {
  return std::ranges::all_of(pulledIn(seconds, ofCape, ofFigure), &std::set<int>::empty);
}

Vec3d onTheChest(Vec3d p) { return {p.x, p.y, p.y < CapeOnSlab::kCollar - 0.01 ? -p.z : p.z}; }

TEST_CASE("a cape on the chest is put back, unless it only swings by, or only its corner is there") {
  CHECK_FALSE(isLeftAlone(1, onTheChest));
  CHECK(isLeftAlone(0.25, onTheChest));
  CHECK(isLeftAlone(1, [](Vec3d p) { return p.y < -0.1 && p.x > 0.01 ? onTheChest(p) : p; }));
}

TEST_CASE("a cape on the chest of a figure that lies on its side is left there") {
  const auto turned = [](Vec3d p) { return Vec3d{-p.y, p.x, p.z}; };
  CHECK(isLeftAlone(1, [&](Vec3d p) { return turned(onTheChest(p)); }, turned));
}

TEST_CASE("a garment that is hitched up is put back only once its figure stands") {
  const auto shortened = [](double factor) {
    return [factor](Vec3d p) {
      return Vec3d{p.x, CapeOnSlab::kCollar + (p.y - CapeOnSlab::kCollar) * factor, p.z};
    };
  };
  CHECK_FALSE(isLeftAlone(1, shortened(0.3)));
  CHECK(isLeftAlone(1, shortened(0.3), shortened(0.7)));
}

TEST_CASE("a cape is put back from its collar to its hem, and never both at once") {
  const std::vector<std::set<int>> frames = pulledIn(1.4, onTheChest, std::identity());
  const auto firstWith = [&](int particle) {
    return std::ranges::find_if(frames,
                                [&](const std::set<int>& pulled) { return pulled.contains(particle); });
  };
  REQUIRE(firstWith(CapeOnSlab::kHem) != frames.end());
  CHECK(firstWith(CapeOnSlab::kUnderCollar) < firstWith(CapeOnSlab::kHem));
  CHECK_FALSE(firstWith(CapeOnSlab::kHem)->contains(CapeOnSlab::kUnderCollar));
}

}  // namespace
}  // namespace pleat::test
