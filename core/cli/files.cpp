#include "cli/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "io/limits.hpp"

namespace pleat::cli {

namespace fs = std::filesystem;

void failOn(const fs::path& path, const std::string& action, const std::error_code& error) {
  throw std::runtime_error(path.string() + ": cannot " + action + ": " + error.message());
}

std::error_code latestError() { return {errno, std::generic_category()}; }

std::string readFile(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) failOn(path, "read", std::make_error_code(std::errc::is_a_directory));
  std::ifstream file(path, std::ios::binary);
  if (!file) failOn(path, "read", latestError());
  // A pipe has no size to ask for, so read until just past the limit, which the parsers then report.
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (file && bytes.size() <= limits::kFileBytes) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block, 0, file.gcount());
  }
  if (file.bad()) failOn(path, "read", latestError());
  return bytes;
}

ReadFile filesIn(const fs::path& folder, std::vector<fs::path>* filesRead) {
  return [folder, filesRead](std::string path) -> Result<std::string> {
    std::ranges::replace(path, '\\', '/');  // As a scene written on Windows has it.
    const fs::path full = folder / pathFrom(path);
    if (filesRead) filesRead->push_back(full);
    try {
      return readFile(full);
    } catch (const std::runtime_error& error) {
      return Error{error.what()};
    }
  };
}

LoadOptions optionsForScene(const std::string& path, const std::vector<std::string>& overrides) {
  return {.fileName = path, .readFile = filesIn(pathFrom(path).parent_path()), .overrides = overrides};
}

Runner loadRunner(const std::string& scenePath, const std::vector<std::string>& overrides,
                  std::vector<fs::path>* filesRead) {
  if (hasMeshExtension(scenePath)) {
    throw std::runtime_error(scenePath +
                             R"(: this is a mesh, not a scene; name it as a body's "mesh" in one)");
  }
  return orThrow(Runner::load(readFile(pathFrom(scenePath)),
                              {scenePath, filesIn(pathFrom(scenePath).parent_path(), filesRead), overrides}));
}

void createFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) failOn(path, "create the folder", error);
}

}  // namespace pleat::cli
