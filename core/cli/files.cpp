#include "cli/files.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "app/limits.hpp"

namespace pleat::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, const std::string& action, const std::error_code& error) {
  throw std::runtime_error(path.string() + ": cannot " + action + ": " + error.message());
}

std::error_code latestError() { return {errno, std::generic_category()}; }

}  // namespace

std::string readFile(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail(path, "read", std::make_error_code(std::errc::is_a_directory));
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(path, "read", latestError());
  // A pipe has no size to ask for, so read until just past the limit, which the parsers then report.
  std::string bytes;
  std::string block(1 << 16, '\0');
  while (file && bytes.size() <= limits::kFileBytes) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block, 0, file.gcount());
  }
  if (file.bad()) fail(path, "read", latestError());
  return bytes;
}

ReadFile filesIn(const fs::path& folder, std::vector<fs::path>* filesRead) {
  return [folder, filesRead](std::string path) -> Result<std::string> {
    std::ranges::replace(path, '\\', '/');  // As a scene written on Windows has it.
    const fs::path full = folder / std::u8string(path.begin(), path.end());
    if (filesRead) filesRead->push_back(full);
    try {
      return readFile(full);
    } catch (const std::runtime_error& error) {
      return Error{error.what()};
    }
  };
}

LoadOptions optionsForScene(const std::string& path, const std::vector<std::string>& overrides) {
  return {.fileName = path, .readFile = filesIn(fs::path(path).parent_path()), .overrides = overrides};
}

Runner loadRunner(const std::string& scenePath, const std::vector<std::string>& overrides,
                  std::vector<fs::path>* filesRead) {
  if (hasMeshExtension(scenePath)) {
    throw std::runtime_error(scenePath +
                             R"(: this is a mesh, not a scene; name it as a body's "mesh" in one)");
  }
  return orThrow(Runner::load(readFile(scenePath),
                              {scenePath, filesIn(fs::path(scenePath).parent_path(), filesRead), overrides}));
}

void createFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail(path, "create the folder", error);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), stream_(path_, std::ios::binary) {
  throwIfFailed();
}

void OutputFile::write(std::string_view text) {
  stream_ << text << std::flush;
  throwIfFailed();
}

void OutputFile::overwriteStart(std::string_view text) {
  stream_.seekp(0);
  write(text);
  stream_.seekp(0, std::ios::end);
}

void OutputFile::throwIfFailed() const {
  if (!stream_) fail(path_, "write", latestError());
}

void writeWhole(const fs::path& path, std::string_view text) {
  const fs::path part = fs::path(path) += ".part";
  std::error_code error;
  try {
    OutputFile(part).write(text);
    fs::rename(part, path, error);
    if (error) fail(path, "write", error);
  } catch (const std::runtime_error&) {
    fs::remove(part, error);
    throw;
  }
}

}  // namespace pleat::cli
