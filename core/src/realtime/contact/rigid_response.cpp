#include "realtime/contact/rigid_response.hpp"

#include <limits>
#include <utility>

namespace pleat::realtime {

void RigidResponse::begin(std::span<RigidContact* const> contacts, const Motion& motion) {
  pushes_.resize(motion.rigids.empty() ? 0 : motion.x.size());
  bodies_.clear();
  for (const RigidMotion& rigid : motion.rigids) bodies_.push_back({rigid.inverseMass, rigid.inverseInertia});
  rows_.clear();
  for (const RigidContact* contact : contacts) {
    Row& row = rows_.emplace_back(Row{contact->separation(motion)});
    for (const auto& [side, sign] : {std::pair(&contact->first, 1.0), std::pair(&contact->second, -1.0)}) {
      if (side->isRigid()) row.rigids[row.rigidCount++] = {side->rigid(), sign, side->arm()};
      for (int j = 0; j < countOf(side->particles()); ++j) {
        const int i = side->particles()[j];
        const double weight = sign * side->weight(j);
        row.particles[row.particleCount++] = {i, weight, weight * particles_.inverseMass[i]};
      }
    }
  }
}

Vec3d RigidResponse::separation(std::size_t k) const {
  const Row& row = rows_[k];
  Vec3d sum = row.start;
  for (const auto& [i, weight, give] : std::span(row.particles).first(row.particleCount))
    sum += pushes_[i] * give;
  for (const auto& [rigid, sign, arm] : std::span(row.rigids).first(row.rigidCount)) {
    const Body& body = bodies_[rigid];
    sum += (body.pushes * body.inverseMass + cross(body.turn, arm)) * sign;
  }
  return sum;
}

void RigidResponse::push(std::size_t k, const Vec3d& amount) {
  const Row& row = rows_[k];
  for (const auto& [i, weight, give] : std::span(row.particles).first(row.particleCount))
    pushes_[i] += amount * weight;
  for (const auto& [rigid, sign, arm] : std::span(row.rigids).first(row.rigidCount)) {
    Body& body = bodies_[rigid];
    body.pushes += amount * sign;
    body.twists += cross(arm, amount * sign);
    body.turn = body.inverseInertia * body.twists;
  }
}

double RigidResponse::mobility(std::size_t k, const Vec3d& direction) const {
  const Row& row = rows_[k];
  const double squared = dot(direction, direction) + std::numeric_limits<double>::min();
  double sum = 0;
  for (const auto& [i, weight, give] : std::span(row.particles).first(row.particleCount))
    sum += weight * give;
  for (const auto& [rigid, sign, arm] : std::span(row.rigids).first(row.rigidCount)) {
    const Vec3d lever = cross(arm, direction);
    sum += bodies_[rigid].inverseMass + dot(lever, bodies_[rigid].inverseInertia * lever) / squared;
  }
  return sum;
}

void RigidResponse::commit(float perSecond, Motion& motion) {
  for (const Row& row : rows_) {
    for (const auto& [i, weight, give] : std::span(row.particles).first(row.particleCount)) {
      const Vec3d push = std::exchange(pushes_[i], {});
      motion.nudge(i, toPoint(push * double{particles_.inverseMass[i]}), perSecond);
      if (particles_.inverseMass[i] == 0) motion.borne[i] += toPoint(push * double{perSecond});
    }
  }
  for (int k = 0; k < countOf(bodies_); ++k)
    motion.rigids[k].pushAndTwist(bodies_[k].pushes, bodies_[k].twists);
}

}  // namespace pleat::realtime
