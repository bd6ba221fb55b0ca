// Minimises ½ uᵀKu − bᵀu subject to Ju ≤ c, by an active set (Raghupathi 2006, section 5.2).
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "linalg/linear_system.hpp"

namespace pleat {

/// A row of J, with its c.
struct ConstraintRow {
  std::vector<std::pair<int, Vec3d>> entries;
  double bound = 0;
  double give = 0;  // Its entry of L: an active row may exceed its bound by this times its multiplier.
  bool isEquality = false;
  double guess = 0;  // Of its multiplier.

  [[nodiscard]] double excess(const Vectors& u) const {
    double sum = -bound;
    for (const auto& [i, entry] : entries) sum += dot(entry, u[i]);
    return sum;
  }
};

/// Solves K u + Jᵀλ = b and J u − L λ = c, for rows that are all equalities.
class SaddlePointSolver {
 public:
  enum class Kind : std::uint8_t { Schur, ConjugateGradients, BiconjugateGradients };

  /// `system` is K and b.
  SaddlePointSolver(const LinearSystem& system, Kind kind, double tolerance);
  ~SaddlePointSolver();

  /// Starts from the `u` and `multipliers` that it is given.
  Convergence solve(std::span<const ConstraintRow* const> rows, Vectors& u,
                    std::span<double> multipliers) const;

 private:
  struct Matrices;
  std::unique_ptr<Matrices> matrices_;
  Kind kind_;
  double tolerance_;
};

struct ActiveSetSettings {
  /// Which rows change sets when several are wrong.
  enum class Swap : std::uint8_t { AllWhileItHelps, One, All };
  Swap swap = Swap::AllWhileItHelps;
  int maxIterations = 0;
  int maxToggles = 0;  // A row that changes sets more often is dropped.
};

struct ActiveSetResult {
  std::vector<double> multipliers;  // Zero for a row that is not active.
  int iterations = 0;
  int solverIterations = 0;
  int active = 0;
  int dropped = 0;
  bool converged = false;
};

/// `u` comes in as a guess. The first active set is the rows with a guessed multiplier or, if there are none,
/// the rows that `u` breaks.
ActiveSetResult solveByActiveSet(const SaddlePointSolver& solver, std::span<const ConstraintRow> rows,
                                 const ActiveSetSettings& settings, Vectors& u);

}  // namespace pleat
