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

}  // namespace

void RigidContactSolver::solve(std::span<RigidContact* const> active, float seconds, double restitution,
                               Motion& motion) {
  active_ = active;
  bearOutsideLoads(1 / seconds, motion);
  const double ratio = seconds / std::exchange(lastSeconds_, seconds);
  measure(motion, true, unpushed_);
  double overlap = 0;  // m
  double deepest = 0;  // In gaps.
  for (std::size_t k = 0; k < active_.size(); ++k) {
    overlap = std::max(overlap, unpushed_[4 * k]);
    deepest = std::max(deepest, unpushed_[4 * k] / (active_[k]->softGap + kTiny));
  }
  maxPressing_ = kMaxLeverage * particles_.totalMass * overlap;
  warmStart(ratio * ratio, 1 / seconds, motion);
  const double settled = std::max(kRigidTolerance * deepest, kRigidResolution);
  // While the pushes of an impact are still growing, contacts would slip and stick by turns, and hold up the
  // Subspace.
  const bool rebounds = std::ranges::any_of(active_, &RigidContact::rebounds);
  if (deepest > kTouch || rebounds) converge(settled, false, 1 / seconds, motion);
  if (rebounds) rebound(restitution, 1 / seconds, motion);
  converge(settled, true, 1 / seconds, motion);
  takeBackExcess(1 / seconds, motion);
  for (RigidContact* contact : active_) {
    const Vec3d separation = contact->separation(motion);
    const Vec3d slip = contact->slipAt(separation);
    contact->anchor = separation - slip * std::min(1.0, kPlay * contact->softGap / (norm(slip) + kTiny));
    // Other contacts may have pushed the cloth back from its anchor. If the anchor followed, a load on layers
    // would sink further in every substep.
    const double undone = contact->held - std::max(contact->target, dot(separation, contact->normal));
    contact->anchor += contact->normal * std::max(undone, 0.0);
  }
}

// What is not among these contacts, such as a pin or a fifth layer, pushes cloth back after they are solved.
// It can bear a heavy body only if each contact then pushes that cloth on to its anchor again, as a spring of
// stiffness m / h² would. That is one plain push. As a target for the sweeps it would move the heavy body
// just as far, and throw it, as soon as the cloth met a support among these contacts.
void RigidContactSolver::bearOutsideLoads(float perSecond, Motion& motion) {
  for (RigidContact* contact : active_) {
    // The spring may lengthen by as much as it is long, so a contact that has not sunk is left to the sweeps.
    const double depth = contact->held - dot(contact->separation(motion), contact->normal);
    contact->given = std::clamp(depth, 0.0, 2 * contact->sunk) / contact->mobility;
    if (contact->given > 0) apply(*contact, contact->normal * contact->given, perSecond, motion);
  }
}

// Poisson's law of impact: the pushes that stopped the approach are given again, times the restitution. That
// cannot add energy. Newton's law, which asks for a speed, can: a light body that rebounds beneath a heavy
// one would take it along.
void RigidContactSolver::rebound(double restitution, float perSecond, Motion& motion) {
  takeBackExcess(perSecond, motion);
  for (RigidContact* contact : active_) {
    setPush(*contact, {contact->push.pressing * (1 + restitution), {}}, perSecond, motion);
    contact->given += std::exchange(contact->push, {}).pressing;
  }
  measure(motion, true, unpushed_);
  subspace_.clear();
}

void RigidContactSolver::measure(const Motion& motion, bool everySlip, std::vector<double>& residuals) const {
  residuals.clear();
  for (const RigidContact* contact : active_) {
    const Vec3d separation = contact->separation(motion);
    const Vec3d slip = everySlip || contact->sticks ? contact->slipAt(separation) : Vec3d{};
    residuals.insert(residuals.end(),
                     {contact->target - dot(separation, contact->normal), -slip.x, -slip.y, -slip.z});
  }
}

// Sliding friction is not linear, so a leap can overshoot. Pushes λ add the kinetic energy ½ λᵀAλ − λᵀb, over
// the step squared. Scaling them all to where that is least keeps them within the law, and leaves it
// negative.
void RigidContactSolver::takeBackExcess(float perSecond, Motion& motion) {
  measure(motion, true, after_);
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
  for (RigidContact* contact : active_)
    setPush(*contact, {contact->push.pressing * scale, contact->push.tangential * scale}, perSecond, motion);
}

