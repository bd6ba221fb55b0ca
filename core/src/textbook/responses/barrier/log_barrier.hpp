// The energy that keeps two features apart in an interior point method.
#pragma once

#include <cmath>

namespace pleat {

/// −ρ log d up to half the cutoff. From there its force goes on along its tangent, which reaches zero exactly
/// at the cutoff. (The slides have no cutoff, so that every vertex would repel every other.)
struct LogBarrier {
  double rho = 0;     // kg·m², since the cost that it is part of has no time in it.
  double cutoff = 0;  // m

  [[nodiscard]] double energy(double d) const {
    if (d >= cutoff) return 0;
    return 2 * d > cutoff ? slope() * (cutoff - d) * (cutoff - d) / 2
                          : rho * (0.5 - std::log(2 * d / cutoff));
  }

  [[nodiscard]] double force(double d) const {
    if (d >= cutoff) return 0;
    return 2 * d > cutoff ? slope() * (cutoff - d) : rho / d;
  }

  /// The force f = force(free + f · inverseMass), on a pair that would otherwise end `free` apart.
  [[nodiscard]] double balance(double free, double inverseMass) const {
    if (free >= cutoff) return 0;
    const double outer = slope() * (cutoff - free) / (1 + slope() * inverseMass);
    if (outer < force(cutoff / 2)) return outer;
    return (std::sqrt(free * free + 4 * rho * inverseMass) - free) / (2 * inverseMass);
  }

 private:
  [[nodiscard]] double slope() const { return 4 * rho / (cutoff * cutoff); }
};

}  // namespace pleat
