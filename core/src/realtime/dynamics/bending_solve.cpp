#include "realtime/dynamics/bending_solve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/rest_shape.hpp"

namespace pleat::realtime {
namespace {

/// Numbers the particles level by level from one end of each piece, so that neighbours get near numbers
/// (Cuthill and McKee 1969). Particles are counted from the body's first.
std::vector<int> bandOrder(const std::vector<std::vector<int>>& neighbours) {
  std::vector<int> order;
  std::vector<char> visits(neighbours.size());
  const auto spreadFrom = [&](int start, char visit) {
    std::size_t next = order.size();
    order.push_back(start);
    visits[start] = visit;
    for (; next < order.size(); ++next) {
      for (const int other : neighbours[order[next]]) {
        if (std::exchange(visits[other], visit) != visit) order.push_back(other);
      }
    }
  };
  for (int i = 0; i < countOf(neighbours); ++i) {
    if (visits[i] != 0 || neighbours[i].empty()) continue;
    const std::size_t before = order.size();
    spreadFrom(i, 1);
    const int farEnd = order.back();
    order.resize(before);
    spreadFrom(farEnd, 2);
  }
  return order;
}

}  // namespace

BendingSolve::BendingSolve(const Model& model, const Body& body, std::vector<Stencil> stencils, double gain)
    : stencils_(std::move(stencils)),
      weight_(gain / 2),  // The stiffest modes then have (ω h)² × gain = 2, which is half the stable limit.
      allowed_(model.tolerance * sizeOf(model, body)) {
  std::vector<std::vector<int>> neighbours(body.particleCount);
  for (Stencil& stencil : stencils_) {
    for (int& i : stencil.particles) i -= body.firstParticle;
    for (const int i : stencil.particles) {
      for (const int j : stencil.particles) {
        if (std::ranges::find(neighbours[i], j) == neighbours[i].end()) neighbours[i].push_back(j);
      }
    }
  }
  order_ = bandOrder(neighbours);
  std::vector<int> rowOf(body.particleCount);
  for (int row = 0; row < countOf(order_); ++row) rowOf[order_[row]] = row;
  rowStart_ = {0};
  for (int row = 0; row < countOf(order_); ++row) {
    int first = row;
    for (const int other : neighbours[order_[row]]) first = std::min(first, rowOf[other]);
    rowStart_.push_back(rowStart_.back() + (row - first + 1));
    order_[row] += body.firstParticle;
  }
  for (Stencil& stencil : stencils_) {
    for (int& i : stencil.particles) i = rowOf[i];
  }
  masses_.resize(order_.size());
  velocities_.resize(order_.size());
}

void BendingSolve::tune(double seconds, const Particles& particles) {
  // A factor for a substep up to twice as long is stable too, and spares a new one.
  bool fits = seconds <= seconds_ && 2 * seconds > seconds_;
  for (int row = 0; row < countOf(order_); ++row) {
    const double mass = particles.inverseMass[order_[row]] > 0 ? particles.mass[order_[row]] : 0;
    fits &= std::exchange(masses_[row], mass) == mass;
  }
  if (fits) return;
  seconds_ = 1.25 * seconds;
  factor_.assign(rowStart_.back(), 0);
  for (const auto& [rows, weights, stiffness] : stencils_) {
    for (int a = 0; a < 4; ++a) {
      for (int b = 0; b < 4; ++b) {
        if (rows[b] > rows[a] || masses_[rows[a]] == 0 || masses_[rows[b]] == 0) continue;
        entry(rows[a], rows[b]) += weight_ * seconds_ * seconds_ * stiffness * weights[a] * weights[b];
      }
    }
  }
  factorise();
  workDone += static_cast<Work>(bandwidth() * static_cast<double>(rowStart_.back()) / 2);
}

void BendingSolve::factorise() {
  for (int row = 0; row < countOf(order_); ++row) {
    const int first = firstColumn(row);
    for (int column = first; column < row; ++column) {
      double sum = 0;
      for (int k = std::max(first, firstColumn(column)); k < column; ++k)
        sum += entry(row, k) * entry(column, k);
      entry(row, column) -= sum;
    }
    double pivot = entry(row, row) + masses_[row];
    for (int column = first; column < row; ++column) {
      const double unscaled = entry(row, column);
      entry(row, column) *= entry(column, column);
      pivot -= unscaled * entry(row, column);
    }
    // No pivot is under its row's mass, unless by rounding.
    entry(row, row) = masses_[row] > 0 ? 1 / std::max(pivot, masses_[row]) : 0;
  }
}

void BendingSolve::solve(Points& impulses) {
  Vec3d* v = velocities_.data();
  for (int row = 0; row < countOf(order_); ++row) {
    const double* entries = &factor_[rowStart_[row]];
    Vec3d sum = toVec3d(impulses[order_[row]]);
    for (int column = firstColumn(row); column < row; ++column) sum -= v[column] * *entries++;
    v[row] = sum;
  }
  for (int row = 0; row < countOf(order_); ++row) v[row] = v[row] * entry(row, row);
  for (int row = countOf(order_) - 1; row >= 0; --row) {
    const double* entries = &factor_[rowStart_[row]];
    const Vec3d own = v[row];
    for (int column = firstColumn(row); column < row; ++column) v[column] -= own * *entries++;
    if (masses_[row] > 0) impulses[order_[row]] = toPoint(own * masses_[row]);
  }
}

// The error is α h |Δv|, and under a steady load it falls with h².
double BendingSolve::neededRate() const {
  double squared = 0;
  for (const Vec3d& change : velocities_) squared = std::max(squared, dot(change, change));
  return std::sqrt(weight_ * std::sqrt(squared) / (seconds_ * allowed_));
}

}  // namespace pleat::realtime
