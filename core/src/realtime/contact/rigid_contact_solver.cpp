#include "realtime/contact/rigid_contact_solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "realtime/contact/contact_law.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// Gauss–Seidel sweeps in one substep.
constexpr int kMaxRigidSweeps = 60;
/// Sweeps end when none moves a contact by more than this fraction of the deepest overlap,
constexpr double kRigidTolerance = 0.005;
/// or by more than this fraction of its gap, which is near what floats can show.
constexpr double kRigidResolution = 1e-5;
/// Of the gap. A slip this small leaves the anchor where it is, so that what the sweeps miss does not add up.
constexpr double kPlay = kRigidResolution / 2;

void write(std::vector<double>& values, std::size_t k, double normal, const Vec3d& tangential) {
  values[4 * k] = normal;
  for (int axis = 0; axis < 3; ++axis) values[4 * k + 1 + axis] = tangential[axis];
}

}  // namespace

void RigidContactSolver::solve(std::span<RigidContact* const> active, float seconds, double restitution,
                               Motion& motion) {
  active_ = active;
  response_.begin(active, motion);
  bearOutsideLoads();
  const double ratio = seconds / std::exchange(lastSeconds_, seconds);
  measure(true, unpushed_);
  double overlap = 0;  // m
  double deepest = 0;  // In gaps.
  for (std::size_t k = 0; k < active_.size(); ++k) {
    overlap = std::max(overlap, unpushed_[4 * k]);
    deepest = std::max(deepest, unpushed_[4 * k] / (active_[k]->softGap + kTiny));
  }
  maxPressing_ = kMaxLeverage * particles_.totalMass * overlap;
  warmStart(ratio * ratio);
  const double settled = std::max(kRigidTolerance * deepest, kRigidResolution);
  // While the pushes of an impact are still growing, contacts would slip and stick by turns, and hold up the
  // Subspace.
  const bool rebounds = std::ranges::any_of(active_, &RigidContact::rebounds);
  if (deepest > kTouch || rebounds) converge(settled, false);
  if (rebounds) rebound(restitution);
  converge(settled, true);
  takeBackExcess();
  for (std::size_t k = 0; k < active_.size(); ++k) {
    RigidContact* contact = active_[k];
    const Vec3d separation = response_.separation(k);
    const Vec3d slip = contact->slipAt(separation);
    contact->anchor = separation - slip * std::min(1.0, kPlay * contact->softGap / (norm(slip) + kTiny));
    // Other contacts may have pushed the cloth back from its anchor. If the anchor followed, a load on layers
    // would sink further in every substep.
    const double undone = contact->held - std::max(contact->target, dot(separation, contact->normal));
    contact->anchor += contact->normal * std::max(undone, 0.0);
  }
  response_.commit(1 / seconds, motion);
}

// What is not among these contacts, such as a pin or a fifth layer, pushes cloth back after they are solved.
// It can bear a heavy body only if each contact then pushes that cloth on to its anchor again, as a spring of
// stiffness m / h² would. That is one plain push. As a target for the sweeps it would move the heavy body
// just as far, and throw it, as soon as the cloth met a support among these contacts.
void RigidContactSolver::bearOutsideLoads() {
  for (std::size_t k = 0; k < active_.size(); ++k) {
    RigidContact* contact = active_[k];
    // The spring may lengthen by as much as it is long, so a contact that has not sunk is left to the sweeps.
    const double depth = contact->held - dot(response_.separation(k), contact->normal);
    contact->given = std::clamp(depth, 0.0, 2 * contact->sunk) / contact->mobility;
    if (contact->given > 0) response_.push(k, contact->normal * contact->given);
  }
}

// Poisson's law of impact: the pushes that stopped the approach are given again, times the restitution. That
// cannot add energy. Newton's law, which asks for a speed, can: a light body that rebounds beneath a heavy
// one would take it along.
void RigidContactSolver::rebound(double restitution) {
  takeBackExcess();
  for (std::size_t k = 0; k < active_.size(); ++k) {
    RigidContact* contact = active_[k];
    setPush(k, {contact->push.pressing * (1 + restitution), {}});
    contact->given += std::exchange(contact->push, {}).pressing;
  }
  measure(true, unpushed_);
  subspace_.clear();
}

void RigidContactSolver::measure(bool everySlip, std::vector<double>& residuals) const {
  residuals.resize(4 * active_.size());
  for (std::size_t k = 0; k < active_.size(); ++k) {
    const RigidContact* contact = active_[k];
    const Vec3d separation = response_.separation(k);
    const Vec3d slip = everySlip || contact->sticks ? contact->slipAt(separation) : Vec3d{};
    write(residuals, k, contact->target - dot(separation, contact->normal), -slip);
  }
}

// Sliding friction is not linear, so a leap can overshoot. Pushes λ add the kinetic energy ½ λᵀAλ − λᵀb, over
// the step squared. Scaling them all to where that is least keeps them within the law, and leaves it
// negative.
void RigidContactSolver::takeBackExcess() {
  measure(true, after_);
  double asked = 0;  // λᵀb
  double given = 0;  // λᵀAλ
  for (std::size_t k = 0; k < active_.size(); ++k) {
    const auto& [pressing, tangential] = active_[k]->push;
    const std::array parts{pressing, tangential.x, tangential.y, tangential.z};
    for (std::size_t j = 0; j < 4; ++j) {
      asked += parts[j] * unpushed_[4 * k + j];
      given += parts[j] * (unpushed_[4 * k + j] - after_[4 * k + j]);
    }
  }
  if (given <= std::max(asked, 0.0)) return;
  const double scale = std::max(asked, 0.0) / given;
  for (std::size_t k = 0; k < active_.size(); ++k)
    setPush(k, {active_[k]->push.pressing * scale, active_[k]->push.tangential * scale});
}

