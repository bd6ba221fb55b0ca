#include "layout.hpp"

#include <nlohmann/json.hpp>

namespace pleat {
namespace {

using nlohmann::json;

json toJson(const Vec3d& v) { return {v.x, v.y, v.z}; }

/// Welded vertices are all drawn as the first of them, so that shading is smooth across a mesh's seams.
std::vector<int> firstVertexOfEachParticle(const Model& model) {
  std::vector<int> first(model.positions.size(), -1);
  int vertex = 0;
  for (const Body& body : model.bodies) {
    for (const int particle : body.particleOfVertex) {
      if (first[particle] < 0) first[particle] = vertex;
      ++vertex;
    }
  }
  return first;
}

json describeMesh(const Mesh& mesh) {
  std::vector<double> positions;
  for (const Vec3d& p : mesh.positions) positions.insert(positions.end(), {p.x, p.y, p.z});
  std::vector<int> corners;
  for (const Triangle& triangle : mesh.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  return {{"type", "mesh"}, {"positions", positions}, {"triangles", corners}};
}

json describeShape(const Obstacle& obstacle) {
  switch (obstacle.shape) {
    case Shape::Plane:
      return {{"type", "plane"}, {"normal", toJson(obstacle.normal)}};
    case Shape::Sphere:
      return {{"type", "sphere"}, {"radius", obstacle.radius}};
    case Shape::Box:
      return {{"type", "box"}, {"size", toJson(obstacle.size)}};
    case Shape::Cylinder:
      return {{"type", "cylinder"}, {"radius", obstacle.radius}, {"length", obstacle.length}};
    case Shape::Capsule:
      return {{"type", "capsule"}, {"radius", obstacle.radius}, {"length", obstacle.length}};
    case Shape::Mesh:
      break;
  }
  return describeMesh(obstacle.mesh);
}

}  // namespace

json describeLayout(const Model& model) {
  const std::vector<int> vertexOf = firstVertexOfEachParticle(model);
  std::size_t vertexCount = 0;
  json bodies = json::array();
  for (const Body& body : model.bodies) {
    vertexCount += body.particleOfVertex.size();
    json corners = json::array();
    for (const Triangle& triangle : body.triangles) {
      for (const int particle : triangle) corners.push_back(vertexOf[particle]);
    }
    bodies.push_back({{"triangles", std::move(corners)}});
  }
  json pins = json::array();
  for (const Pin& pin : model.pins) {
    json vertices = json::array();
    for (const int particle : pin.particles) vertices.push_back(vertexOf[particle]);
    pins.push_back(
        {{"vertices", std::move(vertices)}, {"until", pin.until}});  // Infinity is written as null.
  }
  json obstacles = json::array();
  for (const Obstacle& obstacle : model.obstacles) obstacles.push_back(describeShape(obstacle));

  return {{"name", model.name},
          {"description", model.description},
          {"fps", model.fps},
          {"vertexCount", vertexCount},
          {"bodies", std::move(bodies)},
          {"pins", std::move(pins)},
          {"obstacles", std::move(obstacles)}};
}

void writeFrame(const Model& model, const State& state, std::span<const double> positions,
                std::vector<float>& frame) {
  frame.clear();
  const auto put = [&](double value) { frame.push_back(static_cast<float>(value)); };
  const auto putColumn = [&](const Vec3d& v, double w) {
    for (const double value : {v.x, v.y, v.z, w}) put(value);
  };
  put(state.frame);
  for (const double coordinate : positions) put(coordinate);
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) {
    const Obstacle& obstacle = model.obstacles[i];
    const Transform reached = obstacle.keyframes.transform(state.obstaclePoses[i]) * obstacle.placement;
    for (const Vec3d& axis : reached.axes) putColumn(axis, 0);
    putColumn(reached.translation, 1);
  }
}

}  // namespace pleat
