// Our own sine and cosine: the standard library's differ in their last bits between platforms.
#pragma once

namespace pleat {

struct SinCos {
  double sin, cos;
};

/// Exact at multiples of 90 degrees, and within a few units of rounding elsewhere.
SinCos sinCosDegrees(double degrees);

}  // namespace pleat
