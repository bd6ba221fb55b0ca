#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace pleat::test {

/// A path inside the checkout, such as "scenes/drape.json".
std::filesystem::path sourcePath(const std::string& relative);

/// A path inside the folder of outside data, `shared` beside the checkout. Says so if it is absent.
std::optional<std::filesystem::path> sharedPath(const std::string& relative);

/// Whether the slow cases are wanted too, as `.ci/run --full` says by PLEAT_FULL.
bool isFull();

/// The bytes of a file. Throws if it cannot be read.
std::string readBytes(const std::filesystem::path& path);

}  // namespace pleat::test
