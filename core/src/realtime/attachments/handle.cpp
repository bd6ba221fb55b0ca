#include "realtime/attachments/handle.hpp"

#include <algorithm>

namespace pleat::realtime {

Handle::Handle(const Model& model, const Particles& particles, const SurfacePoint& point) {
  const int owner = particles.partOf[point.particles[0]];
  const Body& body = model.bodies[owner];
  rigid_ = particles.parts[owner].rigid;
  for (int k = 0; k < 3; ++k) {
    const int i = point.particles[k];
    if (point.weights[k] == 0) continue;
    if (isRigid()) {
      startArm_ += (model.positions[i] - body.rigid->centre) * point.weights[k];
    } else if (particles.carried[i] == 0) {
      add(i, point.weights[k]);
    } else {
      const SkinPoint& skin = *std::ranges::find(body.skin, i, &SkinPoint::particle);
      for (int j = 0; j < 4; ++j) add(skin.nodes[j], point.weights[k] * skin.weights[j]);
    }
  }
}

Handle::Handle(const Motion& motion, int rigid, const Vec3d& arm)
    : rigid_(rigid), arm_(arm), turned_(motion.rigids[rigid].turned) {}

void Handle::add(int particle, double weight) {
  int k = 0;
  while (k < count_ && particles_[k] != particle) ++k;
  count_ = std::max(count_, k + 1);
  particles_[k] = particle;
  weights_[k] += weight;
}

void Handle::follow(const Motion& motion) {
  if (!isRigid()) return;
  arm_ = motion.rigids[rigid_].pose.turn(startArm_);
  turned_ = motion.rigids[rigid_].turned;
}

Vec3d Handle::velocity(const Motion& motion) const {
  if (isRigid()) return motion.rigids[rigid_].velocityAt(arm_);
  Vec3d sum;
  for (int k = 0; k < count_; ++k) sum += toVec3d(motion.v[particles_[k]]) * weights_[k];
  return sum;
}

double Handle::mobility(const Vec3d& direction, const Particles& particles, const Motion& motion) const {
  if (isRigid()) {
    const RigidMotion& rigid = motion.rigids[rigid_];
    const Vec3d lever = cross(arm_, direction);
    return rigid.inverseMass + dot(lever, rigid.inverseInertia * lever);
  }
  double sum = 0;
  for (int k = 0; k < count_; ++k) sum += weights_[k] * weights_[k] * particles.inverseMass[particles_[k]];
  return sum;
}

void Handle::push(const Vec3d& amount, float perSecond, const Particles& particles, Motion& motion) const {
  if (isRigid()) motion.rigids[rigid_].push(arm_, amount);
  for (int k = 0; k < count_; ++k) {
    const int i = particles_[k];
    motion.nudge(i, toPoint(amount * (weights_[k] * particles.inverseMass[i])), perSecond);
    if (particles.inverseMass[i] == 0) motion.borne[i] += toPoint(amount * (weights_[k] * perSecond));
  }
}

}  // namespace pleat::realtime
