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

ForceByName forcesByName(const SupportForces& forces, const Model& model) {
  ForceByName named;
  const auto add = [&](const std::string& name, const Vec3d& force) {
    for (int axis = 0; axis < 3; ++axis) named[name][axis] += force[axis];
  };
  for (std::size_t k = 0; k < model.pins.size(); ++k) add(model.pins[k].name, forces.pins[k]);
  for (std::size_t k = 0; k < model.obstacles.size(); ++k) add(model.obstacles[k].name, forces.obstacles[k]);
  return named;
}

}  // namespace pleat
