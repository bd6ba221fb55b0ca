#include "scene/fitting_room.hpp"

#include <utility>

#include "geometry/closest.hpp"
#include "model/rest_shape.hpp"

namespace pleat {

Model emptyFittingRoom(const Model& scene) {
  Model room{.gravity = {}, .thickness = scene.thickness, .friction = 0};
  for (const Obstacle& obstacle : scene.obstacles) {
    Obstacle& still = room.obstacles.emplace_back(obstacle);
    still.placement = obstacle.keyframes.transform(obstacle.keyframes.at(0)) * obstacle.placement;
    still.keyframes = {};
    still.deformation.reset();
    still.friction.reset();
  }
  return room;
}

void addFittedCloth(const Mesh& mesh, std::vector<TriangleShape> restShapes, bool selfCollision,
                    Model& room) {
  const int first = static_cast<int>(room.positions.size());
  Body& body = room.bodies.emplace_back(Body{.material = {.stretch = 300, .drag = 20},
                                             .selfCollision = selfCollision,
                                             .firstParticle = first,
                                             .particleCount = static_cast<int>(mesh.positions.size()),
                                             .restShapes = std::move(restShapes)});
  room.positions.insert(room.positions.end(), mesh.positions.begin(), mesh.positions.end());
  room.velocities.resize(room.positions.size());
  room.masses.resize(room.positions.size());
  room.radii.resize(room.positions.size(), room.thickness / 2);
  for (const auto [a, b, c] : mesh.triangles) body.triangles.push_back({first + a, first + b, first + c});
  for (int t = 0; t < std::ssize(body.triangles); ++t) {
    for (const int corner : body.triangles[t])
      room.masses[corner] += body.material.density * areaOf(restShapeOf(room, body, t)) / 3;
  }
}

std::vector<TriangleShape> restShapesOf(const Body& body, const Model& model) {
  std::vector<TriangleShape> shapes;
  for (int t = 0; t < std::ssize(body.triangles); ++t) shapes.push_back(restShapeOf(model, body, t));
  return shapes;
}

Mesh surfaceOfBody(const Body& body, const Model& model) {
  const int first = body.firstParticle;
  Mesh mesh{{model.positions.begin() + first, model.positions.begin() + first + body.particleCount}, {}};
  for (const auto [a, b, c] : body.triangles) mesh.triangles.push_back({a - first, b - first, c - first});
  return mesh;
}

std::vector<Vec3d> vertexNormals(const Mesh& mesh) {
  const std::vector<Vec3d>& x = mesh.positions;
  std::vector<Vec3d> normals(x.size());
  for (const auto [a, b, c] : mesh.triangles) {
    for (const int corner : {a, b, c}) normals[corner] += cross(x[b] - x[a], x[c] - x[a]);
  }
  for (Vec3d& normal : normals) normal = unitOrZero(normal);
  return normals;
}

}  // namespace pleat