// Takes as much of the step as keeps every push within the law.
void RigidContactSolver::leap(std::span<const double> step) {
  const auto pushAfter = [&](std::size_t k, double fraction) {
    const auto& [pressing, tangential] = active_[k]->push;
    return Push{pressing + step[4 * k] * fraction,
                tangential + Vec3d{step[4 * k + 1], step[4 * k + 2], step[4 * k + 3]} * fraction};
  };
  const auto isLawful = [&](std::size_t k, double fraction) {
    const auto [pressing, tangential] = pushAfter(k, fraction);
    return pressing >= 0 && pressing <= std::max(maxPressing_, active_[k]->push.pressing) &&
           (!active_[k]->sticks || norm(tangential) <= active_[k]->friction * (pressing + active_[k]->given));
  };
  double fraction = 1;
  for (std::size_t k = 0; k < active_.size(); ++k) {
    if (isLawful(k, fraction)) continue;
    double lawful = 0;
    for (int round = 0; round < 30; ++round) {
      const double middle = (lawful + fraction) / 2;
      (isLawful(k, middle) ? lawful : fraction) = middle;
    }
  }
  for (std::size_t k = 0; k < active_.size(); ++k) {
    if (active_[k]->push.pressing + active_[k]->given > 0) setPush(k, pushAfter(k, fraction));
  }
}

// Repeats the last step's pushes, at the strength that fits best: after an impact that is none.
void RigidContactSolver::warmStart(double scale) {
  measure(false, before_);
  changes_.resize(before_.size());
  for (std::size_t k = 0; k < active_.size(); ++k) {
    RigidContact* contact = active_[k];
    const auto [pressing, tangential] = std::exchange(contact->push, {});
    const Vec3d along = (tangential - contact->normal * dot(tangential, contact->normal)) * scale;
    if (pressing > 0) setPush(k, {pressing * scale, along});
    write(changes_, k, pressing * scale, along);
  }
  measure(false, after_);
  subspace_.clear();
  leap(subspace_.step(changes_, before_, after_));
}

void RigidContactSolver::converge(double settled, bool withFriction) {
  for (int sweep = 1;; ++sweep) {
    measure(false, before_);
    bool isLinear = true;
    double largest = 0;  // In gaps, squared.
    for (std::size_t k = 0; k < active_.size(); ++k) {
      RigidContact* contact = active_[k];
      const Push old = contact->push;
      isLinear &= press(k, withFriction);
      const double pressing = contact->push.pressing - old.pressing;
      const Vec3d tangential = contact->push.tangential - old.tangential;
      write(changes_, k, pressing, tangential);
      const double scale = contact->mobility / (contact->softGap + kTiny);
      largest = std::max(largest, (pressing * pressing + dot(tangential, tangential)) * scale * scale);
    }
    workDone += 3 * cost::kRigidContact * countOf(active_);
    if (largest <= settled * settled || sweep == kMaxRigidSweeps) return;
    if (isLinear) {
      measure(false, after_);
      leap(subspace_.step(changes_, before_, after_));
      takeBackExcess();
    } else {
      subspace_.clear();
    }
  }
}

void RigidContactSolver::setPush(std::size_t k, const Push& push) {
  RigidContact& contact = *active_[k];
  const Vec3d more =
      contact.normal * (push.pressing - contact.push.pressing) + (push.tangential - contact.push.tangential);
  response_.push(k, more);
  contact.push = push;
}

// Revises this step's push, whose total obeys the law (Catto 2005). Returns whether the contact is as it was:
// open, sticking or sliding.
bool RigidContactSolver::press(std::size_t k, bool withFriction) {
  RigidContact& contact = *active_[k];
  const Push old = contact.push;
  const Vec3d& normal = contact.normal;
  const double pressing =
      std::clamp(old.pressing + (contact.target - dot(response_.separation(k), normal)) / contact.mobility,
                 0.0, maxPressing_);
  if (pressing == 0 && old.pressing == 0 && contact.given == 0) return true;
  setPush(k, {pressing, old.tangential});
  const bool pressesAsBefore = (pressing > 0) == (old.pressing > 0);
  if (!withFriction) return !std::exchange(contact.sticks, false) && pressesAsBefore;

  const Vec3d slip = contact.slipAt(response_.separation(k));
  const Vec3d wanted = old.tangential - slip * (1 / response_.mobility(k, slip));
  const double size = norm(wanted);
  const double grip = contact.friction * (pressing + contact.given);
  const bool stuck = std::exchange(contact.sticks, size < grip);
  const Vec3d tangential = contact.sticks ? wanted : wanted * (grip / (size + kTiny));
  setPush(k, {pressing, tangential});
  return pressesAsBefore && contact.sticks == stuck;
}

}  // namespace pleat::realtime
