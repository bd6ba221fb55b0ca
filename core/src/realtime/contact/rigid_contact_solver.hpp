// Solves the contacts of rigid bodies for one substep. Their pushes λ obey the complementarity problem
//
//   0 ≤ λₙ  ⊥  (A λ − b)ₙ ≥ 0,     |λₜ| ≤ μ λₙ,
//
// where b is the overlap and slip before any push, and A λ what the pushes undo of them. One sweep cannot
// pass a heavy body's weight through a light one. So this runs projected Gauss–Seidel to convergence,
// warm-started from the last substep (Catto 2005), and sped up by a Subspace.
#pragma once

#include <span>
#include <vector>

#include "realtime/attachments/handle.hpp"
#include "realtime/broad_phase/pair.hpp"
#include "realtime/contact/subspace.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// kg·m: an impulse times the substep, along the normal and across it.
struct Push {
  double pressing = 0;
  Vec3d tangential;
};

struct RigidContact {
  Pair pair;
  Handle first, second;
  Vec3d offset;  // Added to the handles' difference, it gives the separation of the closest points.
  Vec3d normal;
  Vec3d linearisedAt, anchor;  // As in Contacts.
  double gap = 0, softGap = 0, friction = 0;
  bool onBorder = false;
  bool mayRebound = false;
  bool isActive = true;  // In the latest substep. If not, its anchor misses what that has pushed.
  double slideSquared = 0;
  int group = 0;  // The same for contacts that may repeat one another.

  // Of the current substep.
  Vec3d unpushed;       // Its separation before any push,
  double distance = 0;  // and that along the normal, m.
  double target = 0;    // m, from where the last substep truly left it,
  double held = 0;      // and from its anchor.
  double sunk = 0;      // m, from its anchor to there.
  double mobility = 0;  // 1/kg
  bool rebounds = false;
  double given = 0;  // kg·m of pressing, besides `push`, that the sweeps cannot take back.
  Push push;
  bool sticks = false;
  const RigidContact* previousOfGroup = nullptr;  // Among the active ones.

  [[nodiscard]] Vec3d separation(const Motion& motion) const {
    return first.position(motion) - second.position(motion) + offset;
  }
  /// m: how far it has moved across its normal since `anchor`, if it is now at `separation`.
  [[nodiscard]] Vec3d slipAt(const Vec3d& separation) const {
    const Vec3d since = separation - anchor;
    return since - normal * dot(since, normal);
  }
  [[nodiscard]] double mobilityAlong(const Vec3d& direction, const Particles& particles,
                                     const Motion& motion) const {
    return first.mobility(direction, particles, motion) + second.mobility(direction, particles, motion);
  }
};

class RigidContactSolver {
 public:
  explicit RigidContactSolver(const Particles& particles) : particles_(particles) {}

  /// Pushes each contact towards its target, and leaves it its push and its new anchor. If any `rebounds`,
  /// all do.
  void solve(std::span<RigidContact* const> active, float seconds, double restitution, Motion& motion);

  void archive(auto& archive) { archive(lastSeconds_); }

 private:
  /// Lists b − A λ. Slip counts only where a contact sticks, unless `everySlip`.
  void measure(const Motion& motion, bool everySlip, std::vector<double>& residuals) const;
  void bearOutsideLoads(float perSecond, Motion& motion);
  void rebound(double restitution, float perSecond, Motion& motion);
  void warmStart(double scale, float perSecond, Motion& motion);
  void converge(double settled, bool withFriction, float perSecond, Motion& motion);
  bool press(RigidContact& contact, bool withFriction, float perSecond, Motion& motion) const;
  void leap(std::span<const double> step, float perSecond, Motion& motion);
  void takeBackExcess(float perSecond, Motion& motion);
  void apply(const RigidContact& contact, const Vec3d& amount, float perSecond, Motion& motion) const;
  void setPush(RigidContact& contact, const Push& push, float perSecond, Motion& motion) const;

  const Particles& particles_;
  std::span<RigidContact* const> active_;
  float lastSeconds_ = 1;   // The substep that the contacts' pushes are for.
  double maxPressing_ = 0;  // kg·m, in this substep.
  Subspace subspace_;
  /// Four for each active contact: along its normal, then x, y and z.
  std::vector<double> changes_, unpushed_, before_, after_;
};

}  // namespace pleat::realtime
