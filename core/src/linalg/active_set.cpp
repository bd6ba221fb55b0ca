// Algorithm 2 of Raghupathi 2006. It returns to step 12 after a swap; the printed step 2 would reset the set.
#include <algorithm>
#include <limits>

#include "base/trace.hpp"
#include "linalg/quadratic_programme.hpp"

namespace pleat {
namespace {

/// In the units of u. A row that is broken by less is satisfied, or it would toggle on rounding.
constexpr double kSlack = 1e-7;

/// Swaps of all wrong rows that may pass without leaving fewer than ever before.
constexpr int kPatience = 3;

enum class Set : std::uint8_t { Active, Inactive, Dropped };

Convergence solveActive(const SaddlePointSolver& solver, std::span<const ConstraintRow> rows,
                        std::span<const Set> sets, Vectors& u, std::span<double> multipliers) {
  std::vector<const ConstraintRow*> active;
  std::vector<double> theirs;
  for (size_t r = 0; r < rows.size(); ++r) {
    if (sets[r] != Set::Active) continue;
    active.push_back(&rows[r]);
    theirs.push_back(multipliers[r]);
  }
  const Convergence solve = solver.solve(active, u, theirs);
  for (size_t r = 0, next = 0; r < rows.size(); ++r)
    multipliers[r] = sets[r] == Set::Active ? theirs[next++] : 0;
  return solve;
}

/// Those that pull (eq. 5.10), and those that are ignored and broken (eq. 5.11).
std::vector<int> wrongRows(std::span<const ConstraintRow> rows, std::span<const Set> sets, const Vectors& u,
                           std::span<const double> multipliers) {
  std::vector<int> wrong;
  for (int r = 0; r < std::ssize(rows); ++r) {
    if (sets[r] == Set::Active ? !rows[r].isEquality && multipliers[r] < 0
                               : sets[r] == Set::Inactive && rows[r].excess(u) > kSlack)
      wrong.push_back(r);
  }
  return wrong;
}

}  // namespace

ActiveSetResult solveByActiveSet(const SaddlePointSolver& solver, std::span<const ConstraintRow> rows,
                                 const ActiveSetSettings& settings, Vectors& u) {
  using enum ActiveSetSettings::Swap;
  const bool guessed = std::ranges::any_of(rows, [](const ConstraintRow& row) { return row.guess > 0; });
  ActiveSetResult result;
  std::vector<Set> sets;
  for (const ConstraintRow& row : rows) {
    const bool active = row.isEquality || (guessed ? row.guess > 0 : row.excess(u) > kSlack);
    sets.push_back(active ? Set::Active : Set::Inactive);
    result.multipliers.push_back(row.guess);
  }
  std::vector<int> toggles(rows.size());
  size_t fewestWrong = std::numeric_limits<size_t>::max();
  int patience = 0;
  while (true) {
    const Convergence solve = solveActive(solver, rows, sets, u, result.multipliers);
    result.solverIterations += solve.iterations;
    std::vector<int> wrong = wrongRows(rows, sets, u, result.multipliers);
    result.converged = wrong.empty() && solve.converged;
    trace::number("wrong rows", static_cast<double>(wrong.size()));
    trace::iteration("active set", {}, solve.residual);
    if (++result.iterations >= settings.maxIterations || wrong.empty()) break;

    // The thesis swaps them all, which can cycle. Swapping only the first cannot (Murty 1974), but is slow,
    // so by default that waits until the other stops making progress (Júdice and Pires 1994).
    patience = wrong.size() < fewestWrong ? kPatience : patience - 1;
    fewestWrong = std::min(fewestWrong, wrong.size());
    if (settings.swap == One || (settings.swap == AllWhileItHelps && patience < 0)) wrong.resize(1);
    for (const int r : wrong) {
      sets[r] = sets[r] == Set::Active ? Set::Inactive : Set::Active;
      if (++toggles[r] > settings.maxToggles) sets[r] = Set::Dropped;  // Section 5.2.7.2.
    }
  }
  result.active = static_cast<int>(std::ranges::count(sets, Set::Active));
  result.dropped = static_cast<int>(std::ranges::count(sets, Set::Dropped));
  return result;
}

}  // namespace pleat
