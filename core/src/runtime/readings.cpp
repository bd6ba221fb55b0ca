#include "runtime/readings.hpp"

#include "geometry/quaternion.hpp"

namespace pleat {

std::vector<BodyShape> bodyShapesOf(const Model& model) {
  std::vector<BodyShape> shapes;
  int first = 0;
  for (const Body& body : model.bodies) {
    const auto count = static_cast<int>(body.particleOfVertex.size());
    shapes.push_back({body.name, first, count, body.faces, body.lines});
    first += count;
  }
  return shapes;
}

std::optional<RigidPose> rigidPoseOf(int body, const Model& model, const State& state) {
  const std::optional<RigidMass>& rigid = model.bodies[body].rigid;
  if (!rigid) return std::nullopt;
  const Transform pose =
      state.rigids[body].pose * Transform{.translation = -rigid->centre} * rigid->placement;
  return RigidPose{toArray(pose.translation), quaternionOf(pose)};
}

std::vector<ContactPoint> contactPointsOf(const std::vector<ContactReading>& contacts, const Model& model) {
  const auto bodyCount = static_cast<int>(model.bodies.size());
  std::vector<ContactPoint> points;
  for (const auto& [part, other, position, normal] : contacts) {
    points.push_back({part, other < bodyCount ? other : other - bodyCount, other >= bodyCount,
                      toArray(position), toArray(normal)});
  }
  return points;
}

}  // namespace pleat
