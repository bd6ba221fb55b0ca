// The direct solve that lets stiff sheets and cables bend truly at an ordinary substep.
//
// Bending rings as the inverse square of the cell, so explicit substeps would have to be thousands of times
// shorter. Its impulses j are instead turned into velocities as in linearly implicit Euler,
//
//   (M + α h² K) Δv = j,
//
// where K is a constant matrix that is at least as stiff as the body (Bergou et al. 2006), and is factored
// only when the substep or the pins change. K has no part in a translation, so momentum is kept. At rest the
// body is where its true stiffness puts it, but for α h² × each particle's acceleration by the other forces.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// A term of K: stiffness × weights weightsᵀ. A stencil of three particles has a last weight of zero.
struct Stencil {
  Quad particles{};
  std::array<double, 4> weights{};
  double stiffness = 0;  // N/m
};

class BendingSolve {
 public:
  /// `gain` is what damping multiplies the stiffness by, at most.
  BendingSolve(const Model& model, const Body& body, std::vector<Stencil> stencils, double gain);

  /// Call before the first solve, and whenever the substep or the pinned particles have changed.
  void tune(double seconds, const Particles& particles);

  /// Replaces the body's `impulses` by M Δv, but for those that its pins bear.
  void solve(Points& impulses);

  /// 1/s: the rate of solves that would have kept the error of the last one within the tolerance.
  [[nodiscard]] double neededRate() const;

  /// The mean number of entries in a row of the factor.
  [[nodiscard]] double bandwidth() const { return static_cast<double>(rowStart_.back()) / countOf(order_); }
  [[nodiscard]] Work cost() const { return cost::kMatrixEntry * static_cast<Work>(rowStart_.back()); }

  void archive(auto& archive) { archive(factor_, masses_, seconds_); }

 private:
  /// The factor is stored by rows, each from its first entry that is not zero to the diagonal.
  [[nodiscard]] int firstColumn(int row) const {
    return row + 1 - static_cast<int>(rowStart_[row + 1] - rowStart_[row]);
  }
  double& entry(int row, int column) { return factor_[rowStart_[row + 1] - 1 - (row - column)]; }
  void factorise();

  std::vector<Stencil> stencils_;  // Of rows, in place of particles.
  double weight_;                  // α
  double allowed_;                 // m
  std::vector<int> order_;         // The particle of each row.
  std::vector<std::size_t> rowStart_;
  std::vector<double> factor_;  // L of L D Lᵀ, with 1 / D on its diagonal.
  std::vector<double> masses_;  // kg per row; zero if pinned.
  std::vector<Vec3d> velocities_;
  double seconds_ = 0;  // That it is factored for.
};

}  // namespace pleat::realtime
