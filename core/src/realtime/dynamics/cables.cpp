#include "realtime/dynamics/cables.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/closest.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

constexpr int kMaxPasses = 6;
/// Passes end when no node needs more than this many times the mass that it has.
constexpr double kToleratedOverload = 1.25;

Vec3d spanOf(const Edge& ends, const Motion& motion) {
  return motion.position(ends[1]) - motion.position(ends[0]);
}

}  // namespace

void Cables::solve(float seconds, Motion& motion, Memory& memory) {
  if (segments_.empty()) return;
  overload_ = std::max(overload_, bending_.overload(motion, memory.joints, seconds));
  measure(motion, memory, seconds, seconds);
  centreCompressed(motion, memory, seconds);
  findErrors(seconds, memory);
  bending_.linearise(motion, memory.joints, seconds, system_);
  for (int pass = 1;; ++pass) {
    system_.solve(motion);
    const bool revised = pass < kMaxPasses && (reviseLimits() || reviseTies());
    if (!revised && (pass > kMaxPasses + 1 || !steadyNodes())) break;
  }
  system_.apply(1 / seconds, particles_, motion);

  const std::span rows = system_.rows();
  for (int k = 0; k < countOf(segments_); ++k)
    memory.segments[k].extension = segments_[k].extension - system_.correction(k);
  bending_.remember(motion, seconds, system_, memory.joints);
  for (int tie = 0; tie < countOf(ties_); ++tie) {
    for (int axis = 0; axis < 3 && ties_[tie]->pin != nullptr; ++axis) {
      const int row = rowOf(tie, axis);
      motion.borne[ties_[tie]->particle] += toPoint(rows[row].direction * (system_.pull(row) / seconds));
    }
  }
}

// A contact dents a stiff cable only until this solve. To pull along the dent would stretch the straightened
// cable.
Vec3d Cables::bearingOf(int segment, const Motion& motion, const Memory& memory, double lead) const {
  const Segment& own = segments_[segment];
  return own.joint < 0 ? spanOf(own.particles, motion) : memory.joints[own.joint].foreseen(own.side, lead);
}

void Cables::measure(const Motion& motion, const Memory& memory, double lead, double seconds) {
  const std::span rows = system_.rows();
  for (int k = 0; k < countOf(segments_); ++k) {
    Segment& segment = segments_[k];
    const Vec3d bearing = bearingOf(k, motion, memory, lead);
    const double length = std::sqrt(dot(bearing, bearing) + kTiny);
    rows[k].direction = bearing * (1 / length);
    const double pushed = dot(rows[k].direction, spanOf(segment.particles, motion) - bearing);
    segment.extension = length + pushed - segment.length - memory.segments[k].slack;
  }
  for (int tie = 0; tie < countOf(ties_); ++tie) {
    const Attachment& own = *ties_[tie];
    for (int axis = 0; axis < 3; ++axis) {
      rows[rowOf(tie, axis)] = {axis < own.axisCount ? own.axes[axis] : Vec3d{},
                                leastGive_ + own.compliance / (seconds * seconds)};
    }
  }
  for (ConstraintSystem::Node& node : system_.nodes())
    node.inverseMass = particles_.inverseMass[node.particle];
}

// A force along a segment's latest direction resists its turn, by tension × h, which keeps a whip stable.
// Under compression it would drive the turn instead, and a stiff wire would ring ever louder. So there it
// acts along the direction of mid-substep, where it does no work unless the length changes.
void Cables::centreCompressed(const Motion& motion, const Memory& memory, double seconds) {
  for (int k = 0; k < countOf(segments_); ++k) {
    if (memory.segments[k].extension >= 0) continue;
    const auto [a, b] = segments_[k].particles;
    Vec3d midway = bearingOf(k, motion, memory, seconds / 2);
    if (segments_[k].joint < 0) midway -= toVec3d(motion.v[b] - motion.v[a]) * (seconds / 2);
    system_.rows()[k].direction = midway * (1 / std::sqrt(dot(midway, midway) + kTiny));
  }
}

// XPBD with damping, for a pull p that shortens its segment by Δ: Δ + give × p = error.
void Cables::findErrors(double seconds, const Memory& memory) {
  for (int k = 0; k < countOf(segments_); ++k) {
    Segment& segment = segments_[k];
    const Material& material = *segment.material;
    const double perTime = 1 / (seconds + material.damping);
    const double growth = segment.extension - memory.segments[k].extension;
    ConstraintSystem::Row& row = system_.rows()[k];
    row.give = segment.give = segment.compliance * perTime * (1 / seconds);
    row.error = segment.error = (segment.extension * seconds + growth * material.damping) * perTime;
    segment.atLimit = false;
    if (!material.strainLimit) continue;
    const double limit = (1 - kStrainLimitMargin) * *material.strainLimit * segment.length;
    segment.beyondLimit = segment.extension + memory.segments[k].slack - limit;
    // Friction against a heavy body pulls a light node back out after each solve, by less in shorter
    // substeps.
    if (limit > 0) overload_ = std::max(overload_, segment.beyondLimit / (kStrainLimitMargin * limit));
  }
}

