#include "realtime/drivers/hand.hpp"

#include <algorithm>

#include "realtime/drivers/tow.hpp"

namespace pleat::realtime {
namespace {

constexpr int kPatchShare = 200;  // One in this many of the body's particles is held.

}  // namespace

void Hand::update(const std::optional<Grab>& grab, const Points& x) {
  if (!grab) {
    patch_.clear();
    return;
  }
  if (patch_.empty() || patch_.front() != grab->particle) takeHold(grab->particle);
  // A target under the floor would only press the cloth down until friction held it.
  target_ = solids_.keptOut(particles_.fromWorld(grab->target), particles_.thickness, x);
}

void Hand::takeHold(int particle) {
  const Part& part = particles_.parts[particles_.partOf[particle]];
  bodyMass_ = 0;
  for (int i = part.first; i < part.first + part.count; ++i) bodyMass_ += particles_.mass[i];

  patch_ = {particle};
  for (int k = 0; k < countOf(patch_) && countOf(patch_) < part.count / kPatchShare; ++k) {
    for (const int element : surface_.fan(patch_[k])) {
      for (const int i : surface_.elements[element]) {
        if (std::ranges::find(patch_, i) == patch_.end()) patch_.push_back(i);
      }
    }
  }
}

void Hand::tow(float seconds, std::span<const float> firmness, const Integrator& integrator,
               Motion& motion) const {
  float mass = 0;
  float weakest = 1;
  Point momentum = 0;  // kg·m per step.
  for (const int i : patch_) {
    if (particles_.inverseMass[i] == 0) continue;
    mass += particles_.mass[i];
    momentum += integrator.moveOf(i, motion) * particles_.mass[i];
    if (!firmness.empty()) weakest = std::min(weakest, firmness[i]);
  }
  if (mass == 0) return;

  const Tow tow{target_, {}, kTowAcceleration * bodyMass_ * weakest * seconds * seconds / mass};
  const Point shift = tow.shift(motion.x[patch_.front()], momentum * (1 / mass), seconds);
  for (const int i : patch_) {
    if (particles_.inverseMass[i] > 0) motion.x[i] += shift;
  }
}

}  // namespace pleat::realtime
