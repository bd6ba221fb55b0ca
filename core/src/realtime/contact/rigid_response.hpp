// How pushes move the contacts of rigid bodies within a substep, which is A λ for A = J M⁻¹ Jᵀ.
//
// A light particle under a heavy body is pushed back and forth by far more than it finally moves. So the
// pushes are summed here in doubles, and reach the floats of the motion only once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "realtime/contact/rigid_contact.hpp"

namespace pleat::realtime {

class RigidResponse {
 public:
  explicit RigidResponse(const Particles& particles) : particles_(particles) {}

  /// From here to `commit`, a contact is known by its place `k` among these.
  void begin(std::span<RigidContact* const> contacts, const Motion& motion);

  [[nodiscard]] Vec3d separation(std::size_t k) const;
  /// `amount` is in kg·m, on the contact's first side. The second gets the opposite.
  void push(std::size_t k, const Vec3d& amount);
  /// 1/kg: how far a unit push along `direction`, which may have any length, parts the contact that way.
  [[nodiscard]] double mobility(std::size_t k, const Vec3d& direction) const;

  /// Gives the motion all that was pushed, which makes up for 1 / `perSecond` seconds.
  void commit(float perSecond, Motion& motion);

 private:
  struct ParticleTerm {
    int particle;
    double weight;  // Negative on the second side.
    double give;    // 1/kg: that over its mass.
  };
  struct RigidTerm {
    int rigid;
    double sign;
    Vec3d arm;
  };
  /// A row of J.
  struct Row {
    Vec3d start;  // m: the separation at `begin`.
    int particleCount = 0, rigidCount = 0;
    std::array<ParticleTerm, 4> particles{};
    std::array<RigidTerm, 2> rigids{};
  };
  struct Body {
    double inverseMass;
    Symmetric inverseInertia;
    Vec3d pushes, twists;
    Vec3d turn;  // rad
  };

  const Particles& particles_;
  std::vector<Row> rows_;
  std::vector<Body> bodies_;
  std::vector<Vec3d> pushes_;  // kg·m per particle. All are zero after `commit`.
};

}  // namespace pleat::realtime
