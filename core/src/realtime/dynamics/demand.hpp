// What a scene's materials ask of the length of a step.
#pragma once

#include <algorithm>
#include <vector>

namespace pleat::realtime {

struct Demand {
  /// rad/s: how fast the springs and the hinges ring, each on its own.
  double springFrequency = 0;
  double hingeFrequency = 0;
  /// 1/s²: times the step squared, the strain at the top of a hanging body whose stiffness the step caps.
  double sagPerStepSquared = 0;
  /// Steps a second at which a cable bears its dead load without ringing sideways.
  double tautRate = 0;
  /// Steps a second at which the contacts of light particles bear the heaviest body.
  double loadRate = 0;
  /// rad/s: how fast the cells of soft bodies ring.
  double cellFrequency = 0;
  /// The cost of a step, in particles of cloth.
  double size = 0;

  friend Demand operator+(const Demand& a, const Demand& b) {
    return {std::max(a.springFrequency, b.springFrequency),
            std::max(a.hingeFrequency, b.hingeFrequency),
            std::max(a.sagPerStepSquared, b.sagPerStepSquared),
            std::max(a.tautRate, b.tautRate),
            std::max(a.loadRate, b.loadRate),
            std::max(a.cellFrequency, b.cellFrequency),
            a.size + b.size};
  }
};

/// Of one body's frequencies. The fastest fiftieth is left out, so that a few slivers do not set the step.
inline double highFrequency(std::vector<double> frequencies) {
  std::ranges::sort(frequencies);
  return frequencies.empty() ? 0 : frequencies[frequencies.size() * 49 / 50];
}

}  // namespace pleat::realtime
