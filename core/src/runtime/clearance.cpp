#include "runtime/clearance.hpp"

#include <algorithm>

#include "model/crossings.hpp"
#include "model/editing.hpp"
#include "model/obstacle_bounds.hpp"
#include "scene/touching_start.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

/// The scene as it now stands, with only those faces that are near a part that has arrived. Building the
/// exact test's trees for all of it would cost many frames.
Model surroundingsOf(const Model& model, const State& state, std::span<const PartChange> changes) {
  Model near{.gravity = model.gravity,
             .thickness = model.thickness,
             .positions = state.positions,
             .radii = model.radii,
             .pins = model.pins,
             .obstacles = obstaclesAsReached(model, state),
             .joins = model.joins};
  std::vector<Bounds> boxes;
  for (const Body& body : model.bodies) {
    Bounds& box = boxes.emplace_back();
    for (const Vec3d& p : std::span(state.positions).subspan(body.firstParticle, body.particleCount))
      box.add(p);
  }
  std::ranges::transform(near.obstacles, std::back_inserter(boxes), startBoundsOf);
  Bounds zone;
  for (std::size_t part = 0; part < boxes.size(); ++part) {
    // Parting shifts a body by up to a few thicknesses.
    if (changes[part].cohort != 0) zone.add(padded(boxes[part], 4 * model.thickness));
  }

  const auto isInZone = [&](const auto& element) {
    Bounds box;
    for (const int i : element) box.add(state.positions[i]);
    return box.overlaps(zone);
  };
  for (std::size_t k = 0; k < model.bodies.size(); ++k) {
    const Body& body = model.bodies[k];
    Body& own =
        near.bodies.emplace_back(Body{.kind = body.kind,
                                      .selfCollision = body.selfCollision && changes[k].cohort > kTeleported,
                                      .firstParticle = body.firstParticle,
                                      .particleCount = body.particleCount,
                                      .rigid = body.rigid});
    if (!boxes[k].overlaps(zone)) continue;
    // A solid needs its whole surface to have an inside.
    if (body.kind == BodyKind::Soft || body.kind == BodyKind::Rigid) {
      own.triangles = body.triangles;
    } else {
      std::ranges::copy_if(body.triangles, std::back_inserter(own.triangles), isInZone);
      std::ranges::copy_if(body.looseEdges, std::back_inserter(own.looseEdges), isInZone);
    }
  }
  for (std::size_t k = 0; k < near.obstacles.size(); ++k) {
    near.obstacles[k].deformation.reset();
    if (!boxes[model.bodies.size() + k].overlaps(zone)) near.obstacles[k].mesh = {};
  }
  return near;
}

}  // namespace

void partNewBodies(Model& model, State& state, std::span<const PartChange> changes) {
  const auto bodies = changes.first(model.bodies.size());
  const auto firstNew = static_cast<int>(std::ranges::find(bodies, -1, &PartChange::before) - bodies.begin());
  if (firstNew == std::ssize(bodies)) return;
  Model near = surroundingsOf(model, state, changes);
  partTouchingBodies(near, firstNew);
  const int first = model.bodies[firstNew].firstParticle;
  std::copy(near.positions.begin() + first, near.positions.end(), model.positions.begin() + first);
  for (int k = firstNew; k < std::ssize(bodies); ++k) model.bodies[k].rigid = near.bodies[k].rigid;
  state.positions.resize(first);
  state.velocities.resize(first);
  state.rigids.resize(firstNew);
  extendState(model, state);
}

void requireClearance(const Model& model, const State& state, std::span<const PartChange> changes) {
  const auto isAsTheFirst = [&](const PartChange& change) {
    return change.cohort <= kTeleported && change.cohort == changes.front().cohort;
  };
  if (std::ranges::all_of(changes, isAsTheFirst)) return;
  Model near = surroundingsOf(model, state, changes);
  // A solver that takes a round obstacle for a polyhedron has one that stands out by up to this much.
  for (Obstacle& obstacle : near.obstacles) {
    if (!isRealtime(model.solver)) {
      obstacle.radius *= 1.005;
    } else if (obstacle.shape == Shape::Cylinder) {
      obstacle.radius += model.thickness / 16;
    }
  }
  State still;
  still.positions = near.positions;
  still.obstaclePoses.resize(near.obstacles.size());
  still.deformed.resize(near.obstacles.size());
  for (const auto& [body, other, otherIsObstacle, tally] : CrossingTest(near).count(still).pairs) {
    const int part = other + (otherIsObstacle ? static_cast<int>(model.bodies.size()) : 0);
    if (part == body ? tally.crossing > 0 : changes[body].cohort != changes[part].cohort)
      throw Clash{body, part};
  }
}

}  // namespace pleat
