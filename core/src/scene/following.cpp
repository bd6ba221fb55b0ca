// A pin's `follow` and `maxDistance`.
#include <algorithm>

#include "io/text.hpp"
#include "model/deformation.hpp"
#include "scene/parts.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

void bindPin(Pin& pin, const Model& model) {
  std::vector<Vec3d> points;
  for (const int particle : pin.particles) points.push_back(model.positions[particle]);
  std::vector<Binding> bindings =
      bindTo(model.obstacles[obstacleNamed(model, pin.follow).value_or(0)], points);
  for (size_t k = 0; k < pin.bindings.size(); ++k) bindings[k].maxDistance = pin.bindings[k].maxDistance;
  pin.bindings = std::move(bindings);
}

/// Where vertices are welded, the shortest distance holds.
void readMaxDistances(const Field& field, const Body& body, Pin& pin) {
  const Field distances = field["maxDistance"];
  if (!distances.isList()) {
    for (Binding& binding : pin.bindings) binding.maxDistance = distances.numberOr(0);
    return;
  }
  const Field vertices = field["vertices"];
  if (!vertices) distances.fail(R"(must be one number, unless the pin lists its "vertices")");
  distances.requireList(vertices.size(), "one number, or a list with one for each of the pin's vertices");
  std::vector<double> ofParticle(body.particleCount, limits::kMagnitude);
  for (size_t k = 0; k < vertices.size(); ++k) {
    const int particle = body.particleOfVertex[vertices.item(k).integer(0, limits::kVertices)];
    const SkinPoint* skin = skinPointOf(particle, body);
    for (const int held : skin ? std::span<const int>(skin->nodes) : std::span<const int>(&particle, 1)) {
      double& own = ofParticle[held - body.firstParticle];
      own = std::min(own, distances.item(k).number());
    }
  }
  for (size_t k = 0; k < pin.particles.size(); ++k)
    pin.bindings[k].maxDistance = ofParticle[pin.particles[k] - body.firstParticle];
}

}  // namespace

void readFollow(const Field& field, const Body& body, const Model& model, Pin& pin) {
  const Field follow = field["follow"];
  if (!follow && field["maxDistance"]) field["maxDistance"].fail(R"(has no effect without "follow")");
  if (!follow) return;
  for (const char* key : {"keyframes", "pivot", "line", "plane"}) {
    if (field[key]) field.fail("has both " + quote(key) + R"( and "follow"; keep one)");
  }
  if (body.rigid) follow.fail("not supported on a rigid body");
  if (model.obstacles.empty()) follow.fail("the scene has no obstacle to follow");
  Names names;
  for (const Obstacle& obstacle : model.obstacles) names.push_back(obstacle.name);
  pin.follow = names[follow.choice(names)];
  if (std::ranges::count(names, pin.follow) > 1)
    follow.fail("several obstacles are called " + quote(pin.follow));
  bindPin(pin, model);
  readMaxDistances(field, body, pin);
  const auto isSlack = [](const Binding& binding) { return binding.maxDistance > 0; };
  if (!isRealtime(model.solver) && std::ranges::any_of(pin.bindings, isSlack))
    field["maxDistance"].fail(
        "needs the real-time solver; the textbook pipeline can only hold a vertex at 0");
}

void bindPinsAnew(Model& model) {
  for (Pin& pin : model.pins) {
    if (!pin.follow.empty()) bindPin(pin, model);
  }
}

}  // namespace pleat
