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

double atan2Degrees(double y, double x) {
  if (y == 0) return x < 0 ? 180 : 0;
  if (x < 0) return (y < 0 ? -180 : 180) - atan2Degrees(y, -x);
  // Adding a vector's length to its x halves its angle. Four times leaves under 6 degrees.
  constexpr int kHalvings = 4;
  for (int k = 0; k < kHalvings; ++k) x += std::sqrt(x * x + y * y);
  const double tangent = y / x;

  // Taylor series by Horner's rule; the first term left out is below 1e-19 of the sum.
  double series = 0;
  for (int n = 17; n > 0; n -= 2) series = 1.0 / n - tangent * tangent * series;
  return tangent * series * (1 << kHalvings) * (180 / std::numbers::pi);
}

}  // namespace pleat
