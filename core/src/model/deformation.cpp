#include "model/deformation.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/nearest_face.hpp"
#include "geometry/scaling.hpp"

namespace pleat {
namespace {

Transform toWorldAt(const Obstacle& obstacle, double time) {
  return obstacle.keyframes.transform(obstacle.keyframes.at(time)) * obstacle.placement;
}

/// From 0 before the start to 1 after the blend.
double weightAt(const Deformation& deformation, double time) {
  if (time < deformation.start) return 0;
  return time >= deformation.start + deformation.blend ? 1 : (time - deformation.start) / deformation.blend;
}

double clipTimeAt(const Deformation& deformation, double time) {
  const double played = (time - deformation.start) * deformation.speed;
  const double duration = clipDuration(deformation.rig);
  return deformation.loop && duration > 0 ? played - duration * std::floor(played / duration) : played;
}

/// Its origin is the bound point, and its axes run along the face's first side, across that, and out.
Transform frameOf(const Binding& binding, std::span<const Vec3d> shape) {
  const auto [a, b, c] = binding.vertices;
  const Vec3d along = unitOrZero(shape[b] - shape[a]);
  const Vec3d out = unitOrZero(cross(shape[b] - shape[a], shape[c] - shape[a]));
  return {{along, cross(out, along), out},
          shape[a] * binding.weights.x + shape[b] * binding.weights.y + shape[c] * binding.weights.z};
}

}  // namespace

std::vector<Vec3d> ownShapeAt(const Obstacle& obstacle, double time) {
  std::vector<Vec3d> shape = obstacle.mesh.positions;
  if (!obstacle.deformation) return shape;
  const Deformation& deformation = *obstacle.deformation;
  const double weight = weightAt(deformation, time);
  for (size_t i = 0; i < deformation.given.size(); ++i)
    shape[i] = deformation.before[i] * (1 - weight) + deformation.given[i] * weight;

  const std::vector<Vec3d> posed = posedVertices(deformation.rig, clipTimeAt(deformation, time), weight);
  const Vec3d& scale = deformation.scale;
  // Backwards, so that of the vertices that are welded the first counts.
  for (size_t i = posed.size(); i-- > 0;) shape[obstacle.vertexOfInput[i]] = scaledBy(posed[i], scale);
  return shape;
}

std::vector<Vec3d> worldShapeAt(const Obstacle& obstacle, double time) {
  std::vector<Vec3d> shape = ownShapeAt(obstacle, time);
  const Transform toWorld = toWorldAt(obstacle, time);
  for (Vec3d& p : shape) p = toWorld.apply(p);
  return shape;
}

std::optional<int> obstacleNamed(const Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.obstacles, name, &Obstacle::name);
  if (found == model.obstacles.end()) return std::nullopt;
  return static_cast<int>(found - model.obstacles.begin());
}

std::vector<Binding> bindTo(const Obstacle& obstacle, std::span<const Vec3d> points) {
  std::vector<Binding> bindings;
  const Transform toWorld = toWorldAt(obstacle, 0);
  if (!obstacle.deformation) {
    for (const Vec3d& point : points) bindings.push_back({.offset = toWorld.applyInverse(point)});
    return bindings;
  }
  Mesh shape = obstacle.mesh;
  for (Vec3d& p : shape.positions) p = toWorld.apply(p);
  const NearestFace finder(shape);
  for (const Vec3d& point : points) {
    const NearestFace::Found found = finder.to(point);
    Binding& binding = bindings.emplace_back(Binding{shape.triangles[found.face], found.weights});
    binding.offset = frameOf(binding, shape.positions).applyInverse(point);
  }
  return bindings;
}

std::vector<Vec3d> boundPlaces(std::span<const Binding> bindings, const Obstacle& obstacle, double time,
                               std::span<const Vec3d> shape) {
  const Transform toWorld = toWorldAt(obstacle, time);
  std::vector<Vec3d> places;
  for (const Binding& binding : bindings)
    places.push_back((obstacle.deformation ? frameOf(binding, shape) : toWorld).apply(binding.offset));
  return places;
}

}  // namespace pleat
