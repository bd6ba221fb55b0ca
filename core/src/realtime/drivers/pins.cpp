#include "realtime/drivers/pins.hpp"

#include <algorithm>
#include <utility>

#include "realtime/drivers/ties.hpp"
#include "realtime/drivers/tow.hpp"

namespace pleat::realtime {
namespace {

constexpr float kInPlace = 0.02F;  // Of the thickness.
/// Taut cloth pulls on its pins with many times its weight, so over the last bit of the way a pin pulls
/// harder.
constexpr float kHomeStretch = 0.05F;  // Of the body's size.
constexpr float kHomeStrength = 20;

Transform transformAt(const Pin& pin, double time) { return pin.keyframes.transform(pin.keyframes.at(time)); }

}  // namespace

Pins::Pins(const Model& model, Particles& particles)
    : model_(model), particles_(particles), heldAt_(particles.rest.size()) {
  std::vector<float> bodyMass(particles.parts.size());
  std::vector<float> pinCount(particles.parts.size());
  for (int i = 0; i < particles.firstObstacle; ++i) bodyMass[particles.partOf[i]] += particles.mass[i];
  for (const Pin& pin : model.pins) {
    for (const int i : pin.particles) ++pinCount[particles.partOf[i]];
  }
  for (const Pin& pin : model.pins) {
    Group& group = groups_.emplace_back(Group{&pin, {}});
    for (const int i : pin.particles) {
      if (isTied(pin, i, particles)) continue;
      const int body = particles.partOf[i];
      const float size =
          particles.parts[body].meanEdge * std::sqrt(static_cast<float>(particles.parts[body].count));
      group.held.push_back({i, false, bodyMass[body] / pinCount[body], kHomeStretch * size, {}, {}});
      setFree(i, false);
    }
  }
  for (Group& group : groups_) {
    for (Held& held : group.held) heldAt_[held.particle] = &held;
  }
}

Point Pins::placeOf(const Held& held, const Transform& transform) const {
  return particles_.fromWorld(transform.apply(model_.positions[held.particle]));
}

void Pins::setFree(int particle, bool free) {
  const float mass = particles_.mass[particle];
  const bool waiting = particles_.parts[particles_.partOf[particle]].waiting;
  particles_.inverseMass[particle] = free && !waiting && mass > 0 ? 1 / mass : 0;
  particles_.grip[particle] = free && heldAt_[particle] != nullptr ? 0 : 1;
  changed_ = true;
}

void Pins::update(double time, const Points& x) {
  for (Group& group : groups_) {
    const bool over = time >= group.pin->until;
    const Transform transform = transformAt(*group.pin, time);
    for (Held& held : group.held) {
      held.target = placeOf(held, transform);
      if (over) {
        heldAt_[held.particle] = nullptr;
        setFree(held.particle, true);
      } else if (held.loose && length(held.target - x[held.particle]) < kInPlace * particles_.thickness) {
        held.loose = false;
        setFree(held.particle, false);
      }
    }
    if (over) group.held.clear();
  }
}

void Pins::loosen(int particle) {
  Held* held = heldAt_[particle];
  if (held == nullptr || held->loose || particles_.mass[particle] == 0) return;
  held->loose = true;
  setFree(particle, true);
}

void Pins::setWaiting(int body, bool waiting) {
  Part& part = particles_.parts[body];
  if (std::exchange(part.waiting, waiting) == waiting) return;
  for (int i = part.first; i < part.first + part.count; ++i)
    setFree(i, heldAt_[i] == nullptr || heldAt_[i]->loose);
}

void Pins::place(double time, float seconds, Integrator& integrator, Motion& motion) {
  for (Group& group : groups_) {
    const Transform transform = transformAt(*group.pin, time);
    for (Held& held : group.held) {
      const Point target = placeOf(held, transform);
      held.targetMove = target - std::exchange(held.target, target);
      if (particles_.parts[particles_.partOf[held.particle]].waiting && length(held.targetMove) > 0)
        held.loose = true;
      if (!held.loose) integrator.prescribe(held.particle, target, held.targetMove * (1 / seconds), motion);
    }
  }
}

void Pins::towLoose(float seconds, std::span<const float> firmness, const Integrator& integrator,
                    Motion& motion) const {
  for (const Group& group : groups_) {
    for (const Held& held : group.held) {
      if (!held.loose) continue;
      const int i = held.particle;
      const float grip = length(held.target - motion.x[i]) < held.homeStretch ? kHomeStrength : 1;
      const float force = grip * kTowAcceleration * held.towedMass * (firmness.empty() ? 1 : firmness[i]);
      const Tow tow{held.target, held.targetMove, force * seconds * seconds * particles_.inverseMass[i]};
      motion.x[i] += tow.shift(motion.x[i], integrator.moveOf(i, motion), seconds);
    }
  }
}

bool Pins::anyIsPulling() const {
  return std::ranges::any_of(groups_, [](const Group& group) {
    return std::ranges::any_of(group.held,
                               [](const Held& held) { return held.loose || length(held.targetMove) > 0; });
  });
}

bool Pins::anyIsHolding() const {
  return std::ranges::any_of(groups_, [](const Group& group) { return !group.held.empty(); });
}

void Pins::predict(double time, Points& x) const {
  for (const Group& group : groups_) {
    const Transform transform = transformAt(*group.pin, time);
    for (const Held& held : group.held) {
      if (!held.loose) x[held.particle] = placeOf(held, transform);
    }
  }
}

void Pins::warn(double time, const Points& x, std::vector<std::string>& warnings) const {
  for (const Group& group : groups_) {
    const Transform transform = transformAt(*group.pin, time);
    const auto isAway = [&](const Held& held) {
      return held.loose && length(placeOf(held, transform) - x[held.particle]) > 0;
    };
    if (std::ranges::any_of(group.held, isAway)) {
      warnings.push_back("pin " + group.pin->name + " gave way: its keyframes would have forced a crossing");
    }
  }
}

}  // namespace pleat::realtime
