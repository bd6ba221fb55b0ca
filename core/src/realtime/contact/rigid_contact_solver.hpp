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

#include "realtime/contact/rigid_response.hpp"
#include "realtime/contact/subspace.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

class RigidContactSolver {
 public:
  explicit RigidContactSolver(const Particles& particles) : particles_(particles), response_(particles) {}

  /// Pushes each contact towards its target, and leaves it its push and its new anchor. If any `rebounds`,
  /// all do.
  void solve(std::span<RigidContact* const> active, float seconds, double restitution, Motion& motion);

  void archive(auto& archive) { archive(lastSeconds_); }

 private:
  /// Lists b − A λ. Slip counts only where a contact sticks, unless `everySlip`.
  void measure(bool everySlip, std::vector<double>& residuals) const;
  void bearOutsideLoads();
  void rebound(double restitution);
  void warmStart(double scale);
  void converge(double settled, bool withFriction);
  /// `k` is a contact's place among the active ones.
  bool press(std::size_t k, bool withFriction);
  void setPush(std::size_t k, const Push& push);
  void leap(std::span<const double> step);
  void takeBackExcess();

  const Particles& particles_;
  std::span<RigidContact* const> active_;
  float lastSeconds_ = 1;   // The substep that the contacts' pushes are for.
  double maxPressing_ = 0;  // kg·m, in this substep.
  RigidResponse response_;
  Subspace subspace_;
  /// Four for each active contact: along its normal, then x, y and z.
  std::vector<double> changes_, unpushed_, before_, after_;
};

}  // namespace pleat::realtime
