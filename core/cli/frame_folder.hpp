// The folder of `run --out`, which holds the frames of one run at a time.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pleat::cli {

class FrameFolder {
 public:
  /// Creates the folder. Unless it then gets a file, it is removed again.
  FrameFolder(std::filesystem::path path, int lastFrame, int every);
  FrameFolder(const FrameFolder&) = delete;
  FrameFolder& operator=(const FrameFolder&) = delete;
  ~FrameFolder();

  [[nodiscard]] std::filesystem::path pathOf(int frame) const;

  /// Whether the run is to write a frame into this file.
  [[nodiscard]] bool claims(const std::filesystem::path& file) const;

  /// Finds the frames of earlier runs, which `spared` files are not. Throws if one of them is read-only.
  void findEarlierFrames(const std::vector<std::filesystem::path>& spared);

  /// Removes them, except for the first, which this run has replaced by now. Returns warnings.
  std::vector<std::string> removeEarlierFrames();

  void write(int frame, std::string_view text) const;

 private:
  [[nodiscard]] bool willWrite(const std::filesystem::path& name) const;

  std::filesystem::path path_;
  int lastFrame_;
  int every_;
  std::vector<std::filesystem::path> created_;  // Innermost first.
  std::vector<std::filesystem::path> present_;  // Whatever was in the folder under a frame's name.
  std::map<std::filesystem::path, std::optional<std::filesystem::perms>> earlier_;  // With their modes.
};

}  // namespace pleat::cli
