#include "realtime/particles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/shapes.hpp"

namespace pleat::realtime {
namespace {

/// The middle of the bodies' bounding box, rounded so that round coordinates stay exact.
Vec3d chooseOrigin(const Model& model) {
  Vec3d origin;
  if (model.positions.empty()) return origin;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(model.positions, {}, [&](const Vec3d& p) { return p[axis]; });
    origin[axis] = std::trunc((low[axis] + high[axis]) / 2);
  }
  return origin;
}

/// Enough for the prism's corners to stand out by a tenth of the thickness, r π² / 2n².
int cylinderSides(double radius, double thickness) {
  const double sides = std::numbers::pi * std::sqrt(5 * radius / thickness);
  return 4 * static_cast<int>(std::ceil(std::clamp(sides, 24.0, 192.0) / 4));
}

Mesh collisionMesh(const Obstacle& obstacle, double thickness, const Vec3d& origin) {
  switch (obstacle.shape) {
    case Shape::Plane: {
      const Vec3d nearby = obstacle.placement.applyInverse(origin);
      return {{nearby - obstacle.normal * dot(nearby, obstacle.normal)}, {}};
    }
    case Shape::Sphere:
      return {{Vec3d{}}, {{0, 0, 0}}};
    case Shape::Capsule:
      return {{{0, -obstacle.length / 2, 0}, {0, obstacle.length / 2, 0}}, {{0, 1, 1}}};
    case Shape::Box:
      return boxMesh(obstacle.size);
    case Shape::Cylinder:
      return cylinderMesh(obstacle.radius, obstacle.length, cylinderSides(obstacle.radius, thickness));
    case Shape::Mesh:
      break;
  }
  return obstacle.mesh;
}

}  // namespace

Particles::Particles(const Model& model)
    : origin(chooseOrigin(model)),
      bodyCount(countOf(model.bodies)),
      thickness(static_cast<float>(model.thickness)) {
  for (const Body& body : model.bodies) {
    Part& part = parts.emplace_back(Part{body.firstParticle, body.particleCount, body.triangles,
                                         body.selfCollision, static_cast<float>(model.friction)});
    for (const auto [a, b] : body.looseEdges) part.elements.push_back({a, b, b});
    for (int i = part.first; i < part.first + part.count; ++i) {
      add(model.positions[i], model.masses[i], model.radii[i], 0);
    }
  }
  while (rest.size() % 4 != 0) add(origin, 0, 0, 0);
  firstObstacle = countOf(rest);
  for (const Obstacle& item : model.obstacles) addObstacle(item, item.friction.value_or(model.friction));
  for (Part& part : parts) measureEdges(part);

  // A metre apart, so that no contact among them ever closes.
  for (int k = 0; k < 4; ++k) {
    Vec3d corner = origin;
    if (k > 0) corner[k - 1] += 1;
    spare[k] = countOf(rest);
    add(corner, 0, 0, 0);
  }
}

void Particles::add(const Vec3d& position, double particleMass, double softRadius, double hardRadius) {
  rest.push_back(fromWorld(position));
  partOf.push_back(countOf(parts) - 1);
  mass.push_back(static_cast<float>(particleMass));
  inverseMass.push_back(particleMass > 0 ? static_cast<float>(1 / particleMass) : 0);
  grip.push_back(1);
  radius.push_back(static_cast<float>(softRadius));
  core.push_back(static_cast<float>(hardRadius));
}

void Particles::measureEdges(Part& part) const {
  double sum = 0;
  int count = 0;
  for (const Triangle& element : part.elements) {
    for (int k = 0; k < 3; ++k) {
      const float edge = length(rest[element[k]] - rest[element[(k + 1) % 3]]);
      part.longestEdge = std::max(part.longestEdge, edge);
      sum += edge;
      count += edge > 0 ? 1 : 0;
    }
  }
  part.meanEdge = static_cast<float>(sum / std::max(count, 1));
}

void Particles::addObstacle(const Obstacle& obstacle, double friction) {
  const Mesh mesh = collisionMesh(obstacle, thickness, origin);
  Part& part = parts.emplace_back(
      Part{countOf(rest), countOf(mesh.positions), mesh.triangles, false, static_cast<float>(friction)});
  for (Triangle& element : part.elements) {
    for (int& i : element) i += part.first;
  }
  const bool round = obstacle.shape == Shape::Sphere || obstacle.shape == Shape::Capsule;
  for (const Vec3d& p : mesh.positions) add(obstacle.placement.apply(p), 0, 0, round ? obstacle.radius : 0);
}

}  // namespace pleat::realtime
