#include "realtime/bodies/rigids.hpp"

namespace pleat::realtime {
namespace {

Symmetric inverseOf(const Symmetric& m) {
  const double determinant = dot(m[0], cross(m[1], m[2]));
  return {cross(m[1], m[2]) / determinant, cross(m[2], m[0]) / determinant, cross(m[0], m[1]) / determinant};
}

/// Cayley's formula: an exact rotation without sines, by an angle that is true to second order.
Transform turnedBy(Transform pose, const Vec3d& angle) {
  for (Vec3d& axis : pose.axes) {
    const Vec3d across = cross(angle, axis);
    axis += (across + cross(angle, across) / 2) / (1 + dot(angle, angle) / 4);
  }
  return pose;
}

Symmetric inWorld(const Symmetric& own, const Transform& pose) {
  const auto row = [&](const Vec3d& unit) { return pose.turn(own * pose.turnBack(unit)); };
  return {row({1, 0, 0}), row({0, 1, 0}), row({0, 0, 1})};
}

}  // namespace

Rigids::Rigids(const Model& model, const Particles& particles) : model_(model), particles_(particles) {
  for (int k = 0; k < countOf(model.bodies); ++k) {
    const Body& body = model.bodies[k];
    if (body.rigid) items_.push_back({&body, &particles.parts[k], inverseOf(body.rigid->inertia)});
  }
}

std::vector<RigidMotion> Rigids::atStart() const {
  std::vector<RigidMotion> rigids;
  for (const Item& item : items_) {
    const RigidMass& start = *item.body->rigid;
    rigids.push_back({.pose = {.translation = start.centre - particles_.origin},
                      .velocity = start.velocity,
                      .angularMomentum = start.inertia * start.spin,
                      .inverseMass = 1 / start.mass,
                      .inverseInertia = item.inverseInertia});
  }
  return rigids;
}

void Rigids::begin(Motion& motion, float seconds) {
  seconds_ = seconds;
  for (const Item& item : items_) {
    RigidMotion& rigid = motion.rigids[item.part->rigid];
    rigid.inverseMass = item.part->waiting ? 0 : 1 / item.body->rigid->mass;
    rigid.inverseInertia = item.part->waiting ? Symmetric{} : inWorld(item.inverseInertia, rigid.pose);
  }
}

void Rigids::coast(Motion& motion, int lastSteps, const Vec3d& gravity) const {
  absorb(motion, lastSteps);
  for (const Item& item : items_) {
    if (item.part->waiting) continue;
    RigidMotion& rigid = motion.rigids[item.part->rigid];
    rigid.velocity += gravity * seconds_;
    rigid.pose.translation += rigid.velocity * seconds_;
    // The spin halfway through the step, or a tumbling body would gain energy.
    const Transform halfway =
        turnedBy(rigid.pose, rigid.inverseInertia * rigid.angularMomentum * (seconds_ / 2));
    const Vec3d angle =
        halfway.turn(item.inverseInertia * halfway.turnBack(rigid.angularMomentum)) * seconds_;
    rigid.pose = turnedBy(rigid.pose, angle);
    rigid.turned += angle;
    rigid.inverseInertia = inWorld(item.inverseInertia, rigid.pose);
  }
}

void Rigids::absorb(Motion& motion, int lastSteps) const {
  for (RigidMotion& rigid : motion.rigids) {
    if (rigid.inverseMass > 0) {
      rigid.pose = turnedBy(rigid.pose, rigid.inverseInertia * rigid.twists);
      rigid.velocity += rigid.pushes * (rigid.inverseMass / (seconds_ * lastSteps));
      rigid.angularMomentum += rigid.twists / (seconds_ * lastSteps);
    }
    rigid.pushes = rigid.twists = {};
  }
}

void Rigids::place(Motion& motion, Work& work) const {
  for (const Item& item : items_) {
    const Part& part = *item.part;
    if (part.waiting) continue;
    const RigidMotion& rigid = motion.rigids[part.rigid];
    const Transform pose = turnedBy(rigid.pose, rigid.inverseInertia * rigid.twists);
    const Vec3d spin = rigid.inverseInertia * rigid.angularMomentum;
    for (int i = part.first; i < part.first + part.count; ++i) {
      const Vec3d arm = part.isBall ? Vec3d{} : pose.turn(model_.positions[i] - item.body->rigid->centre);
      motion.x[i] = toPoint(pose.translation + arm);
      motion.v[i] = toPoint(rigid.velocity + cross(spin, arm));
    }
    work += part.count * cost::kObstacleVertex;
  }
}

void Rigids::publishBalls(const Motion& motion, std::vector<Vec3d>& positions,
                          std::vector<Vec3d>& velocities) const {
  for (const Item& item : items_) {
    if (!item.part->isBall) continue;
    const Body& body = *item.body;
    const RigidMotion& rigid = motion.rigids[item.part->rigid];
    // About the centre that the guard has seen.
    const Vec3d centre = toVec3d(motion.x[body.firstParticle]) + particles_.origin;
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
      const Vec3d arm = rigid.pose.turn(model_.positions[i] - body.rigid->centre);
      positions[i] = centre + arm;
      velocities[i] = rigid.velocityAt(arm);
    }
  }
}

}  // namespace pleat::realtime
