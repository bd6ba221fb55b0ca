#include "model/crossings.hpp"

#include <algorithm>
#include <limits>

#include "geometry/topology.hpp"
#include "model/solids.hpp"

namespace pleat {
namespace {

exact::Tally againstSolid(const exact::Surface& body, const Obstacle& solid, const Transform& toWorld) {
  exact::Tally tally;
  body.forElements(
      [&](const Bounds& box) {
        return exact::leastDistance(solid, toWorld.applyInverse(box.centre())) <= norm(box.size()) / 2;
      },
      [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
        tally.crossing += exact::reachesInto(solid, toWorld.applyInverse(a), toWorld.applyInverse(b),
                                             toWorld.applyInverse(c));
      });
  return tally;
}

}  // namespace

int Crossings::total() const {
  long long sum = 0;
  for (const Pair& pair : pairs) sum += pair.tally.crossing;
  return static_cast<int>(std::min<long long>(sum, std::numeric_limits<int>::max()));
}

CrossingTest::CrossingTest(const Model& model) : model_(&model), joined_(joinedParticles(model)) {
  for (const Body& body : model.bodies) {
    bodies_.emplace_back(model.positions, body.triangles, body.looseEdges);
    std::vector<Edge> edges = body.looseEdges;
    for (const auto& [a, b, c] : body.triangles) edges.insert(edges.end(), {{a, b}, {b, c}});
    pieces_.push_back(oneVertexPerPiece(edges));
  }
  for (const Obstacle& obstacle : model.obstacles) {
    std::optional<MeshObstacle>& slot = meshes_.emplace_back();
    if (obstacle.shape != Shape::Mesh) continue;
    const auto& [positions, triangles] = obstacle.mesh;
    slot = MeshObstacle{positions, exact::Surface(positions, triangles), isClosed(triangles)};
  }
}

void CrossingTest::MeshObstacle::place(const Mesh& own, const Pose& reached, const Transform& toWorld) {
  if (pose == reached) return;
  pose = reached;
  for (size_t i = 0; i < positions.size(); ++i) positions[i] = toWorld.apply(own.positions[i]);
  surface.moveTo(positions);
}

exact::Tally CrossingTest::againstMesh(int body, const MeshObstacle& mesh, const State& state) const {
  exact::Tally tally = bodies_[body].meetings(mesh.surface);
  if (mesh.closed && tally.crossing == 0 && tally.touching == 0) {
    // With nothing through the surface, a piece is on whichever side any one of its particles is.
    for (const int particle : pieces_[body]) {
      tally.crossing += mesh.surface.windingNumber(state.positions[particle]) > 0;
    }
  }
  return tally;
}

Crossings CrossingTest::count(const State& state) {
  Crossings found;
  const auto note = [&](const Crossings::Pair& pair) {
    if (pair.tally.crossing > 0 || pair.tally.touching > 0) found.pairs.push_back(pair);
  };
  const int bodyCount = static_cast<int>(bodies_.size());
  for (exact::Surface& body : bodies_) body.moveTo(state.positions);
  for (int a = 0; a < bodyCount; ++a) {
    for (int b = model_->bodies[a].selfCollision ? a : a + 1; b < bodyCount; ++b) {
      note({a, b, false, bodies_[a].meetings(bodies_[b], joined_)});
    }
  }
  for (int o = 0; o < static_cast<int>(meshes_.size()); ++o) {
    const Obstacle& obstacle = model_->obstacles[o];
    const Transform toWorld = obstacle.keyframes.transform(state.obstaclePoses[o]) * obstacle.placement;
    std::optional<MeshObstacle>& mesh = meshes_[o];
    if (mesh) mesh->place(obstacle.mesh, state.obstaclePoses[o], toWorld);
    for (int a = 0; a < bodyCount; ++a) {
      note({a, o, true, mesh ? againstMesh(a, *mesh, state) : againstSolid(bodies_[a], obstacle, toWorld)});
    }
  }
  return found;
}

}  // namespace pleat
