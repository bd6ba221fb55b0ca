#include "realtime/contact/closed_contacts.hpp"

#include "realtime/contact/primitive_contacts.hpp"

namespace pleat::realtime {

std::vector<ContactReading> closedContacts(const Model& model, const Particles& particles,
                                           const Obstacles& obstacles, const Points& x,
                                           std::span<const KeptContact> vertexFace,
                                           std::span<const KeptContact> edgeEdge) {
  std::vector<ContactReading> readings;
  // `point` is on the first feature, and `distance` is between the two without their cores.
  const auto add = [&](const Quad& q, const Vec3d& point, const Vec3d& normal, double distance) {
    const int first = particles.partOf[q[0]];
    const int second = particles.partOf[q[3]];
    readings.push_back({std::min(first, second), std::max(first, second),
                        particles.origin + point - normal * (particles.core[q[0]] + distance / 2),
                        first > second ? -normal : normal});
  };
  const auto addIfClosed = [&](PairKind kind, const Quad& q) {
    const Offsets<double> p = offsetsOf(x, q);
    Vec3d point = toVec3d(x[q[0]]);
    Vec3d separation;
    if (particles.isObstacle(q[3]) && model.obstacles[particles.obstacleOf(q[3])].shape == Shape::Plane) {
      const Vec3d normal = obstacles.planeNormal(particles.obstacleOf(q[3]));
      separation = normal * -dot(p[0], normal);
    } else if (kind == PairKind::VertexFace) {
      separation = closestOnFace(p).separation;
    } else {
      const Closest<double> closest = closestOnEdges(p);
      separation = closest.separation;
      point += p[0] * closest.weights[1];
    }
    const double distance = norm(separation) - particles.core[q[0]] - particles.core[q[3]];
    if (distance < (1 + kTouch) * (particles.radius[q[0]] + particles.radius[q[3]]))
      add(q, point, separation / (norm(separation) + kTiny), distance);
  };
  for (const KeptContact& contact : vertexFace) addIfClosed(PairKind::VertexFace, contact.particles);
  for (const KeptContact& contact : edgeEdge) addIfClosed(PairKind::EdgeEdge, contact.particles);

  PrimitiveContacts primitives(model, particles, obstacles);
  primitives.findNearby(x, x);
  std::vector<ClosedContact> closed;
  primitives.listClosed(x, closed);
  for (const auto& [q, normal, gap] : closed) add(q, toVec3d(x[q[0]]), toVec3d(normal), gap);
  return readings;
}

}  // namespace pleat::realtime
