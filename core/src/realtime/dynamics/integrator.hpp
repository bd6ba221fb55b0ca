// Symplectic Euler, with every correction to a position added to the velocity. Taking velocities from the
// difference of positions instead would lose free fall to rounding.
#pragma once

#include <vector>

#include "realtime/particles.hpp"

namespace pleat::realtime {

/// How fast the bodies go, in their own edge lengths per second.
struct Pace {
  double typical = 0;  // The root mean square, in the fastest body.
  double top = 0;
  double gravity = 0;  // What a second of free fall would add, in the finest body.
};

class Integrator {
 public:
  Integrator(const Model& model, const Particles& particles);

  void setGravity(const Vec3d& gravity) { gravity_ = toPoint(gravity); }

  /// Before a run of steps of `seconds` each.
  void begin(const Motion& motion, float seconds);

  /// Moves the particles on by one step. The corrections since the last call made up for `lastSteps` steps.
  /// `left`, if given, receives the positions that they leave.
  void coast(Motion& motion, int lastSteps, Points* left);

  /// Takes the corrections so far into the velocities, without moving on.
  void absorb(Motion& motion, int lastSteps);

  /// Overrides `coast` for one particle.
  void prescribe(int i, Point position, Point velocity, Motion& motion) {
    motion.x[i] = uncorrected_[i] = position;
    motion.v[i] = velocity;
  }

  /// How far a particle has come in this step, corrections included.
  [[nodiscard]] Point moveOf(int i, const Motion& motion) const {
    return motion.v[i] * seconds_ + (motion.x[i] - uncorrected_[i]);
  }

  /// Where the particles are expected after `duration`.
  void predict(const Points& x, const Points& v, float duration, Points& expected) const;

  [[nodiscard]] Pace pace(const Points& v) const;

 private:
  /// Consecutive particles that have mass, belong to one body, and are all carried or all not.
  struct Run {
    const Part* part;
    int first, end;
    float drag;  // 1/s
    bool carried;
  };

  /// Calls `visit(run, from, to)` for pieces of the runs that move on their own.
  template <class Visit>
  void forEachFreeRun(const Visit& visit) const;

  std::vector<Run> runs_;
  Point gravity_;
  float seconds_ = 0;
  Points uncorrected_;
};

}  // namespace pleat::realtime
