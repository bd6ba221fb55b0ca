#include "realtime/dynamics/bending_solve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/rest_shape.hpp"

namespace pleat::realtime {
namespace {

/// m/s². It only sets the scale of an error, which must not vanish with the scene's gravity.
constexpr double kStandardGravity = 9.81;

std::vector<Quad> particlesOf(const std::vector<Stencil>& stencils) {
  std::vector<Quad> all(stencils.size());
  std::ranges::transform(stencils, all.begin(), &Stencil::particles);
  return all;
}

}  // namespace

BendingSolve::BendingSolve(const Model& model, const Body& body, std::vector<Stencil> stencils, double gain,
                           Shape shape)
    : stencils_(std::move(stencils)),
      rows_(particlesOf(stencils_)),
      matrix_(rows_),
      shape_(shape),
      weight_(gain / 2),  // The stiffest modes then have (ω h)² × gain = 2, which is half the stable limit.
      allowed_(model.tolerance * sizeOf(model, body)),
      allowedEnergy_(std::accumulate(model.masses.begin(), model.masses.end(), 0.0) * kStandardGravity *
                     allowed_),
      masses_(matrix_.particles().size()),
      kinks_(masses_.size()),
      restKinks_(masses_.size()),
      stretches_(masses_.size()),
      velocities_(masses_.size()) {}

void BendingSolve::tune(double seconds, const Particles& particles, const Points& x, Points& smoothed,
                        Memory& memory) {
  constexpr double kHeadroom = 1.25;  // So that a slightly longer substep needs no new factor either.
  // The springs of a curved cable also stand in for its resistance to twist. Shorter substeps follow them
  // better, but stiffen them only as far as their length asks.
  if (shape_ == Shape::SmoothCable)
    seconds = std::max(seconds, seconds_ / std::max(std::sqrt(error_ / allowed_), kHeadroom));
  // A factor for a substep up to twice as long is stable too, and spares a new one.
  bool fits = seconds <= seconds_ && 2 * seconds > seconds_;
  for (int row = 0; row < countOf(masses_); ++row) {
    const int i = matrix_.particles()[row];
    const double mass = particles.inverseMass[i] > 0 ? particles.mass[i] : 0;
    fits &= std::exchange(masses_[row], mass) == mass;
  }
  if (fits) return;
  const double before = compliance();
  seconds_ = kHeadroom * seconds;
  matrix_.clear();
  for (int k = 0; k < countOf(stencils_); ++k) {
    const Quad& rows = rows_[k];
    const auto& [own, weights, stiffness] = stencils_[k];
    for (int a = 0; a < 4; ++a) {
      for (int b = 0; b < 4; ++b) {
        if (rows[b] > rows[a] || masses_[rows[a]] == 0 || masses_[rows[b]] == 0) continue;
        matrix_.entry(rows[a], rows[b]) += compliance() * stiffness * weights[a] * weights[b];
      }
    }
  }
  matrix_.factorise(masses_);
  workDone += static_cast<Work>(bandwidth() * static_cast<double>(matrix_.entryCount()) / 2);
  if (shape_ == Shape::Flat && compliance() < before) keepForces(compliance() / before, smoothed, memory);
  if (shape_ == Shape::SmoothCable && before > 0)
    keepStretches(std::min(compliance() / before, 1.0), particles.rest, x, memory);
}

// With s smaller by `ratio`, the same force takes that much less stretch, and the slack takes up the rest. z
// is then whatever leaves y where it was.
void BendingSolve::keepForces(double ratio, Points& smoothed, Memory& memory) {
  for (int row = 0; row < countOf(masses_); ++row) {
    if (masses_[row] == 0) continue;
    const int i = matrix_.particles()[row];
    memory[i].slack += toPoint(kinks_[row] * (1 - ratio));
    memory[i].offset = toPoint(kinks_[row] * -ratio);
    smoothed[i] -= memory[i].offset;
  }
  findKinks(smoothed);
  for (int row = 0; row < countOf(masses_); ++row) {
    if (masses_[row] > 0) memory[matrix_.particles()[row]].offset += toPoint(kinks_[row]);
  }
}

// A curved cable has no z, so its y does move; see RodBending::keepMoments.
void BendingSolve::keepStretches(double ratio, const Points& rest, const Points& x, Memory& memory) {
  findKinks(rest);
  for (int row = 0; row < countOf(masses_); ++row) restKinks_[row] = norm(kinks_[row]);
  findKinks(x);
  for (int row = 0; row < countOf(masses_); ++row) {
    const double slack = norm(kinks_[row]) - restKinks_[row] - stretches_[row] * ratio;
    memory[matrix_.particles()[row]].slack = toPoint({slack, 0, 0});
  }
}

// That is (M + s K)⁻¹ s K x, which is small and so keeps its precision.
void BendingSolve::findKinks(const Points& x) {
  std::ranges::fill(kinks_, Vec3d{});
  for (int k = 0; k < countOf(stencils_); ++k) {
    const auto& [own, weights, stiffness] = stencils_[k];
    Vec3d bend;
    for (int j = 1; j < 4; ++j) bend += toVec3d(x[own[j]] - x[own[0]]) * weights[j];
    for (int j = 0; j < 4; ++j) kinks_[rows_[k][j]] += bend * (compliance() * stiffness * weights[j]);
  }
  matrix_.solve(kinks_);
}

void BendingSolve::smoothRest(Points& rest) {
  if (shape_ != Shape::SmoothCable) return;
  findKinks(rest);
  for (int row = 0; row < countOf(masses_); ++row) {
    rest[matrix_.particles()[row]] -= toPoint(kinks_[row]);
    restKinks_[row] = norm(kinks_[row]);
  }
}

void BendingSolve::lookAhead(Points& x, const Points& v, float lead) const {
  for (const int i : matrix_.particles()) x[i] += v[i] * lead;
}

void BendingSolve::smooth(Points& x, const Memory& memory) {
  if (seconds_ == 0) return;
  if (shape_ == Shape::Flat) {
    for (const int i : matrix_.particles()) x[i] -= memory[i].slack;
  }
  findKinks(x);
  for (int row = 0; row < countOf(masses_); ++row) {
    const int i = matrix_.particles()[row];
    Vec3d& kink = kinks_[row];
    if (masses_[row] > 0) kink -= toVec3d(memory[i].offset);
    x[i] -= toPoint(kink);
    if (shape_ != Shape::SmoothCable) continue;
    stretches_[row] = norm(kink) - std::max(restKinks_[row] + memory[i].slack[0], 0.0);
    kink = kink * (stretches_[row] / (norm(kink) + kTiny));
  }
}

double BendingSolve::springEnergy() const {
  double sum = 0;
  for (int row = 0; row < countOf(masses_); ++row) sum += masses_[row] * dot(kinks_[row], kinks_[row]);
  return sum > 0 ? sum / (2 * compliance()) : 0;
}

// By the chain rule, a particle gets its spring's pull, and Pᵀ times whatever is not balanced at y.
void BendingSolve::solve(Points& impulses, double seconds, Memory& memory) {
  const double perLength = seconds / compliance();  // 1/s: the speed that a spring of 1 m gives.
  for (int row = 0; row < countOf(masses_); ++row)
    velocities_[row] = toVec3d(impulses[matrix_.particles()[row]]) + kinks_[row] * (perLength * masses_[row]);
  matrix_.solve(velocities_);
  double fastest = 0;  // Squared.
  for (int row = 0; row < countOf(masses_); ++row) {
    if (masses_[row] == 0) continue;
    const int i = matrix_.particles()[row];
    const Vec3d change = velocities_[row] - kinks_[row] * perLength;
    impulses[i] = toPoint(change * masses_[row]);
    fastest = std::max(fastest, dot(change, change));
    // Newton's step, less what damping may have added to the stiffness.
    if (shape_ == Shape::Flat)
      memory[i].offset += toPoint(velocities_[row] * (1 / (2 * weight_ * perLength)));
  }
  error_ = std::sqrt(fastest) / perLength;
}

// Under a steady load, a spring's length and its energy both fall with h².
double BendingSolve::neededRate() const {
  return std::sqrt(std::max(error_ / allowed_, springEnergy() / allowedEnergy_)) / seconds_;
}

}  // namespace pleat::realtime
