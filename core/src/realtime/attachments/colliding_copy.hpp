// The copy of a deforming obstacle that bodies collide with. Each vertex follows the animation, until it
// would crush something against another surface. Then that vertex alone gives way, and catches up once it is
// free. Baraff, Witkin and Kass 2003 let cloth pass into a pinch instead; here nothing crosses the copy.
#pragma once

#include <span>
#include <vector>

#include "model/solver.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// It keeps nothing between frames: the state has the animation, and the positions have what gave way.
class CollidingCopy {
 public:
  CollidingCopy(const Particles& particles, const Part& part) : particles_(particles), part_(part) {}

  /// Before the frame that follows `frame` others, with the obstacle as that one left it.
  void beginFrame(const Obstacle& obstacle, const DeformedShape& now, int frame, double fps);
  /// The eased animation at the end of the frame, in world space.
  [[nodiscard]] const std::vector<Vec3d>& shapeAhead() const { return ahead_.eased; }
  [[nodiscard]] DeformedShape reached(const Points& x) const;

  /// Before the collision step from `start` to `end`.
  void plan(double start, double end);
  /// A vertex that has given way loses its friction, or a crease that closes would draw cloth in and hold it.
  void setGrip(const Points& x, std::vector<float>& grip) const;
  /// Moves its vertices in `x` from the start of the collision step to where they will be if nothing resists.
  void predict(Points& x) const;

  /// Says that these particles are in a contact. Of its own vertices, only such move between the sweeps.
  void touch(const Quad& pair);
  /// Moves them on to `time`, and records in `left` where they were.
  void place(double time, Points& x, Points& left);
  /// Moves the rest to the end of the collision step.
  void finish(Points& x) const;

  /// Whether any vertex is over a thickness from where the animation puts it.
  [[nodiscard]] bool isGivingWay(const Points& x) const;

 private:
  /// The way from one time to a later one.
  struct Move {
    float from, to;  // Fractions of the frame.
    float kept;      // The fraction of a vertex's lag that is left.
  };

  [[nodiscard]] Move moveBetween(double from, double to) const;
  [[nodiscard]] Point target(int vertex, float fraction) const {
    return from_[vertex] * (1 - fraction) + to_[vertex] * fraction;
  }
  void advance(int vertex, const Move& move, Points& x) const;

  const Particles& particles_;
  const Part& part_;
  DeformedShape ahead_;
  Points from_, to_;  // The eased animation at the frame's two ends.
  double frameStart_ = 0, fps_ = 0;
  double start_ = 0, end_ = 0, placed_ = 0;  // s, in the collision step.
  std::vector<int> touched_;
  std::vector<char> isTouched_;
};

}  // namespace pleat::realtime
