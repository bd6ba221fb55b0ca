// All of Pleat's file access. Failures throw std::runtime_error with the path and the cause.
#pragma once

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "app/formats/mesh_file.hpp"
#include "app/runner.hpp"

namespace pleat::cli {

template <class T>
T orThrow(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

std::string readFile(const std::filesystem::path& path);

/// Reads paths that are absolute, or relative to `folder`.
ReadFile filesIn(const std::filesystem::path& folder,
                 std::vector<std::filesystem::path>* filesRead = nullptr);

/// Finds meshes relative to the scene's file.
LoadOptions optionsForScene(const std::string& path, const std::vector<std::string>& overrides = {});

/// Adds the path of each mesh to `filesRead`.
Runner loadRunner(const std::string& scenePath, const std::vector<std::string>& overrides = {},
                  std::vector<std::filesystem::path>* filesRead = nullptr);

void createFolder(const std::filesystem::path& path);

class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  /// Reaches the file before it returns.
  void write(std::string_view text);
  void overwriteStart(std::string_view text);

 private:
  void throwIfFailed() const;

  std::filesystem::path path_;
  std::ofstream stream_;
};

/// The file appears complete or not at all.
void writeWhole(const std::filesystem::path& path, std::string_view text);

}  // namespace pleat::cli