// A segment is at its limit when that takes more pull than its material gives there. Returns whether any has
// changed.
bool Cables::reviseLimits() {
  bool changed = false;
  for (int k = 0; k < countOf(segments_); ++k) {
    Segment& segment = segments_[k];
    if (!segment.material->strainLimit) continue;
    const bool atLimit = system_.pull(k) * segment.give > segment.error - segment.beyondLimit;
    changed |= std::exchange(segment.atLimit, atLimit) != atLimit;
    system_.rows()[k].give = atLimit ? leastGive_ : segment.give;
    system_.rows()[k].error = atLimit ? segment.beyondLimit : segment.error;
  }
  return changed;
}

// A tie that would pull harder than it may keeps to that pull, and opens. With a vast give, a row's pull is
// its error over that give, whatever the others do. Returns whether any has opened.
bool Cables::reviseTies() {
  constexpr double kVastGive = 1e20;  // 1/kg
  bool changed = false;
  for (int tie = 0; tie < countOf(ties_); ++tie) {
    for (int axis = 0; axis < 3 && ties_[tie]->isDriven; ++axis) {
      ConstraintSystem::Row& row = system_.rows()[rowOf(tie, axis)];
      const double pull = system_.pull(rowOf(tie, axis));
      if (row.give == kVastGive || std::abs(pull) <= ties_[tie]->maxPush) continue;
      row.give = kVastGive;
      row.error = std::copysign(ties_[tie]->maxPush, pull) * kVastGive;
      changed = true;
    }
  }
  return changed;
}

// A pull straightens a kink, and overshoots if the node is too light for the substep. A zigzag needs the most
// mass, N, and a longer wave s N, with s = sin²(π × segment / wavelength). Implicit bending holds that wave
// back as a mass s² B would, so the nodes need only the most of s N − s² B.
double Cables::neededMassOf(int segment) const {
  const Segment& own = segments_[segment];
  const double zigzag = kMassPerPull * std::abs(system_.pull(segment)) / own.length;
  if (own.joint < 0) return zigzag;
  const double bracing = 8 / (bending_.giveOf(own.joint, system_) * own.length * own.length);
  const double worst = std::min(zigzag / (2 * bracing), 1.0);
  return worst * (zigzag - worst * bracing);
}

// Shorter substeps are asked for, and meanwhile a node is given the inertia that it needs (Andrews et al.
// 2017). Returns whether any was too light.
bool Cables::steadyNodes() {
  const std::span nodes = system_.nodes();
  neededMasses_.assign(nodes.size(), 0);
  for (int k = 0; k < countOf(segments_); ++k) {
    const double needed = neededMassOf(k);
    for (const int node : segments_[k].nodes) neededMasses_[node] += needed;
  }
  bool changed = false;
  for (int k = 0; k < countOf(nodes); ++k) {
    const double overload = neededMasses_[k] * nodes[k].inverseMass;
    overload_ = std::max(overload_, overload);
    if (overload <= kToleratedOverload) continue;
    nodes[k].inverseMass = 1 / neededMasses_[k];
    changed = true;
  }
  return changed;
}

void Cables::forget(const Motion& motion, std::span<const char> marked, Memory& memory) const {
  bending_.forget(motion, marked, memory.joints);
  for (int k = 0; k < countOf(segments_); ++k) {
    const Edge& ends = segments_[k].particles;
    if ((marked[ends[0]] | marked[ends[1]]) != 0)
      memory.segments[k].extension = extensionOf(k, motion, memory);
  }
}

Cables::Memory Cables::takeUp(const Motion& motion, const Handover& earlier) const {
  return {std::vector<SegmentMemory>(segments_.size()), bending_.takeUp(motion, earlier)};
}

double Cables::extensionOf(int segment, const Motion& motion, const Memory& memory) const {
  const Vec3d bearing = bearingOf(segment, motion, memory, 0);
  const double pushed = dot(unitOrZero(bearing), spanOf(segments_[segment].particles, motion) - bearing);
  return norm(bearing) + pushed - segments_[segment].length - memory.segments[segment].slack;
}

void Cables::stiffen(double ratio, const Motion& motion, Memory& memory) const {
  bending_.stiffen(ratio, motion, memory.joints);
  for (int k = 0; k < countOf(segments_); ++k)
    memory.segments[k].slack += (extensionOf(k, motion, memory) - memory.segments[k].extension) * (1 - ratio);
}

// With the extensions e, that is ½ eᵀ (compliance + h² J M⁻¹ Jᵀ)⁻¹ e. What a contact leaves in a few segments
// is undone by the next solve with far less force than the material's own stiffness would give.
double Cables::energy(const Motion& motion, const Memory& memory, double seconds) {
  measure(motion, memory, 0, seconds);
  bending_.lineariseUndamped(motion, memory.joints, seconds, system_);
  for (int k = 0; k < countOf(segments_); ++k) {
    system_.rows()[k].give = segments_[k].compliance / (seconds * seconds);
    system_.rows()[k].error = segments_[k].extension;
  }
  system_.solve(motion);
  double sum = 0;
  for (int row = 0; row < countOf(system_.rows()); ++row)
    sum += system_.rows()[row].error * system_.pull(row);
  return sum / (2 * seconds * seconds);
}

}  // namespace pleat::realtime
