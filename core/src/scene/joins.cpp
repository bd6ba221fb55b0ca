// `joins`: points of two bodies that are held or drawn together.
#include <algorithm>

#include "io/text.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

const Body& readBody(const Field& field, const Model& model) {
  if (!field.isText()) return model.bodies[field.integer(0, static_cast<int>(model.bodies.size()) - 1)];
  Names names;
  for (const Body& body : model.bodies) names.push_back(body.name);
  const Body& body = model.bodies[field.choice(names)];
  if (std::ranges::count(names, body.name) > 1) {
    field.fail("several bodies are called " + quote(body.name) + "; give its number instead");
  }
  return body;
}

int readParticle(const Field& field, const Body& body, const Model& model) {
  const int particle =
      body.particleOfVertex[field.integer(0, static_cast<int>(body.particleOfVertex.size()) - 1)];
  if (!isUsed(particle, body, model)) field.fail("no face uses this vertex");
  return particle;
}

SurfacePoint readPoint(const Field& field, const Body& body, const Model& model) {
  if (!field.isList()) {
    const int particle = readParticle(field, body, model);
    return {{particle, particle, particle}, {1, 0, 0}};
  }
  field.requireList(5, "a vertex, or a point in a triangle as [i, j, k, u, v]");
  const double u = field.item(3).number(Range{0, 1});
  const double v = field.item(4).number(Range{0, 1});
  if (u + v > 1 + 1e-9) field.fail("lies outside its triangle, since u + v is over 1");
  SurfacePoint point{.weights = {std::max(1 - u - v, 0.0), u, v}};
  for (int k = 0; k < 3; ++k) point.particles[k] = readParticle(field.item(k), body, model);
  return point;
}

}  // namespace

void addJoins(const Field& field, Model& model) {
  field.refuseUnknownKeys();
  field["bodies"].requireList(2, "a list of two bodies, by name or number");
  if (field["pairs"].size() == 0) field["pairs"].fail("must list at least one pair");
  for (const Field& pair : field["pairs"].items()) {
    pair.requireList(2, "a list of two vertices, one of each body");
    Join join{.name = field["name"].textOr(field.path())};
    for (int k = 0; k < 2; ++k)
      join.ends[k] = readPoint(pair.item(k), readBody(field["bodies"].item(k), model), model);
    if (field["stiffness"]) join.stiffness = field["stiffness"].number();
    model.joins.push_back(join);
  }
}

}  // namespace pleat
