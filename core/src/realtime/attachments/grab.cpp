#include "realtime/attachments/grab.hpp"

#include <algorithm>
#include <limits>

#include "realtime/attachments/spring_drive.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {

void GrabConstraint::hold(int particle, Point target) {
  if (patch_.empty() || patch_.front() != particle) takeHold(particle);
  target_ = target;
}

float GrabConstraint::maxForce() const {
  return (againstKeyframes_ ? kLiftingAcceleration : kDriveAcceleration) * bodyMass_;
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

// What holds a heavy body may be too light for SpringDrive to pull with much force, so a plain spring helps.
void GrabConstraint::pullPoint(float seconds, Motion& motion) const {
  constexpr double kFrequency = 2 / kCatchUpTime;  // rad/s, of the whole body on that spring.
  const Vec3d position = handle_.position(motion);
  const Vec3d error = toVec3d(target_) - position;
  const double mobility = handle_.mobility(error / (norm(error) + kTiny), particles_, motion);
  const double fraction = std::min(kFrequency * kFrequency * seconds * seconds * bodyMass_ * mobility, 0.5);
  const SpringDrive drive{{}, std::numeric_limits<float>::max()};
  const Vec3d wanted =
      toVec3d(drive.shift(toPoint(error), toPoint(handle_.velocity(motion) * seconds), seconds)) +
      error * fraction;
  const Vec3d direction = wanted / (norm(wanted) + kTiny);
  const double alongWanted = handle_.mobility(direction, particles_, motion);
  if (alongWanted == 0) return;
  const double most = maxForce() * seconds * seconds;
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

  const SpringDrive drive{{}, maxForce() * seconds * seconds / mass};
  const Point shift = drive.shift(target_ - motion.x[patch_.front()], momentum * (1 / mass), seconds);
  for (const int i : patch_) {
    if (particles_.inverseMass[i] > 0) motion.nudge(i, shift, 1 / seconds);
  }
}

}  // namespace pleat::realtime
