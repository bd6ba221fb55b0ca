#include "layout.hpp"

#include <algorithm>

#include "json.hpp"
#include "runtime/readings.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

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

json describeShape(const Obstacle& obstacle) {
  switch (obstacle.shape) {
    case Shape::Plane:
      return {{"type", "plane"}, {"normal", obstacle.normal}};
    case Shape::Sphere:
      return {{"type", "sphere"}, {"radius", obstacle.radius}};
    case Shape::Box:
      return {{"type", "box"}, {"size", obstacle.size}};
    case Shape::Cylinder:
      return {{"type", "cylinder"}, {"radius", obstacle.radius}, {"length", obstacle.length}};
    case Shape::Capsule:
      return {{"type", "capsule"}, {"radius", obstacle.radius}, {"length", obstacle.length}};
    case Shape::Mesh:
      break;
  }
  json described = flatMesh(obstacle.mesh);
  described["type"] = "mesh";
  if (obstacle.deformation) described["deforms"] = true;
  return described;
}

json describeBody(const Body& body, const Model& model, const std::vector<int>& vertexOf) {
  constexpr std::array kKinds{"cloth", "cable", "springs", "soft", "rigid"};
  const auto flat = [&](const auto& elements) {
    std::vector<int> corners;
    for (const auto& element : elements) {
      for (const int particle : element) corners.push_back(vertexOf[particle]);
    }
    return corners;
  };
  std::vector<int> vertices;
  for (int p = body.firstParticle; p < body.firstParticle + body.particleCount; ++p) {
    if (vertexOf[p] >= 0 && isUsed(p, body, model)) vertices.push_back(vertexOf[p]);
  }
  const bool isBall = body.rigid && body.rigid->sphereRadius;
  return {{"name", body.name},
          {"kind", isBall ? "ball" : kKinds[static_cast<size_t>(body.kind)]},
          {"color", body.color ? json(*body.color) : json()},
          {"radius", isBall ? *body.rigid->sphereRadius : model.radii[body.firstParticle]},
          {"vertexCount", body.particleOfVertex.size()},
          {"vertices", vertices},
          {"triangles", flat(body.triangles)},
          {"lines", flat(body.looseEdges)}};
}

/// Inner nodes have no vertex. Skin is held where all the nodes that carry it are.
std::vector<int> heldVertices(const Pin& pin, const Model& model, const std::vector<int>& vertexOf) {
  std::vector<int> held = pin.particles;
  std::ranges::sort(held);
  std::vector<int> vertices;
  for (const int particle : held) {
    if (vertexOf[particle] >= 0) vertices.push_back(vertexOf[particle]);
  }
  if (vertices.size() == held.size()) return vertices;
  const auto isHeld = [&](int node) { return std::ranges::binary_search(held, node); };
  for (const Body& body : model.bodies) {
    for (const SkinPoint& point : body.skin) {
      if (std::ranges::all_of(point.nodes, isHeld)) vertices.push_back(vertexOf[point.particle]);
    }
  }
  return vertices;
}

/// As a scene spells it.
json describeSolver(const Model& model) {
  const SolverChoice& choice = model.solver;
  json solver{{"response", choice.responses}, {"options", json::object()}};
  if (choice.integrator) solver["integrator"] = *choice.integrator;
  if (choice.broadPhase) solver["broadPhase"] = *choice.broadPhase;
  if (choice.narrowPhase) solver["narrowPhase"] = *choice.narrowPhase;
  if (choice.untangle) solver["untangle"] = *choice.untangle;
  if (model.substeps) solver["substeps"] = *model.substeps;
  for (const auto& [id, values] : choice.options) {
    for (const auto& [name, value] : values) {
      solver["options"][id][name] = std::visit([](const auto& held) { return json(held); }, value);
    }
  }
  return solver;
}

}  // namespace

json describeParts(const Model& model, std::size_t firstBody, std::size_t firstObstacle) {
  const std::vector<int> vertexOf = firstVertexOfEachParticle(model);
  std::size_t vertexCount = 0;
  json bodies = json::array();
  for (std::size_t k = 0; k < model.bodies.size(); ++k) {
    if (k >= firstBody)
      bodies.emplace_back(describeBody(model.bodies[k], model, vertexOf))["firstVertex"] = vertexCount;
    vertexCount += model.bodies[k].particleOfVertex.size();
  }
  json pins = json::array();
  for (const Pin& pin : model.pins) {
    // Infinity is written as null.
    pins.push_back({{"name", pin.name},
                    {"body", bodyOf(model, pin.particles.front())},
                    {"vertices", heldVertices(pin, model, vertexOf)},
                    {"until", pin.until}});
  }
  json obstacles = json::array();
  for (std::size_t k = firstObstacle; k < model.obstacles.size(); ++k)
    obstacles.emplace_back(describeShape(model.obstacles[k]))["name"] = model.obstacles[k].name;
  json joins = json::array();
  for (const Join& join : model.joins) {
    if (!join.isCut && (joins.empty() || joins.back() != join.name)) joins.push_back(join.name);
  }
  return {{"vertexCount", vertexCount},
          {"bodies", std::move(bodies)},
          {"pins", std::move(pins)},
          {"obstacles", std::move(obstacles)},
          {"joins", std::move(joins)}};
}

json describeLayout(const Model& model) {
  json layout = describeParts(model, 0, 0);
  layout["name"] = model.name;
  layout["description"] = model.description;
  layout["fps"] = model.fps;
  layout["solver"] = describeSolver(model);
  for (const Method* method : runningMethods(model.solver)) layout["running"].push_back(method->id);
  return layout;
}

void writeFrame(const Model& model, const State& state, std::vector<float>& frame) {
  frame.clear();
  const auto put = [&](double value) { frame.push_back(static_cast<float>(value)); };
  const auto putColumn = [&](const Vec3d& v, double w) {
    for (const double value : {v.x, v.y, v.z, w}) put(value);
  };
  put(state.frame);
  for (const Body& body : model.bodies) {
    for (const int particle : body.particleOfVertex) {
      for (int axis = 0; axis < 3; ++axis) put(state.positions[particle][axis]);
    }
  }
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) {
    const Obstacle& obstacle = model.obstacles[i];
    const Transform reached = obstacle.keyframes.transform(state.obstaclePoses[i]) * obstacle.placement;
    for (const Vec3d& axis : reached.axes) putColumn(axis, 0);
    putColumn(reached.translation, 1);
  }
  for (int body = 0; body < std::ssize(model.bodies); ++body) {
    if (const std::optional<RigidPose> pose = rigidPoseOf(body, model, state)) {
      std::ranges::for_each(pose->position, put);
      std::ranges::for_each(pose->quaternion, put);
    }
  }
  for (std::size_t i = 0; i < model.obstacles.size(); ++i) {
    const Obstacle& obstacle = model.obstacles[i];
    if (!obstacle.deformation) continue;
    const Transform reached = obstacle.keyframes.transform(state.obstaclePoses[i]) * obstacle.placement;
    for (const Vec3d& vertex : state.deformed[i].eased) {
      const Vec3d own = reached.applyInverse(vertex);
      for (int axis = 0; axis < 3; ++axis) put(own[axis]);
    }
  }
}

}  // namespace pleat