// Takes as much of the step as keeps every push within the law.
void RigidContactSolver::leap(std::span<const double> step, float perSecond, Motion& motion) {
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
  for (std::size_t j = 0; j < step.size(); ++j)
    fraction = std::min(
        fraction, kMaxCorrectionSpeed / (std::abs(step[j]) * active_[j / 4]->mobility * perSecond + kTiny));
  for (std::size_t k = 0; k < active_.size(); ++k) {
    if (isLawful(k, fraction)) continue;
    double lawful = 0;
    for (int round = 0; round < 30; ++round) {
      const double middle = (lawful + fraction) / 2;
      (isLawful(k, middle) ? lawful : fraction) = middle;
    }
  }
  for (std::size_t k = 0; k < active_.size(); ++k) {
    if (active_[k]->push.pressing + active_[k]->given > 0)
      setPush(*active_[k], pushAfter(k, fraction), perSecond, motion);
  }
}

// Repeats the last step's pushes, at the strength that fits best: after an impact that is none.
void RigidContactSolver::warmStart(double scale, float perSecond, Motion& motion) {
  measure(motion, false, before_);
  changes_.clear();
  for (RigidContact* contact : active_) {
    const auto [pressing, tangential] = std::exchange(contact->push, {});
    const Vec3d along = (tangential - contact->normal * dot(tangential, contact->normal)) * scale;
    if (pressing > 0) setPush(*contact, {pressing * scale, along}, perSecond, motion);
    changes_.insert(changes_.end(), {pressing * scale, along.x, along.y, along.z});
  }
  measure(motion, false, after_);
  subspace_.clear();
  leap(subspace_.step(changes_, before_, after_), perSecond, motion);
}

void RigidContactSolver::converge(double settled, bool withFriction, float perSecond, Motion& motion) {
  for (int sweep = 1;; ++sweep) {
    measure(motion, false, before_);
    changes_.clear();
    bool isLinear = true;
    double largest = 0;  // In gaps, squared.
    for (RigidContact* contact : active_) {
      const Push old = contact->push;
      isLinear &= press(*contact, withFriction, perSecond, motion);
      const double pressing = contact->push.pressing - old.pressing;
      const Vec3d tangential = contact->push.tangential - old.tangential;
      changes_.insert(changes_.end(), {pressing, tangential.x, tangential.y, tangential.z});
      const double scale = contact->mobility / (contact->softGap + kTiny);
      largest = std::max(largest, (pressing * pressing + dot(tangential, tangential)) * scale * scale);
    }
    workDone += 6 * cost::kRigidContact * countOf(active_);
    if (largest <= settled * settled || sweep == kMaxRigidSweeps) return;
    if (isLinear) {
      measure(motion, false, after_);
      leap(subspace_.step(changes_, before_, after_), perSecond, motion);
      takeBackExcess(perSecond, motion);
    } else {
      subspace_.clear();
    }
  }
}

void RigidContactSolver::setPush(RigidContact& contact, const Push& push, float perSecond,
                                 Motion& motion) const {
  const Vec3d more =
      contact.normal * (push.pressing - contact.push.pressing) + (push.tangential - contact.push.tangential);
  apply(contact, more, perSecond, motion);
  contact.push = push;
}

void RigidContactSolver::apply(const RigidContact& contact, const Vec3d& amount, float perSecond,
                               Motion& motion) const {
  contact.first.push(amount, perSecond, particles_, motion);
  contact.second.push(-amount, perSecond, particles_, motion);
}

// Revises this step's push, whose total obeys the law (Catto 2005). Returns whether the contact is as it was:
// open, sticking or sliding.
bool RigidContactSolver::press(RigidContact& contact, bool withFriction, float perSecond,
                               Motion& motion) const {
  const Push old = contact.push;
  const Vec3d& normal = contact.normal;
  const double pressing =
      std::clamp(old.pressing + (contact.target - dot(contact.separation(motion), normal)) / contact.mobility,
                 0.0, maxPressing_);
  if (pressing == 0 && old.pressing == 0 && contact.given == 0) return true;
  setPush(contact, {pressing, old.tangential}, perSecond, motion);
  const bool pressesAsBefore = (pressing > 0) == (old.pressing > 0);
  if (!withFriction) return !std::exchange(contact.sticks, false) && pressesAsBefore;

  const Vec3d slip = contact.slipAt(contact.separation(motion));
  const double slipLength = norm(slip);
  Vec3d tangential = old.tangential;
  if (slipLength > 0) tangential -= slip / contact.mobilityAlong(slip / slipLength, particles_, motion);
  const double grip = contact.friction * (pressing + contact.given);
  const bool stuck = std::exchange(contact.sticks, norm(tangential) < grip);
  tangential = tangential * std::min(1.0, grip / (norm(tangential) + kTiny));
  setPush(contact, {pressing, tangential}, perSecond, motion);
  return pressesAsBefore && contact.sticks == stuck;
}

}  // namespace pleat::realtime
