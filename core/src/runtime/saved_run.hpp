// The envelope of a saved run: a line with the release, the scene's fingerprint, the contents, and a
// checksum.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/archive.hpp"

namespace pleat {

/// A change to any one word changes it. It guards against accidents, and not against forgery.
std::uint64_t checksumOf(std::string_view bytes);

/// An archive to write the contents to, and then the bytes that they make.
Archive beginSavedRun(std::uint64_t fingerprint);
std::string endSavedRun(Archive archive);

/// An archive to read the contents from. Throws Fault unless `bytes` are whole, and of this release and
/// scene.
Archive openSavedRun(std::string_view bytes, std::uint64_t fingerprint);

}  // namespace pleat
