#include "scene/wrapped_start.hpp"

#include <algorithm>
#include <optional>

#include "model/crossings.hpp"
#include "scene/fitting_room.hpp"

namespace pleat {
namespace {

/// Thicknesses. It is more than the solver's prism stands out from a cylinder.
constexpr double kLetOutStep = 0.125;
constexpr int kMaxLetOutSteps = 10;

/// The positions with `cloth` let out a step further than it must be to clear `other`.
std::optional<std::vector<Vec3d>> letOut(int cloth, int other, const Model& model, CrossingTest& test) {
  const Body& body = model.bodies[cloth];
  const std::vector<Vec3d> normals = vertexNormals(surfaceOfBody(body, model));
  State state{.positions = model.positions};
  for (const Obstacle& obstacle : model.obstacles) state.obstaclePoses.push_back(obstacle.keyframes.at(0));
  const auto isClearAt = [&](int steps) {
    for (int i = 0; i < body.particleCount; ++i) {
      state.positions[body.firstParticle + i] =
          model.positions[body.firstParticle + i] + normals[i] * (steps * kLetOutStep * model.thickness);
    }
    const exact::Tally tally = test.between(std::min(cloth, other), std::max(cloth, other), state);
    return tally.crossing == 0 && tally.touching == 0;
  };
  const int before = test.count(state).total();
  for (int steps = 1; steps <= kMaxLetOutSteps; ++steps) {
    const bool front = isClearAt(steps);
    const bool back = isClearAt(-steps);
    if (!front && !back) continue;
    if (front == back || !isClearAt(front ? steps + 1 : -steps - 1)) break;
    const int after = test.count(state).total();
    if (after == 0 || after < before) return state.positions;
    break;
  }
  return std::nullopt;
}

}  // namespace

void letOutWrappedCloth(std::span<const Edge> pairs, Model& model, int firstNew) {
  const auto bodyCount = static_cast<int>(model.bodies.size());
  const auto isCloth = [&](int part) {
    return part < bodyCount && model.bodies[part].kind == BodyKind::Cloth;
  };
  // A figure has hollows in which an offset would fold, so its garments are worked free by the solver.
  const auto isFigure = [&](int part) {
    return part >= bodyCount && model.obstacles[part - bodyCount].deformation;
  };
  std::optional<CrossingTest> test;
  for (const auto [first, second] : pairs) {
    // Two sheets that lie in each other have both sides open.
    if (isCloth(first) == isCloth(second) || isFigure(second)) continue;
    const auto [cloth, other] = isCloth(first) ? Edge{first, second} : Edge{second, first};
    if (cloth < firstNew) continue;
    if (!test) test.emplace(model);
    if (std::optional<std::vector<Vec3d>> positions = letOut(cloth, other, model, *test)) {
      model.bodies[cloth].restShapes = restShapesOf(model.bodies[cloth], model);
      model.positions = std::move(*positions);
    }
  }
}

}  // namespace pleat
