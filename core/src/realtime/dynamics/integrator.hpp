// Symplectic Euler: v += h f / m, then x += h v. Both sums carry their rounding errors forward, so that the
// motion does not depend on how short the substeps are, or on how fast the whole scene goes.
#pragma once

#include <vector>

#include "realtime/support/particles.hpp"

namespace pleat::realtime {

class Integrator {
 public:
  Integrator(const Model& model, const Particles& particles);

  void setGravity(const Vec3d& gravity) { gravity_ = toPoint(gravity); }

  /// Spends the impulses, and moves the particles on by one substep.
  void advance(Motion& motion, float seconds) const;

  /// Where the particles are expected after `duration`.
  void predict(const Points& x, const Points& v, float duration, Points& expected) const;

  /// 1/s: the speed of the fastest particle, in its body's edge lengths.
  [[nodiscard]] double pace(const Points& v) const;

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

  const Particles& particles_;
  std::vector<Run> runs_;
  Point gravity_;
};

}  // namespace pleat::realtime
