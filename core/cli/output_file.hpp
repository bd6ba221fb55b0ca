// Writing a file without harm to the one that it replaces. Failures throw std::runtime_error with the path
// and the cause.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>

namespace pleat::cli {

/// The absolute path of the file that writing to `path` would make or change, with all links followed.
std::filesystem::path resolved(const std::filesystem::path& path);

/// The mode of the file at `path`, if there is one. Refuses a folder, and a file that is read-only.
std::optional<std::filesystem::perms> checkReplaceable(const std::filesystem::path& path);

/// It is written as a hidden draft beside its path, which `publish` renames. A draft that is never published
/// is removed. A device or a pipe cannot be replaced, and is written directly.
class OutputFile {
 public:
  /// It gets the mode of the file that it replaces or, failing that, `mode`.
  explicit OutputFile(std::filesystem::path path, std::optional<std::filesystem::perms> mode = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Reaches the file before it returns.
  void write(std::string_view text);
  void overwriteStart(std::string_view text);

  /// Puts the file in its place. It can still be written to.
  void publish();

 private:
  void throwIfFailed() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;  // Empty if there is none.
  std::ofstream stream_;
};

/// The file appears complete or not at all.
void writeWhole(const std::filesystem::path& path, std::string_view text,
                std::optional<std::filesystem::perms> mode = {});

}  // namespace pleat::cli
