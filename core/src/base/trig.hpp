// Our own trigonometry: the standard library's differs in its last bits between platforms.
#pragma once

namespace pleat {

struct SinCos {
  double sin, cos;
};

/// Exact at multiples of 90 degrees, and within a few units of rounding elsewhere.
SinCos sinCosDegrees(double degrees);

/// The angle from the x axis to (x, y), from -180 to 180, within a few units of rounding.
double atan2Degrees(double y, double x);

}  // namespace pleat
