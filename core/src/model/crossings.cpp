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

bool isSolid(const Body& body) { return body.kind == BodyKind::Soft || body.kind == BodyKind::Rigid; }

/// One particle of each connected piece. A joined one may lie on a solid's surface or in it, so the first
/// that is not joined stands for its piece, and a piece that is joined all over has none.
std::vector<int> piecesOf(const Body& body, std::span<const Edge> joined) {
  // Numbers that put the joined particles last.
  const auto rank = [&](int particle) {
    const bool isJoined =
        std::ranges::binary_search(joined, particle, {}, [](const Edge& pair) { return pair[0]; });
    return particle + (isJoined ? body.particleCount : 0);
  };
  std::vector<Edge> edges;
  for (const auto& [a, b] : body.looseEdges) edges.push_back({rank(a), rank(b)});
  for (const auto& [a, b, c] : body.triangles)
    edges.insert(edges.end(), {{rank(a), rank(b)}, {rank(b), rank(c)}});
  std::vector<int> pieces = oneVertexPerPiece(edges);
  std::erase_if(pieces, [&](int particle) { return particle >= body.firstParticle + body.particleCount; });
  return pieces;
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
    pieces_.push_back(piecesOf(body, joined_));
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
    tally.crossing = piecesInside(body, mesh.surface, state);
  }
  return tally;
}

exact::Tally CrossingTest::againstBody(int body, int other, const State& state) const {
  exact::Tally tally = bodies_[body].meetings(bodies_[other], joined_);
  if (body == other || tally.crossing > 0 || tally.touching > 0) return tally;
  if (isSolid(model_->bodies[other])) tally.crossing += piecesInside(body, bodies_[other], state);
  if (isSolid(model_->bodies[body])) tally.crossing += piecesInside(other, bodies_[body], state);
  return tally;
}

// With nothing through the surface, a piece is on whichever side any one of its particles is.
long long CrossingTest::piecesInside(int body, const exact::Surface& closed, const State& state) const {
  return std::ranges::count_if(
      pieces_[body], [&](int particle) { return closed.windingNumber(state.positions[particle]) > 0; });
}

exact::Tally CrossingTest::againstObstacle(int body, int obstacle, const State& state) {
  const Obstacle& own = model_->obstacles[obstacle];
  const Transform toWorld = own.keyframes.transform(state.obstaclePoses[obstacle]) * own.placement;
  std::optional<MeshObstacle>& mesh = meshes_[obstacle];
  if (!mesh) return againstSolid(bodies_[body], own, toWorld);
  if (own.deformation && obstacle < std::ssize(state.deformed)) {
    mesh->positions = state.deformed[obstacle].colliding;
    mesh->pose.reset();
    mesh->surface.moveTo(mesh->positions);
  } else {
    mesh->place(own.mesh, state.obstaclePoses[obstacle], toWorld);
  }
  return againstMesh(body, *mesh, state);
}

exact::Tally CrossingTest::between(int body, int other, const State& state) {
  const auto bodyCount = static_cast<int>(bodies_.size());
  bodies_[body].moveTo(state.positions);
  if (other >= bodyCount) return againstObstacle(body, other - bodyCount, state);
  bodies_[other].moveTo(state.positions);
  return againstBody(body, other, state);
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
      note({a, b, false, againstBody(a, b, state)});
    }
  }
  for (int o = 0; o < static_cast<int>(meshes_.size()); ++o) {
    for (int a = 0; a < bodyCount; ++a) note({a, o, true, againstObstacle(a, o, state)});
  }
  return found;
}

}  // namespace pleat
