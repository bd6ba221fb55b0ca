// The files of frames that `run` writes. Each is whole whenever the program is stopped.
#pragma once

#include <optional>

#include "app/exports/animation.hpp"
#include "cli/commands.hpp"
#include "cli/files.hpp"

namespace pleat::cli {

class FrameOutputs {
 public:
  /// Writes the start, so that a path that will not do is refused before the run. Both must outlive it.
  FrameOutputs(const RunOptions& options, const Runner& runner);

  /// Writes the runner's frame if it is an Nth.
  void afterFrame();
  /// Writes the last frame, if it has not been.
  void finish();

 private:
  void writeFrame();
  void writeSample();
  void saveAnimation();

  const RunOptions& options_;
  const Runner& runner_;
  std::optional<OutputFile> pointCache_;
  int samples_ = 0;
  std::optional<Animation> animation_;
  size_t savedFrames_ = 0;
};

}  // namespace pleat::cli
