// What a step moves: the particles, and the rigid bodies that carry some of them.
#pragma once

#include <array>
#include <vector>

#include "geometry/transform.hpp"
#include "realtime/points.hpp"

namespace pleat::realtime {

/// A symmetric matrix, by rows.
using Symmetric = std::array<Vec3d, 3>;
inline Vec3d operator*(const Symmetric& m, const Vec3d& v) {
  return {dot(m[0], v), dot(m[1], v), dot(m[2], v)};
}

/// Constraints correct a rigid body as they do a particle: its pose at once, and its speed at the next
/// `Rigids::absorb`. An impulse times the step is a "push", in kg·m.
struct RigidMotion {
  Transform pose;         // From the start shape, with the centre of mass at zero.
  Vec3d velocity;         // m/s
  Vec3d angularMomentum;  // kg·m²/s
  double inverseMass = 0;
  Symmetric inverseInertia{};  // In world space.

  Vec3d turned;  // rad; the sum of this span's small turns, so that a contact can follow its point linearly.
  Vec3d pushes, twists;  // Since the last `absorb`.

  [[nodiscard]] Vec3d velocityAt(const Vec3d& arm) const {
    return velocity + cross(inverseInertia * angularMomentum, arm);
  }
  void push(const Vec3d& arm, const Vec3d& amount) {
    const Vec3d twist = cross(arm, amount);
    pose.translation += amount * inverseMass;
    turned += inverseInertia * twist;
    pushes += amount;
    twists += twist;
  }
};

struct Motion {
  Points x;
  Points v;
  std::vector<RigidMotion> rigids;

  /// Corrects a particle by what may be less than a float can add to its position. The rest goes straight
  /// into its velocity, or a heavy particle would not feel a weak spring.
  void nudge(int i, Point shift, float perSecond) {
    const Point moved = x[i] + shift;
    v[i] += (shift - (moved - x[i])) * perSecond;
    x[i] = moved;
  }
};

}  // namespace pleat::realtime
