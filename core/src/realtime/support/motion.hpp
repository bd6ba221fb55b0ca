// What a substep moves: the particles, and the rigid bodies that carry some of them.
#pragma once

#include <array>
#include <vector>

#include "geometry/transform.hpp"
#include "realtime/support/points.hpp"

namespace pleat::realtime {

/// A symmetric matrix, by rows.
using Symmetric = std::array<Vec3d, 3>;
inline Vec3d operator*(const Symmetric& m, const Vec3d& v) {
  return {dot(m[0], v), dot(m[1], v), dot(m[2], v)};
}
inline Symmetric inverseOf(const Symmetric& m) {
  const double determinant = dot(m[0], cross(m[1], m[2]));
  return {cross(m[1], m[2]) / determinant, cross(m[2], m[0]) / determinant, cross(m[0], m[1]) / determinant};
}

/// Constraints correct a rigid body as they do a particle: its pose at once, and its speed at the next
/// `RigidBodies::updateVelocities`. An impulse times the substep is a "push", in kg·m.
struct RigidMotion {
  Transform pose;         // From the start shape, with the centre of mass at zero.
  Vec3d velocity;         // m/s
  Vec3d angularMomentum;  // kg·m²/s
  double inverseMass = 0;
  Symmetric inverseInertia{};  // In world space.

  Vec3d turned;  // rad; the sum of this collision step's small turns, so that a contact can follow its point
                 // linearly.
  Vec3d pushes, twists;  // Since its velocities were last updated.

  [[nodiscard]] Vec3d velocityAt(const Vec3d& arm) const {
    return velocity + cross(inverseInertia * angularMomentum, arm);
  }
  void push(const Vec3d& arm, const Vec3d& amount) { pushAndTwist(amount, cross(arm, amount)); }
  void pushAndTwist(const Vec3d& amount, const Vec3d& twist) {
    pose.translation += amount * inverseMass;
    turned += inverseInertia * twist;
    pushes += amount;
    twists += twist;
  }
};

/// A short substep moves a particle by less than a float can add to its position. So a position is x + fine,
/// where `fine` gathers what rounding has left out of x (Kahan 1965). Collisions see x alone.
struct Motion {
  Points x, fine;
  Points v;
  Points impulses;  // N·s, to be added to the velocities by the next substep.
  std::vector<RigidMotion> rigids;
  /// N·s, in the last frame that was taken: what has been put on each particle of a pin or an obstacle. It
  /// moves nothing.
  Points borne;

  [[nodiscard]] Vec3d position(int i) const { return toVec3d(x[i]) + toVec3d(fine[i]); }
  void setPosition(int i, const Vec3d& position) {
    x[i] = toPoint(position);
    fine[i] = toPoint(position - toVec3d(x[i]));
  }
  /// From particle a to particle b.
  [[nodiscard]] Point between(int a, int b) const { return (x[b] - x[a]) + (fine[b] - fine[a]); }

  /// Corrects a particle's position, and its velocity by as much in 1 / `perSecond` seconds.
  void nudge(int i, Point shift, float perSecond) {
    v[i] += shift * perSecond;
    addCompensated(x[i], fine[i], shift);
  }

  static void addCompensated(Point& sum, Point& remainder, Point term) {
    const Point wanted = term + remainder;
    const Point next = sum + wanted;
    remainder = wanted - (next - sum);
    sum = next;
  }

  void archive(auto& archive) { archive(x, fine, v, impulses, rigids, borne); }
};

}  // namespace pleat::realtime
