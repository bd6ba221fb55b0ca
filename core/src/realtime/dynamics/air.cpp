#include "realtime/dynamics/air.hpp"

#include <algorithm>
#include <numbers>

namespace pleat::realtime {
namespace {

/// ½ × the density of air × the drag coefficient of a flat plate, kg/m³.
constexpr auto kPressure = static_cast<float>(0.5 * Wind::kAirDensity * Wind::kDragCoefficient);

}  // namespace

Air::Air(const Model& model, const Particles& particles) : model_(model), particles_(particles) {}

void Air::pressFaces(const Part& part, bool closed, Point air, float seconds, const Motion& motion) {
  const int count = countOf(part.elements);
  for (int first = 0; first < count; first += 4) {
    std::array<Quad, 3> corners;
    Float4 inverseMass;
    for (int lane = 0; lane < 4; ++lane) {
      const Triangle& face = part.elements[std::min(first + lane, count - 1)];
      for (int k = 0; k < 3; ++k) corners[k][lane] = face[k];
      const std::vector<float>& inverse = particles_.inverseMass;
      inverseMass.set(lane, std::max({inverse[face[0]], inverse[face[1]], inverse[face[2]]}));
    }
    const auto x = [&](int k) { return gather(motion.x.data(), corners[k]); };
    const auto v = [&](int k) { return gather(motion.v.data(), corners[k]); };
    const Lanes twiceArea = cross(x(1) - x(0), x(2) - x(0));
    const Float4 size = sqrt(dot(twiceArea, twiceArea) + kTiny);
    const Lanes normal = twiceArea * (1.0F / size);
    Float4 speed = dot(inEveryLane(air) - (v(0) + v(1) + v(2)) * (1.0F / 3), normal);
    if (closed) speed = min(speed, 0.0F);  // Only the windward side.
    // kg per corner. A corner has about six faces, which together must not push it faster than the air.
    const Float4 swept = size * abs(speed) * (kPressure * seconds / 6);
    const std::array<Point, 4> impulses =
        toPoints(normal * (speed * swept / max(swept * inverseMass * 6.0F, 1.0F)));
    for (int lane = 0; lane < std::min(4, count - first); ++lane) {
      for (const Quad& corner : corners) impulses_[corner[lane]] += impulses[lane];
    }
  }
}

void Air::blow(const Vec3d& velocity, float seconds, Motion& motion) {
  impulses_.assign(particles_.firstObstacle, Point());
  for (int k = 0; k < particles_.bodyCount; ++k) {
    const Body& body = model_.bodies[k];
    const Part& part = particles_.parts[k];
    if (body.triangles.empty()) continue;
    workDone += countOf(part.elements) * cost::kAirFace;
    if (part.isBall) {
      // The same pressure, summed over a hemisphere.
      const Point relative = toPoint(velocity) - motion.v[part.first];
      const float radius = particles_.core[part.first];
      const float swept =
          kPressure * std::numbers::pi_v<float> * radius * radius / 2 * length(relative) * seconds;
      impulses_[part.first] = relative * std::min(swept, part.mass);
    } else {
      pressFaces(part, body.kind != BodyKind::Cloth, toPoint(velocity), seconds, motion);
    }

    for (const SkinPoint& point : body.skin) {
      for (int j = 0; j < 4; ++j)
        impulses_[point.nodes[j]] += impulses_[point.particle] * static_cast<float>(point.weights[j]);
    }
    for (int i = part.first; i < part.first + part.count; ++i) {
      if (particles_.carried[i] == 0) motion.v[i] += impulses_[i] * particles_.inverseMass[i];
      if (particles_.inverseMass[i] == 0) motion.borne[i] += impulses_[i];
      if (part.rigid < 0) continue;
      RigidMotion& rigid = motion.rigids[part.rigid];
      rigid.velocity += toVec3d(impulses_[i]) * rigid.inverseMass;
      rigid.angularMomentum += cross(toVec3d(motion.x[i]) - rigid.pose.translation, toVec3d(impulses_[i]));
    }
  }
}

}  // namespace pleat::realtime
