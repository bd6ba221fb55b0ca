// Bodies made of lines: cables and springs.
#include <algorithm>

#include "geometry/scaling.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

constexpr double kCableRadius = 0.005;  // m

std::vector<Vec3d> placed(std::vector<Vec3d> points, const Field& field) {
  const Vec3d scale = readScale(field["scale"]);
  const Transform placement = readPlacement(field);
  for (Vec3d& p : points) p = placement.apply(scaledBy(p, scale));
  return points;
}

/// Adds the body's particles, as yet without mass or velocity.
void addParticles(const std::vector<Vec3d>& vertices, double radius, Body& body, Model& model) {
  const Welded welded = weld({vertices, {}});
  for (const int merged : welded.mergedVertex) body.particleOfVertex.push_back(body.firstParticle + merged);
  body.particleCount = static_cast<int>(welded.mesh.positions.size());
  model.positions.insert(model.positions.end(), welded.mesh.positions.begin(), welded.mesh.positions.end());
  model.velocities.resize(model.positions.size());
  model.masses.resize(model.positions.size());
  model.radii.resize(model.positions.size(), radius);
}

/// Returns false, and adds nothing, if both vertices are one particle.
bool addLine(int from, int to, Body& body) {
  const Edge edge{body.particleOfVertex[from], body.particleOfVertex[to]};
  if (edge[0] == edge[1]) return false;
  body.looseEdges.push_back(edge);
  body.lines.push_back({from, to});
  return true;
}

/// `count` points at equal distances along the path.
std::vector<Vec3d> resampled(const std::vector<Vec3d>& path, int count) {
  std::vector<double> along{0};
  for (size_t i = 1; i < path.size(); ++i) along.push_back(along.back() + norm(path[i] - path[i - 1]));
  if (along.back() == 0) return path;
  std::vector<Vec3d> points;
  for (int i = 0; i + 1 < count; ++i) {
    const double distance = along.back() * i / (count - 1);
    const auto end = std::ranges::upper_bound(along, distance) - along.begin();
    const double t = (distance - along[end - 1]) / (along[end] - along[end - 1]);
    points.push_back(path[end - 1] + (path[end] - path[end - 1]) * t);
  }
  points.push_back(path.back());
  return points;
}

void addSpring(const Field& field, bool strainScaled, Body& body, Scene& scene) {
  field.refuseUnknownKeys();
  field["ends"].requireList(2, "a list of two particle numbers");
  const int last = static_cast<int>(body.particleOfVertex.size()) - 1;
  const int from = field["ends"].item(0).integer(0, last);
  const int to = field["ends"].item(1).integer(0, last);
  if (from == to) field["ends"].fail("must be two different particles");

  Spring spring{{body.particleOfVertex[from], body.particleOfVertex[to]}};
  const std::vector<Vec3d>& x = scene.model.positions;
  spring.length = field["length"].numberOr(norm(x[spring.ends[1]] - x[spring.ends[0]]));
  spring.stiffness = field["stiffness"].numberOr(100);
  spring.damping = field["damping"].numberOr(0);
  if (!addLine(from, to, body)) {
    scene.warnings.push_back(field.path() + ": dropped, since its ends start at one position and are welded");
    return;
  }
  if (strainScaled && spring.length < kLength.least)
    field["length"].fail(R"(must not be 0 where "law" is "strain")");
  if (strainScaled) spring.stiffness /= spring.length;
  body.springs.push_back(spring);
}

}  // namespace

void addCable(const Field& field, Loading& loading) {
  Model& model = loading.scene.model;
  Body body = beginBody(field, BodyKind::Cable, model);
  std::vector<Vec3d> path;
  for (const Field& point : field["path"].items()) path.push_back(point.vector());
  if (path.size() < 2) field["path"].fail("must list at least two points");
  const int count = field["vertices"] ? field["vertices"].integer() : static_cast<int>(path.size());
  loading.bodyBudget.spend(field, count, 0);
  path = placed(std::move(path), field);
  if (field["vertices"]) path = resampled(path, count);

  const Vec3d velocity = field["velocity"].vectorOr({});
  addParticles(path, field["radius"].numberOr(kCableRadius), body, model);
  for (int i = 1; i < std::ssize(path); ++i) addLine(i - 1, i, body);
  if (body.lines.empty()) field["path"].fail("has no length");
  for (const Edge& edge : body.looseEdges) {
    for (const int end : edge) {
      model.masses[end] +=
          body.material.density * norm(model.positions[edge[1]] - model.positions[edge[0]]) / 2;
      model.velocities[end] = velocity;
    }
  }
  finishBody(field, std::move(body), loading.scene);
}

void addSprings(const Field& field, Loading& loading) {
  Model& model = loading.scene.model;
  Body body = beginBody(field, BodyKind::Springs, model);
  const std::vector<Field> particles = field["particles"].items();
  if (particles.empty()) field["particles"].fail("must list at least one particle");
  loading.bodyBudget.spend(field["particles"], particles.size(), 0);
  std::vector<Vec3d> positions;
  for (const Field& particle : particles) {
    particle.refuseUnknownKeys();
    positions.push_back(particle["position"].vector());
  }
  addParticles(placed(positions, field), field["radius"].numberOr(model.thickness / 2), body, model);

  // Particles that are welded pool their mass and momentum.
  for (size_t i = 0; i < particles.size(); ++i) {
    const int p = body.particleOfVertex[i];
    const double mass = particles[i]["mass"].numberOr(1);
    const Vec3d velocity = particles[i]["velocity"].vectorOr(field["velocity"].vectorOr({}));
    model.masses[p] += mass;
    model.velocities[p] += (velocity - model.velocities[p]) * (mass / model.masses[p]);
  }
  const bool strainScaled = field["law"] && field["law"].choice() == 1;
  for (const Field& spring : field["springs"].items(limits::kTriangles)) {
    addSpring(spring, strainScaled, body, loading.scene);
  }
  finishBody(field, std::move(body), loading.scene);
}

}  // namespace pleat
