// A number with its derivative. A gradient written over Vec3<Dual> yields its own exact derivative.
#pragma once

#include <cmath>

namespace pleat {

struct Dual {
  double value = 0;
  double slope = 0;

  Dual() = default;
  explicit Dual(double constant) : value(constant) {}
  Dual(double itsValue, double itsSlope) : value(itsValue), slope(itsSlope) {}

  friend Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope}; }
  friend Dual operator-(Dual a, Dual b) { return {a.value - b.value, a.slope - b.slope}; }
  friend Dual operator-(Dual a) { return {-a.value, -a.slope}; }
  friend Dual operator*(Dual a, Dual b) { return {a.value * b.value, a.slope * b.value + a.value * b.slope}; }
  friend Dual operator/(Dual a, Dual b) {
    return {a.value / b.value, (a.slope * b.value - a.value * b.slope) / (b.value * b.value)};
  }
  friend Dual min(Dual a, Dual b) { return b.value < a.value ? b : a; }
  friend Dual max(Dual a, Dual b) { return a.value < b.value ? b : a; }
  friend Dual sqrt(Dual a) {
    const double root = std::sqrt(a.value);
    return {root, a.slope / (2 * root)};
  }
};

}  // namespace pleat
