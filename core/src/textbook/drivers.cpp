#include "textbook/drivers.hpp"

#include <algorithm>
#include <cmath>

#include "base/trig.hpp"
#include "geometry/closest.hpp"
#include "geometry/shapes.hpp"
#include "model/deformation.hpp"

namespace pleat {
namespace {

constexpr int kSides = 48;  // A polyhedron then stands at most 0.5% of the radius off the curved surface.

/// A sphere is a capsule without length.
Mesh capsuleMesh(double radius, double length) {
  const double cosine = sinCosDegrees(180.0 / kSides).cos;
  const double outer = radius / (cosine * cosine);
  Mesh mesh{{{0, -length / 2 - outer, 0}, {0, length / 2 + outer, 0}}, {}};
  const auto addRing = [&](int latitude, double centre) {
    const auto [up, out] = sinCosDegrees(360.0 * latitude / kSides);
    for (int side = 0; side < kSides; ++side) {
      const auto [s, c] = sinCosDegrees(360.0 * side / kSides);
      mesh.positions.push_back({outer * out * s, centre + outer * up, outer * out * c});
    }
  };
  for (int latitude = 1 - kSides / 4; latitude <= 0; ++latitude) addRing(latitude, -length / 2);
  for (int latitude = length > 0 ? 0 : 1; latitude < kSides / 4; ++latitude) addRing(latitude, length / 2);

  const int lastRing = static_cast<int>(mesh.positions.size()) - kSides;
  for (int side = 0; side < kSides; ++side) {
    const int next = (side + 1) % kSides;
    mesh.triangles.push_back({0, 2 + next, 2 + side});
    mesh.triangles.push_back({1, lastRing + side, lastRing + next});
    for (int ring = 2; ring < lastRing; ring += kSides) {
      mesh.triangles.push_back({ring + side, ring + next, ring + kSides + next});
      mesh.triangles.push_back({ring + side, ring + kSides + next, ring + kSides + side});
    }
  }
  return mesh;
}

Mesh surfaceOf(const Obstacle& obstacle) {
  switch (obstacle.shape) {
    case Shape::Plane: {
      const Vec3d& n = obstacle.normal;
      const Vec3d u = unitOrZero(cross(n, std::abs(n.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
      return {{{}, u, cross(n, u)}, {}};
    }
    case Shape::Sphere:
    case Shape::Capsule:
      return capsuleMesh(obstacle.radius, obstacle.length);
    case Shape::Box:
      return boxMesh(obstacle.size);
    case Shape::Cylinder:
      return cylinderMesh(obstacle.radius, obstacle.length, kSides);
    case Shape::Mesh:
      break;
  }
  return obstacle.mesh;
}

void addBody(const Model& model, const Body& body, CollisionMesh& mesh) {
  mesh.addGroup({.selfCollision = body.selfCollision && !body.rigid},
                std::span(model.positions).subspan(body.firstParticle, body.particleCount), 0);
  std::vector<bool> used(body.particleCount);
  for (const auto& [a, b, c] : body.triangles) mesh.primitives.push_back({3, {a, b, c}});
  for (const auto& [a, b] : body.looseEdges) {
    mesh.primitives.push_back({2, {a, b}});
    used[a - body.firstParticle] = used[b - body.firstParticle] = true;
  }
  for (int i = 0; i < body.particleCount && body.kind == BodyKind::Springs; ++i) {
    if (!used[i]) mesh.primitives.push_back({1, {body.firstParticle + i}});
  }
}

/// Empty unless the pin follows an obstacle.
std::vector<Vec3d> followedPlaces(const Pin& pin, const Model& model, double time) {
  const std::optional<int> followed = obstacleNamed(model, pin.follow);
  if (!followed) return {};
  const Obstacle& obstacle = model.obstacles[*followed];
  return boundPlaces(pin.bindings, obstacle, time,
                     obstacle.deformation ? worldShapeAt(obstacle, time) : Vectors());
}

Mat3 freedomOf(const Pin& pin, const Transform& pose) {
  if (pin.line) return Mat3::outer(pose.turn(*pin.line), pose.turn(*pin.line));
  if (pin.plane) return Mobility::kFree - Mat3::outer(pose.turn(*pin.plane), pose.turn(*pin.plane));
  return Mobility::kHeld;
}

}  // namespace

CollisionMesh makeCollisionMesh(const Model& model, bool withTetrahedra) {
  CollisionMesh mesh{.joined = joinedParticles(model), .restitution = model.restitution};
  for (const Body& body : model.bodies) addBody(model, body, mesh);
  for (const Body& body : model.bodies) {
    if (!withTetrahedra || !body.skin.empty()) continue;
    for (const Tetrahedron& tetrahedron : body.tetrahedra)
      mesh.primitives.push_back({4, tetrahedron.particles});
  }
  mesh.radii = model.radii;
  for (const Obstacle& obstacle : model.obstacles) {
    Mesh surface = surfaceOf(obstacle);
    for (Vec3d& p : surface.positions) p = obstacle.placement.apply(p);
    const int first =
        mesh.addGroup({.obstacle = true, .still = obstacle.keyframes.keys.empty() && !obstacle.deformation},
                      surface.positions, 0);
    for (const auto& [a, b, c] : surface.triangles)
      mesh.primitives.push_back({3, {first + a, first + b, first + c}});
    if (obstacle.shape == Shape::Plane) mesh.planes.push_back({first, first + 1, first + 2});
  }
  return mesh;
}

std::vector<Pose> obstaclePosesAt(const Model& model, double time) {
  std::vector<Pose> poses;
  for (const Obstacle& obstacle : model.obstacles) poses.push_back(obstacle.keyframes.at(time));
  return poses;
}

std::vector<DeformedShape> deformedShapesAt(const Model& model, double time) {
  std::vector<DeformedShape> shapes;
  for (const Obstacle& obstacle : model.obstacles) {
    DeformedShape& shape = shapes.emplace_back();
    if (obstacle.deformation) shape.colliding = shape.eased = worldShapeAt(obstacle, time);
  }
  return shapes;
}

Vectors obstaclesAt(const Model& model, const CollisionMesh& mesh, const State& reached) {
  Vectors places;
  size_t i = model.positions.size();
  for (size_t k = 0; k < model.obstacles.size(); ++k) {
    const Obstacle& obstacle = model.obstacles[k];
    const Transform pose = obstacle.keyframes.transform(reached.obstaclePoses[k]);
    const auto group = static_cast<int>(model.bodies.size() + k);
    for (const size_t first = i; i < mesh.rest.size() && mesh.groupOfVertex[i] == group; ++i) {
      places.push_back(obstacle.deformation       ? reached.deformed[k].colliding[i - first]
                       : mesh.groups[group].still ? mesh.rest[i]
                                                  : pose.apply(mesh.rest[i]));
    }
  }
  return places;
}

Vectors obstaclesAt(const Model& model, const CollisionMesh& mesh, double time) {
  return obstaclesAt(
      model, mesh,
      State{.obstaclePoses = obstaclePosesAt(model, time), .deformed = deformedShapesAt(model, time)});
}

std::vector<Element> drivePins(const Model& model, double end, double dt, const Vectors& x, Vectors& v,
                               Mobility& mobility) {
  std::vector<Element> held;
  for (const Pin& pin : model.pins) {
    const Transform pose = pin.keyframes.transform(pin.keyframes.at(end));
    const Mat3 freedom = end - dt / 2 < pin.until ? freedomOf(pin, pose) : Mobility::kFree;
    const Mat3 fixed = Mobility::kFree - freedom;
    const std::vector<Vec3d> bound = followedPlaces(pin, model, end);
    for (int k = 0; k < std::ssize(pin.particles); ++k) {
      const int i = pin.particles[k];
      const Vec3d& start = placeOf(pin, k, model);
      const Vec3d target = !bound.empty() ? bound[k] : pin.keyframes.keys.empty() ? start : pose.apply(start);
      if (mobility.isLinked(i)) {
        for (const Vec3d& row : fixed.rows) held.push_back({Along{{1}, row}, 1, {i}, dot(row, target)});
      } else {
        mobility.setFreedom(i, freedom);
        v[i] = freedom * v[i] + fixed * (target - x[i]) / dt;
      }
    }
  }
  mobility.follow(v);
  return held;
}

std::vector<Element> grabSprings(const Model& model, const Grab& grab, const Mobility& mobility,
                                 const Vectors& x, double stableFor) {
  constexpr double kFrequency = 30;         // rad/s, of the whole body on the spring.
  constexpr double kMaxAcceleration = 100;  // m/s², of the whole body.
  double mass = 0;
  for (const Body& body : model.bodies) {
    if (grab.particle < body.firstParticle || grab.particle >= body.firstParticle + body.particleCount)
      continue;
    for (int i = 0; i < body.particleCount; ++i) mass += model.masses[body.firstParticle + i];
  }
  double stiffness =
      mass * std::min(kFrequency * kFrequency, kMaxAcceleration / norm(grab.target - x[grab.particle]));
  double damping = stiffness / kFrequency;
  if (stableFor > 0) {
    const double inverseMass =
        mobility.effectiveMass(std::array{grab.particle}, std::array{Vec3d{0, 1, 0}}).inverseMass;
    const double most = 0.1 / (inverseMass * stableFor);
    stiffness = std::min(stiffness, most / stableFor);
    damping = std::min(damping, most);
  }
  std::vector<Element> springs(3);
  for (int axis = 0; axis < 3; ++axis) {
    Along along;
    along.direction[axis] = 1;
    springs[axis] = {along, 1, {grab.particle}, grab.target[axis], stiffness, damping};
  }
  return springs;
}

}  // namespace pleat
