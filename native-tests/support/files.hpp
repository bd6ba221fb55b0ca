#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace pleat::test {

/// A path inside the checkout, such as "scenes/drape.json".
std::filesystem::path sourcePath(const std::string& relative);

/// A path inside the folder of outside data, `shared` beside the checkout. If it is absent, CTest reports the
/// case as skipped.
std::optional<std::filesystem::path> sharedPath(const std::string& relative);

/// Whether the slow cases are wanted too, as `.ci/run --full` says by PLEAT_FULL.
bool isFull();

/// The opposite, for a case that then returns at once. CTest reports it as skipped.
bool skipUnlessFull();

/// The bytes of a file. Throws if it cannot be read.
std::string readBytes(const std::filesystem::path& path);

}  // namespace pleat::test
