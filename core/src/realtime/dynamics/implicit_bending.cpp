#include "realtime/dynamics/implicit_bending.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/closest.hpp"
#include "model/rest_shape.hpp"
#include "realtime/dynamics/bending_solve.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

using Spans = ImplicitBending::Spans;

/// Anything less is rounding, and has no direction.
constexpr double kLeastTurn = 1e-12;

Spans spansOf(const RodJoint& joint, const Motion& motion) {
  const auto [a, b, c] = joint.particles;
  const Vec3d middle = motion.position(b);
  return {middle - motion.position(a), motion.position(c) - middle};
}

Vec3d excessOf(const RodJoint& joint, const Spans& spans) {
  const Vec3d turn = unitOrZero(spans[1]) - unitOrZero(spans[0]);
  return turn * (1 - joint.restTurn / std::max(norm(turn), kLeastTurn));
}

}  // namespace

void ImplicitBending::add(const Model& model, int body, ConstraintSystem& system) {
  const double allowed = model.tolerance * sizeOf(model, model.bodies[body]);  // m
  int number = 0;
  for (const RodJoint& rod : rodJointsOf(model, model.bodies[body])) {
    joints_.push_back({rod, model.bodies[body].material.damping, allowed, body, number++,
                       countOf(system.rows()), countOf(system.pushes())});
    for (int row = 0; row < 2; ++row) {
      system.addRow();
      for (const int particle : rod.particles) system.addTerm(particle);
    }
  }
}

// XPBD with damping, as for a segment.
void ImplicitBending::Joint::setRows(const Motion& motion, const JointMemory& memory, double lead,
                                     double seconds, double lag, ConstraintSystem& system) {
  const Spans now = spansOf(rod, motion);
  Spans tangents;
  std::array<double, 2> perLength{};
  for (int k = 0; k < 2; ++k) {
    const Vec3d span = memory.foreseen(k, lead);
    perLength[k] = 1 / std::sqrt(dot(span, span) + kTiny);
    tangents[k] = span * perLength[k];
  }
  const Vec3d turn = tangents[1] - tangents[0];
  axes[0] = norm(turn) > kLeastTurn ? unitOrZero(turn) : perpendicularTo(tangents[0]);
  axes[1] = unitOrZero(cross(tangents[0], axes[0]));
  swing = rod.restTurn < kStraight ? 1 : std::max(memory.load / (rod.restTurn + memory.load), kLeastTurn);

  const double perTime = 1 / (seconds + lag);
  // Drift is won back as growth. As excess it would load the spring against its damper, and count as energy.
  // The time that passes is twice the lead, which is none in a reading of the energy.
  const double regained = 2 * lead / (seconds + kStiffeningTime);
  for (int k = 0; k < 2; ++k) {
    const auto across = [&](int side) {
      return (axes[k] - tangents[side] * dot(axes[k], tangents[side])) * perLength[side];
    };
    const Vec3d first = across(0);
    const Vec3d second = across(1);
    std::ranges::copy(std::array{-first, first + second, -second}, &system.pushes()[firstTerm + 3 * k]);
    const double fraction = k == 0 ? 1 : swing;
    const double last = dot(memory.excess, axes[k]) * fraction;
    const double growth = dot(second, now[1] - memory.spans[1]) - dot(first, now[0] - memory.spans[0]) +
                          dot(memory.drift, axes[k]) * fraction * regained;
    excess[k] = last + growth;
    ConstraintSystem::Row& row = system.rows()[firstRow + k];
    row.give = perTime / (rod.stiffness * fraction * seconds);
    row.error = last * seconds * perTime + growth;
  }
}

// With J of mid-substep, J Δx is right to second order, and a tumble does not count as a bend.
void ImplicitBending::linearise(const Motion& motion, const Memory& memory, double seconds,
                                ConstraintSystem& system) {
  for (int k = 0; k < jointCount(); ++k)
    joints_[k].setRows(motion, memory[k], seconds / 2, seconds, joints_[k].damping, system);
}

void ImplicitBending::lineariseUndamped(const Motion& motion, const Memory& memory, double seconds,
                                        ConstraintSystem& system) {
  for (int k = 0; k < jointCount(); ++k) joints_[k].setRows(motion, memory[k], 0, seconds, 0, system);
}

void ImplicitBending::remember(const Motion& motion, double seconds, const ConstraintSystem& system,
                               Memory& memory) const {
  for (int k = 0; k < jointCount(); ++k) {
    const Joint& joint = joints_[k];
    const std::array turned{system.correction(joint.firstRow), system.correction(joint.firstRow + 1)};
    const Vec3d summed = joint.axes[0] * (joint.excess[0] - turned[0]) +
                         joint.axes[1] * ((joint.excess[1] - turned[1]) * joint.swing);
    const Spans now = spansOf(joint.rod, motion);
    auto& [spans, rates, excess, drift, load] = memory[k];
    rates = {(now[0] - spans[0]) * (1 / seconds), (now[1] - spans[1]) * (1 / seconds)};
    spans = now;
    excess = summed;
    drift = excessOf(joint.rod, now) - summed;
    load =
        std::abs(system.pull(joint.firstRow)) / (joint.rod.stiffness * seconds * (seconds + joint.damping));
  }
}

// A blow dents by its speed times the substep, so the square goes as a load over what the rate can bear.
double ImplicitBending::overload(const Motion& motion, const Memory& memory, double lead) const {
  double most = 0;
  for (int k = 0; k < jointCount(); ++k) {
    const Spans now = spansOf(joints_[k].rod, motion);
    for (int side = 0; side < 2; ++side) {
      const Vec3d dent = (now[side] - memory[k].foreseen(side, lead)) * (1 / joints_[k].allowedDent);
      most = std::max(most, dot(dent, dent));
    }
  }
  return most;
}

void ImplicitBending::forget(const Motion& motion, std::span<const char> marked, Memory& memory) const {
  for (int k = 0; k < jointCount(); ++k) {
    const RodJoint& joint = joints_[k].rod;
    const auto [a, b, c] = joint.particles;
    if ((marked[a] | marked[b] | marked[c]) == 0) continue;
    memory[k].spans = spansOf(joint, motion);
    memory[k].rates = {toVec3d(motion.v[b] - motion.v[a]), toVec3d(motion.v[c] - motion.v[b])};
  }
}

void ImplicitBending::stiffen(double ratio, const Motion& motion, Memory& memory) const {
  for (int k = 0; k < jointCount(); ++k) {
    const Spans now = spansOf(joints_[k].rod, motion);
    for (int side = 0; side < 2; ++side)
      memory[k].spans[side] += (now[side] - memory[k].spans[side]) * (1 - ratio);
  }
}

void ImplicitBending::handOver(const Memory& memory, Handover& bodies) const {
  for (int k = 0; k < jointCount(); ++k) bodies[joints_[k].body].joints.push_back(norm(memory[k].excess));
}

ImplicitBending::Memory ImplicitBending::takeUp(const Motion& motion, const Handover& earlier) const {
  Memory memory;
  for (const Joint& joint : joints_) {
    const Spans spans = spansOf(joint.rod, motion);
    Vec3d excess = excessOf(joint.rod, spans);
    const std::vector<double>& sizes = earlier[joint.body].joints;
    if (!sizes.empty()) excess = unitOrZero(excess) * std::min(norm(excess), sizes[joint.number]);
    memory.push_back({.spans = spans, .rates = {}, .excess = excess});
  }
  return memory;
}

}  // namespace pleat::realtime
