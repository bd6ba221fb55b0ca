// Pins. A pinned particle has no inverse mass, and follows its keyframes exactly, until the CCD pass finds
// that this would force a crossing. It is then *loose*: a free particle that a spring drive pulls towards its
// place, until it is back. A whole pin also lags its keyframes where it pulls harder than the contacts can
// bear. A skin cannot wait, so a particle that follows one comes loose where it would tear the cloth.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "realtime/attachments/drive.hpp"
#include "realtime/attachments/redressing.hpp"
#include "realtime/support/particles.hpp"

namespace pleat::realtime {

class Pins {
 public:
  /// They are at `poses` at `time`.
  Pins(const Model& model, Particles& particles, std::span<const Pose> poses, double time);

  /// Before a frame, for a pin that follows an obstacle: its particles' places at the frame's `times`.
  void follow(int pin, std::array<std::vector<Vec3d>, 2> places, std::array<double, 2> times);

  /// One for each garment that is pinned to a figure. Plan them before each frame.
  std::span<Redressing> redressings() { return redressings_; }

  /// Before a collision step: lets go of the pins whose time is up, locks the loose particles that are back
  /// in place, and plans each pin's move.
  void plan(double time, double duration, const Motion& motion);
  /// Cuts a pin's planned move down to a fraction of it.
  void holdBack(int pin, double fraction) { groups_[pin].drive.divert(groups_[pin].drive.partWay(fraction)); }
  /// The collision step has been accepted.
  void commit();

  [[nodiscard]] const Drive& drive(int pin) const { return groups_[pin].drive; }
  /// Moves a pin's locked particles along its planned move, by no more than `distance`, which may be
  /// negative. Returns how far the furthest went.
  double probe(int pin, double distance, Motion& motion) const;

  /// Loosens the pinned particles that are not in their place.
  void loosenStrays(const Points& x);
  /// Does nothing to a particle that is not pinned.
  void loosen(int particle);

  /// Whether any inverse mass has changed since this was last asked.
  bool takeChange() { return std::exchange(changed_, false); }

  /// Before the integrator spends the impulses: notes those on the locked particles as borne.
  void bearImpulses(Motion& motion) const;
  /// Puts the locked particles where they are due at `time`, the end of a substep of `seconds`.
  void place(double time, float seconds, Motion& motion);
  /// After the substep's other forces.
  void pullLoose(float seconds, Motion& motion) const;

  /// Moves the locked particles of `x` to their places at the end of the collision step.
  void predict(Points& x) const;

  void warn(const Points& x, std::vector<std::string>& warnings) const;

  void archive(auto& archive) {
    for (Group& group : groups_) archive(group.drive, group.held);
    archive(changed_);
    for (Redressing& redressing : redressings_) archive(redressing);
    indexHeld();
  }

 private:
  struct Held {
    int particle = 0;
    bool loose = false;
    int looseSteps = 0;    // Collision steps, with the one that loosened it.
    float pulledMass = 0;  // kg; its fraction of the body.
    Vec3d target;
    Point targetMove;
    Vec3d start;         // Its place at the pin's start pose.
    float strength = 0;  // N that the cloth bears at it, if it follows a skin and has a free neighbour.

    void archive(auto& archive) {
      archive(particle, loose, looseSteps, pulledMass, target, targetMove, start, strength);
    }
  };
  struct Group {
    const Pin* pin = nullptr;
    Drive drive;
    std::vector<Held> held;
    // Of a pin that follows an obstacle, in this frame:
    std::array<std::vector<Vec3d>, 2> places;
    std::array<double, 2> times{};

    [[nodiscard]] Vec3d boundPlace(int k, double time) const;
    /// Moves the start places of its particles along with the obstacle.
    void followTo(double time);
    /// m; the particle is free within this of its place.
    [[nodiscard]] double slack(const Held& own) const {
      return pin->bindings.empty() ? 0 : pin->bindings[&own - held.data()].maxDistance;
    }
  };

  /// An edge of cloth at a particle that follows a skin and has a free neighbour. Cloth that is pinned all
  /// over has none, and stretches as the skin does.
  struct Thread {
    int pinned = 0, neighbour = 0;
    float tearingLength = 0;  // m
  };

  void findThreads(const Model& model);
  /// N, at most, on a loose particle that is `distance` from its place.
  [[nodiscard]] float forceOn(const Held& held, float distance) const;
  [[nodiscard]] Vec3d placeOf(const Held& held, const Transform& transform) const;
  void easeJump(Group& group, double time, double duration, const Motion& motion) const;
  void indexHeld();
  void setFree(int particle, bool free);

  Particles& particles_;
  std::vector<Group> groups_;
  std::vector<Redressing> redressings_;
  std::vector<Thread> threads_;
  std::vector<Held*> heldAt_;  // Per particle.
  bool changed_ = true;
  double plannedEnd_ = 0;  // s, of the collision step.
};

}  // namespace pleat::realtime
