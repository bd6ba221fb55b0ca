// Impact zone optimisation (Wang, GAMES103, lecture 9): the state nearest to the predicted one in which every
// collision found so far keeps its gap. Its methods differ only in how they look for that state.
#pragma once

#include <functional>
#include <span>

#include "textbook/response.hpp"
#include "textbook/responses/collisions.hpp"

namespace pleat {

/// C(x) ≤ 0, with the weights and the normal of the impact, so that it is linear. The normal points to the
/// side that the first feature started on. (The slides print b₂x₁ for b₂x₂, and leave out the thickness.)
struct GapConstraint {
  Contact contact;
  double least = 0;        // m
  double inverseMass = 0;  // 1/kg; never zero.
  int crowding = 1;        // The most constraints that share one of its particles.

  [[nodiscard]] double violation(const Vectors& x) const { return least - contact.gap(x); }
};

/// The greatest violation, as a fraction of its contact's thickness.
double worstViolation(std::span<const GapConstraint> constraints, const Vectors& x);

/// Moves `x` towards meeting the constraints, and returns its iterations. It is called again, with further
/// constraints after the old ones, whenever that has caused new collisions.
using ZoneSolver = std::function<int(std::span<const GapConstraint>, Vectors& x)>;

class ZoneOptimisation {
 public:
  explicit ZoneOptimisation(const Options& options)
      : margin_(options.number("margin")), maxRounds_(options.count("maxRounds")) {}

  /// Its own, followed by `others`.
  static std::vector<Parameter> parametersWith(std::vector<Parameter> others);

  Correction run(const Step& step, Detector& detector, Motion& motion, const ZoneSolver& solve) const;

 private:
  double margin_;
  int maxRounds_;
};

}  // namespace pleat
