// Pins and obstacles: the parts of a scene that follow keyframes.
#include <algorithm>
#include <utility>

#include "geometry/bounds.hpp"
#include "io/text.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

constexpr double kDefaultRadius = 0.5;  // m

Keyframes readKeyframes(const Field& owner, const Vec3d& defaultPivot) {
  Keyframes keyframes{.pivot = owner["pivot"].vectorOr(defaultPivot)};
  for (const Field& key : owner["keyframes"].items()) {
    key.refuseUnknownKeys();
    const double time = key["time"].numberOr(0);
    if (!keyframes.keys.empty() && time <= keyframes.keys.back().time) {
      key["time"].fail("must be later than the keyframe before it, at " + brief(keyframes.keys.back().time));
    }
    keyframes.keys.push_back({time, {key["translation"].vectorOr({}), key["rotation"].vectorOr({})}});
  }
  return keyframes;
}

std::string describe(const Vec3d& v) {
  return std::string("[") + brief(v.x) + ", " + brief(v.y) + ", " + brief(v.z) + "]";
}

std::vector<int> particlesInBox(const Field& field, const Body& body, const Model& model) {
  field.requireList(2, "a list of two corners, the lowest and the highest");
  const Bounds asked{field.item(0).vector(), field.item(1).vector()};
  if (!asked.contains(asked.low)) field.fail("its first corner must be the lower one on every axis");
  const Vec3d slack{1e-9, 1e-9, 1e-9};  // A vertex meant to lie on the box may be rounded off it.
  const Bounds box{asked.low - slack, asked.high + slack};

  std::vector<int> particles;
  Bounds whole;
  for (int p = body.firstParticle; p < body.firstParticle + body.particleCount; ++p) {
    if (!isUsed(p, body, model)) continue;
    whole.add(model.positions[p]);
    if (box.contains(model.positions[p])) particles.push_back(p);
  }
  if (particles.empty()) {
    field.fail("holds no vertex; in world space the body spans " + describe(whole.low) + " to " +
               describe(whole.high));
  }
  return particles;
}

std::vector<int> askedParticles(const Field& pin, const Body& body, const Model& model) {
  if (pin["vertices"] && pin["box"]) pin.fail(R"(has both "vertices" and "box"; keep one)");
  if (!pin["vertices"] && !pin["box"]) pin.fail(R"(needs "vertices" or a "box")");
  return pin["box"] ? particlesInBox(pin["box"], body, model) : listedParticles(pin["vertices"], body, model);
}

/// Skin is held by holding the nodes that carry it.
std::vector<int> carriers(const std::vector<int>& particles, const Body& body) {
  std::vector<int> all;
  for (const int particle : particles) {
    const SkinPoint* skin = skinPointOf(particle, body);
    if (skin) all.insert(all.end(), skin->nodes.begin(), skin->nodes.end());
    if (!skin) all.push_back(particle);
  }
  std::ranges::sort(all);
  return all;
}

/// Inner nodes count only if there is no vertex. They follow the vertices' particles.
Vec3d centroid(std::vector<int> particles, const Body& body, const Model& model) {
  if (body.kind == BodyKind::Soft) {
    const int last = std::ranges::max(body.particleOfVertex);
    if (particles.front() <= last) std::erase_if(particles, [&](int particle) { return particle > last; });
  }
  Vec3d sum;
  for (const int particle : particles) sum += model.positions[particle];
  return sum / static_cast<double>(particles.size());
}

Vec3d readNormal(const Field& field) {
  const Vec3d normal = field.vectorOr({0, 1, 0});
  if (norm(normal) < 1e-100) field.fail("must not be zero");
  return normal / norm(normal);
}

}  // namespace

std::vector<int> listedParticles(const Field& field, const Body& body, const Model& model) {
  if (field.size() == 0) field.fail("must list at least one vertex");
  std::vector<int> particles;
  for (size_t i = 0; i < field.size(); ++i) {
    const int vertex = field.item(i).integer(0, static_cast<int>(body.particleOfVertex.size()) - 1);
    const int particle = body.particleOfVertex[vertex];
    if (isUsed(particle, body, model)) particles.push_back(particle);
  }
  if (particles.empty()) field.fail("holds nothing, since no face uses these vertices");
  std::sort(particles.begin(), particles.end());
  particles.erase(std::unique(particles.begin(), particles.end()), particles.end());
  return particles;
}

void addPins(const Field& list, const Body& body, Scene& scene) {
  std::vector<bool> held(body.particleCount);
  for (const Pin& earlier : scene.model.pins) {
    for (const int particle : earlier.particles) {
      const int own = particle - body.firstParticle;
      if (own >= 0 && own < body.particleCount) held[own] = true;
    }
  }
  for (const Field& field : list.items(limits::kPins)) {
    field.refuseUnknownKeys();
    if (field["line"] && field["plane"]) field.fail(R"(has both "line" and "plane"; keep one)");
    Pin pin{.name = field["name"].textOr(field.path())};
    const std::vector<int> asked = askedParticles(field, body, scene.model);
    for (const int particle : carriers(asked, body)) {
      if (!held[particle - body.firstParticle]) pin.particles.push_back(particle);
      held[particle - body.firstParticle] = true;
    }
    pin.until = field["until"].numberOr(pin.until);
    if (field["line"]) pin.line = readNormal(field["line"]);
    if (field["plane"]) pin.plane = readNormal(field["plane"]);
    pin.keyframes = readKeyframes(field, centroid(asked, body, scene.model));
    readFollow(field, body, scene.model, pin);
    if (pin.particles.empty()) {
      scene.warnings.push_back(pin.name + ": has no effect, since earlier pins hold all its vertices");
    } else {
      scene.model.pins.push_back(std::move(pin));
    }
  }
}

void addObstacle(const Field& field, Loading& loading) {
  Obstacle obstacle{.name = field["name"].textOr(field.path())};
  obstacle.shape = static_cast<Shape>(field.typeIndex());
  field.refuseUnknownKeys();
  switch (obstacle.shape) {
    case Shape::Plane:
      obstacle.normal = readNormal(field["normal"]);
      break;
    case Shape::Sphere:
      obstacle.radius = field["radius"].numberOr(kDefaultRadius);
      break;
    case Shape::Box:
      obstacle.size = field["size"].vector();
      break;
    case Shape::Cylinder:
    case Shape::Capsule:
      obstacle.radius = field["radius"].numberOr(kDefaultRadius);
      obstacle.length = field["length"].number();
      break;
    case Shape::Mesh:
      readMeshObstacle(field, obstacle, loading);
      break;
  }
  obstacle.placement = readPlacement(field);
  if (field["friction"]) obstacle.friction = field["friction"].number();
  obstacle.keyframes = readKeyframes(field, obstacle.placement.translation);
  loading.scene.model.obstacles.push_back(std::move(obstacle));
}

}  // namespace pleat
