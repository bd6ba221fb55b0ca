// Stepping a scene to its end against the clock, for `run` and `bench`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "runtime/runner.hpp"

namespace pleat::cli {

struct Playback {
  std::vector<double> ms;  // Wall time of each frame's step.
  double substepSum = 0;
  int unresolvedFrames = 0;
  std::vector<Count> counts;  // After the last frame.
  bool diverged = false;

  /// The mean over the frames of something summed over them.
  [[nodiscard]] double perFrame(double sum) const {
    return ms.empty() ? 0 : sum / static_cast<double>(ms.size());
  }
  [[nodiscard]] double meanMs() const;
};

/// Calls `afterFrame(report, ms)` outside the timed part. Prints progress, warnings and divergence.
Playback play(Runner& runner, const std::string& label, const Console& console,
              const std::function<void(const FrameReport&, double)>& afterFrame);

/// The least value that `percent` of them do not exceed; 0 of none.
double percentile(std::vector<double> values, int percent);

}  // namespace pleat::cli
