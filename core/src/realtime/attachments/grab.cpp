#include "realtime/attachments/grab.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "realtime/attachments/spring_drive.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {

void GrabConstraint::hold(int particle, Point target) {
  if (patch_.empty() || patch_.front() != particle) takeHold(particle);
  target_ = target;
}

float GrabConstraint::acceleration() const {
  return againstKeyframes_ ? kLiftingAcceleration : kDriveAcceleration;
}

void GrabConstraint::takeHold(int particle) {
  const Part& part = particles_.parts[particles_.partOf[particle]];
  bodyMass_ = 0;
  for (const Part& other : particles_.parts) bodyMass_ += other.group == part.group ? other.mass : 0;
  handle_ = Handle(model_, particles_, {{particle, particle, particle}, {1, 0, 0}});

  patch_ = {particle};
  for (int k = 0; k < countOf(patch_) && countOf(patch_) < part.count / kParticlesPerGrabbed; ++k) {
    for (const int element : surface_.fan(patch_[k])) {
      for (const int i : surface_.elements[element]) {
        if (std::ranges::find(patch_, i) == patch_.end()) patch_.push_back(i);
      }
    }
  }
}

Vec3d GrabConstraint::bodyVelocity(const Motion& motion) const {
  const int group = particles_.parts[particles_.partOf[patch_.front()]].group;
  Vec3d momentum;
  for (const Part& part : std::span(particles_.parts).first(particles_.bodyCount)) {
    if (part.group != group) continue;
    if (part.rigid >= 0) {
      momentum += motion.rigids[part.rigid].velocity * part.mass;
      continue;
    }
    for (int i = part.first; i < part.first + part.count; ++i)
      momentum += toVec3d(motion.v[i]) * particles_.mass[i];
  }
  return momentum / (bodyMass_ + kTiny);
}

// What holds a heavy body may be too light for SpringDrive to pull with much force. So a spring helps, whose
// stretch is the way that the whole body would fall short of the drive's speed in kCatchUpTime. Near the
// target that is a critically damped spring.
void GrabConstraint::pullPoint(float seconds, Motion& motion) const {
  constexpr double kFrequency = 2 / kCatchUpTime;  // rad/s, of the whole body on that spring.
  const Vec3d position = handle_.position(motion);
  const Vec3d error = toVec3d(target_) - position;
  const double mobility = handle_.mobility(error / (norm(error) + kTiny), particles_, motion);
  const double fraction = std::min(kFrequency * kFrequency * seconds * seconds * bodyMass_ * mobility, 0.5);
  const SpringDrive drive{{}, std::numeric_limits<float>::max(), acceleration()};
  const Vec3d stretch =
      (unitOrZero(error) * drive.speedAt(norm(error)) - bodyVelocity(motion)) * kCatchUpTime;
  const Vec3d wanted =
      toVec3d(drive.shift(toPoint(error), toPoint(handle_.velocity(motion) * seconds), seconds)) +
      stretch * fraction;
  const Vec3d direction = wanted / (norm(wanted) + kTiny);
  const double alongWanted = handle_.mobility(direction, particles_, motion);
  if (alongWanted == 0) return;
  const double most = acceleration() * bodyMass_ * seconds * seconds;
  handle_.push(direction * std::min(norm(wanted) / alongWanted, most), 1 / seconds, particles_, motion);
}

void GrabConstraint::pull(float seconds, Motion& motion) const {
  if (isHolding() && model_.bodies[particles_.partOf[patch_.front()]].kind != BodyKind::Cloth) {
    pullPoint(seconds, motion);
    return;
  }
  float mass = 0;
  Point momentum = 0;  // kg·m per substep.
  for (const int i : patch_) {
    if (particles_.inverseMass[i] == 0) continue;
    mass += particles_.mass[i];
    momentum += motion.v[i] * (seconds * particles_.mass[i]);
  }
  if (mass == 0) return;

  const SpringDrive drive{{}, acceleration() * bodyMass_ * seconds * seconds / mass, acceleration()};
  const Point shift = drive.shift(target_ - motion.x[patch_.front()], momentum * (1 / mass), seconds);
  for (const int i : patch_) {
    if (particles_.inverseMass[i] > 0) motion.nudge(i, shift, 1 / seconds);
  }
}

}  // namespace pleat::realtime
