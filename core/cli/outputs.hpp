// The files that `run` writes. Each is whole whenever the program is stopped.
#pragma once

#include <optional>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/frame_folder.hpp"
#include "cli/output_file.hpp"
#include "io/exports/animation.hpp"

namespace pleat::cli {

class RunOutputs {
 public:
  /// Writes the start of every output, or else throws and has changed nothing. `inputs` are the files that
  /// the run was made from. `options` and `runner` must outlive it.
  RunOutputs(const RunOptions& options, const Runner& runner,
             const std::vector<std::filesystem::path>& inputs);

  /// About what was in the folder of frames.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Writes the row of statistics, and the runner's frame if it is an Nth. The step took `ms`.
  void afterFrame(const FrameReport& report, double ms);
  /// Writes the last frame, if it has not been.
  void finish();

 private:
  void beginAnimation();
  /// Returns the inputs, and the outputs other than frames.
  [[nodiscard]] std::vector<std::filesystem::path> refuseClashes(
      std::vector<std::filesystem::path> taken) const;
  void writeStart();
  [[nodiscard]] std::string frameText() const;
  void writeFrame();
  void writeSample();
  void writeAnimation(OutputFile& file);
  void saveAnimation();

  const RunOptions& options_;
  const Runner& runner_;
  std::optional<FrameFolder> folder_;  // Before the files, whose drafts may lie in it.
  std::optional<OutputFile> stats_;
  std::optional<OutputFile> pointCache_;
  int samples_ = 0;
  std::optional<Animation> animation_;
  size_t savedFrames_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace pleat::cli
