// The figure is dented until the cloth is clear of it, and then swells back to its shape. The real-time
// solver carries the cloth out, so layers keep their order.
#include "scene/working_free.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>

#include "geometry/closest.hpp"
#include "geometry/exact/bvh.hpp"
#include "geometry/exact/edge_triangle.hpp"
#include "geometry/topology.hpp"
#include "io/text.hpp"
#include "model/crossings.hpp"
#include "model/obstacle_bounds.hpp"
#include "realtime/solver.hpp"
#include "scene/fitting_room.hpp"

namespace pleat {
namespace {

constexpr double kDentStep = 1e-3;  // Of the figure's size: 2 mm of a person.
constexpr int kMaxDentSteps = 25;   // Of one vertex. A deeper dent would come out at the far side of a limb.
constexpr int kMaxRounds = 200;     // A dent spreads by a ring of faces in each.
constexpr double kSwelling = 0.25;  // s
constexpr int kFrames = 40;

/// A mesh with a tree of its faces' boxes.
struct Faces {
  explicit Faces(Mesh given) : mesh(std::move(given)) {
    std::vector<Vec3d> centres;
    for (const Triangle& face : mesh.triangles) centres.push_back(mesh.positions[face[0]]);
    tree = exact::Bvh(centres);
    refit();
  }

  void refit() {
    tree.refit([&](int face) {
      Bounds bounds;
      for (const int corner : mesh.triangles[face]) bounds.add(mesh.positions[corner]);
      return bounds;
    });
  }

  [[nodiscard]] bool sideMeets(int face, const Faces& other, int otherFace) const {
    const Triangle& own = mesh.triangles[face];
    const auto [a, b, c] = other.mesh.triangles[otherFace];
    const std::vector<Vec3d>& x = other.mesh.positions;
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int k) {
      return exact::meet(mesh.positions[own[k]], mesh.positions[own[(k + 1) % 3]], x[a], x[b], x[c]) !=
             exact::Meeting::Apart;
    });
  }

  Mesh mesh;
  exact::Bvh tree;
};

/// The obstacle's vertices, in its own space, pushed in until no face meets the cloth. None if that is too
/// deep.
std::optional<std::vector<Vec3d>> dentedShape(const Obstacle& obstacle, Mesh cloth) {
  for (Vec3d& p : cloth.positions) p = obstacle.placement.applyInverse(p);
  const Faces garment(std::move(cloth));
  Faces figure(obstacle.mesh);
  const std::vector<Vec3d> outwards = vertexNormals(obstacle.mesh);
  const double step = kDentStep * figure.tree.bounds().longestSide();
  std::vector<int> depths(outwards.size());
  for (int round = 0; round < kMaxRounds; ++round) {
    std::vector<int> met;
    figure.tree.forPairs(garment.tree, [&](int ours, int theirs) {
      if (!figure.sideMeets(ours, garment, theirs) && !garment.sideMeets(theirs, figure, ours)) return;
      // The corners that stand out through the cloth are those that would have to go inwards to reach it.
      const auto [a, b, c] = garment.mesh.triangles[theirs];
      const std::vector<Vec3d>& x = garment.mesh.positions;
      const Vec3d normal = cross(x[b] - x[a], x[c] - x[a]);
      const Triangle& corners = figure.mesh.triangles[ours];
      const size_t before = met.size();
      std::ranges::copy_if(corners, std::back_inserter(met), [&](int i) {
        return dot(figure.mesh.positions[i] - x[a], normal) * dot(outwards[i], normal) >= 0;
      });
      if (met.size() == before) met.insert(met.end(), corners.begin(), corners.end());
    });
    if (met.empty()) return figure.mesh.positions;
    std::ranges::sort(met);
    met.erase(std::unique(met.begin(), met.end()), met.end());
    for (const int vertex : met) {
      if (++depths[vertex] > kMaxDentSteps) return std::nullopt;
      figure.mesh.positions[vertex] -= outwards[vertex] * step;
    }
    figure.refit();
  }
  return std::nullopt;
}

/// The cloth that may have to move: all whose box meets the obstacle's.
std::vector<int> garmentsOn(const Obstacle& obstacle, const Model& model) {
  const Bounds figure = startBoundsOf(obstacle);
  std::vector<int> garments;
  for (int k = 0; k < std::ssize(model.bodies); ++k) {
    const Body& body = model.bodies[k];
    Bounds bounds;
    for (const Vec3d& p : std::span(model.positions).subspan(body.firstParticle, body.particleCount))
      bounds.add(p);
    if (body.kind == BodyKind::Cloth && bounds.overlaps(figure)) garments.push_back(k);
  }
  return garments;
}

bool workFreeOf(int obstacle, Model& model, std::vector<std::string>& warnings) {
  Model room = emptyFittingRoom(model);
  const std::vector<int> garments = garmentsOn(room.obstacles[obstacle], model);
  Mesh cloth;
  for (const int k : garments) {
    const Body& body = model.bodies[k];
    addFittedCloth(surfaceOfBody(body, model), restShapesOf(body, model), body.selfCollision, room);
    cloth.triangles.insert(cloth.triangles.end(), room.bodies.back().triangles.begin(),
                           room.bodies.back().triangles.end());
  }
  cloth.positions = room.positions;
  if (garments.empty()) return false;
  const Model asGiven = room;
  Obstacle& figure = room.obstacles[obstacle];
  const std::optional<std::vector<Vec3d>> dented = dentedShape(figure, std::move(cloth));
  if (!dented || *dented == figure.mesh.positions) return false;
  figure.deformation = Deformation{.blend = kSwelling, .before = *dented, .given = figure.mesh.positions};
  figure.mesh.positions = *dented;

  const std::unique_ptr<Solver> solver = makeRealtimeSolver(room);
  for (int frame = 0; frame < kFrames; ++frame) solver->step({});
  const State after{.positions = solver->state().positions, .obstaclePoses = solver->state().obstaclePoses};
  CrossingTest test(asGiven);
  const int count = static_cast<int>(garments.size());
  for (int k = 0; k < count; ++k) {
    if (test.between(k, count + obstacle, after).crossing > 0) return false;
  }
  for (int k = 0; k < count; ++k) {
    Body& body = model.bodies[garments[k]];
    body.restShapes = room.bodies[k].restShapes;
    double furthest = 0;
    for (int i = 0; i < body.particleCount; ++i) {
      Vec3d& p = model.positions[body.firstParticle + i];
      furthest = std::max(furthest, norm(after.positions[room.bodies[k].firstParticle + i] - p));
      p = after.positions[room.bodies[k].firstParticle + i];
    }
    if (furthest < model.thickness / 2) continue;
    warnings.push_back(body.name + ": moved by up to " + brief(std::ceil(furthest * 1000)) +
                       " mm, to work it free of " + figure.name);
  }
  return true;
}

}  // namespace

bool workClothFree(const Crossings& found, Model& model, std::vector<std::string>& warnings) {
  std::set<int> crossed;
  for (const Crossings::Pair& pair : found.pairs) {
    if (pair.otherIsObstacle && pair.tally.crossing > 0 && model.bodies[pair.body].kind == BodyKind::Cloth)
      crossed.insert(pair.other);
  }
  bool hasMoved = false;
  for (const int k : crossed) {
    const Obstacle& obstacle = model.obstacles[k];
    if (obstacle.deformation ||
        (obstacle.shape == Shape::Mesh && !model.solver.untangle && isClosed(obstacle.mesh.triangles)))
      hasMoved |= workFreeOf(k, model, warnings);
  }
  return hasMoved;
}

}  // namespace pleat
