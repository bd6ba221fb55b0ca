// Moves the pinned particles. Each follows its keyframes exactly until the guard finds that this would force
// a crossing. Then it is loose: a free particle, towed towards its place with limited force until it is back.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "realtime/dynamics/integrator.hpp"
#include "realtime/particles.hpp"

namespace pleat::realtime {

class Pins {
 public:
  Pins(const Model& model, Particles& particles);

  /// Lets go of the pins whose time is up, and locks the loose particles that are back in place.
  void update(double time, const Points& x);

  /// Does nothing to a particle that is not pinned.
  void loosen(int particle);

  /// Makes a whole body immovable, or movable again. Those of its pins that go on meanwhile come loose.
  void setWaiting(int body, bool waiting);

  /// Whether any inverse mass has changed since this was last asked.
  bool takeChange() { return std::exchange(changed_, false); }

  /// Puts the locked particles where they are due at `time`, the end of a step of `seconds`.
  void place(double time, float seconds, Integrator& integrator, Motion& motion);
  /// After the step's other forces. The pull weakens with the fabric's `firmness`.
  void towLoose(float seconds, std::span<const float> firmness, const Integrator& integrator,
                Motion& motion) const;

  /// Whether any pin was moving or loose in the last step.
  [[nodiscard]] bool anyIsPulling() const;
  [[nodiscard]] bool anyIsHolding() const;

  /// Moves the locked particles of `x` to their places at `time`.
  void predict(double time, Points& x) const;

  void warn(double time, const Points& x, std::vector<std::string>& warnings) const;

 private:
  struct Held {
    int particle = 0;
    bool loose = false;
    float towedMass = 0;    // kg; its share of the body.
    float homeStretch = 0;  // m
    Point target, targetMove;
  };
  struct Group {
    const Pin* pin = nullptr;
    std::vector<Held> held;
  };

  [[nodiscard]] Point placeOf(const Held& held, const Transform& transform) const;
  void setFree(int particle, bool free);

  const Model& model_;
  Particles& particles_;
  std::vector<Group> groups_;
  std::vector<Held*> heldAt_;  // Per particle.
  bool changed_ = true;
};

}  // namespace pleat::realtime
