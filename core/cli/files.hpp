// Reading scenes and meshes. Failures throw std::runtime_error with the path and the cause.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "io/formats/mesh_file.hpp"
#include "runtime/runner.hpp"

namespace pleat::cli {

template <class T>
T orThrow(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

/// Arguments and scenes name files in UTF-8, which not every library on Windows assumes of a string.
inline std::filesystem::path pathFrom(std::string_view name) {
  return std::u8string(name.begin(), name.end());
}

[[noreturn]] void failOn(const std::filesystem::path& path, const std::string& action,
                         const std::error_code& error);

/// What `errno` holds.
std::error_code latestError();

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

}  // namespace pleat::cli
