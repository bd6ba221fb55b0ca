#pragma once

#include <cmath>
#include <cstdint>
#include <random>

#include "base/vec3.hpp"

namespace pleat::test {

/// Draws by arithmetic alone, so that a seed means the same scene on every platform.
class PortableDice {
 public:
  explicit PortableDice(std::uint32_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() % 10000) / 9999;
  }
  int upTo(int most) { return static_cast<int>(engine_() % (most + 1)); }
  bool chance(double share) { return between(0, 1) < share; }

  /// Evenly on a logarithmic scale.
  double scaled(double low, double high) {
    double value = low;
    double factor = high / low;
    for (int bit = 0; bit < 8; ++bit) {
      factor = std::sqrt(factor);
      if (chance(0.5)) value *= factor;
    }
    return value;
  }

  Vec3d inCube(double half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
  Vec3d direction() {
    const Vec3d v = inCube(1);
    return v / (norm(v) + 1e-9);
  }

 private:
  std::mt19937 engine_;
};

}  // namespace pleat::test
