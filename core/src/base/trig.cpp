#include "base/trig.hpp"

#include <cmath>
#include <numbers>

namespace pleat {

SinCos sinCosDegrees(double degrees) {
  // Both reductions are exact in floating point, and leave at most 45 degrees.
  const double withinTurn = std::fmod(degrees, 360.0);
  const double quarters = std::round(withinTurn / 90);
  const double x = (withinTurn - 90 * quarters) * (std::numbers::pi / 180);

  // Taylor series by Horner's rule; the first term left out is below 1e-19.
  double s = 1;
  double c = 1;
  for (int n = 18; n > 0; n -= 2) {
    s = 1 - s * x * x / (n * (n + 1));
    c = 1 - c * x * x / (n * (n - 1));
  }
  s *= x;

  switch (static_cast<int>(quarters) & 3) {
    case 0:
      return {s, c};
    case 1:
      return {c, -s};
    case 2:
      return {-s, -c};
    default:
      return {-c, s};
  }
}

}  // namespace pleat
