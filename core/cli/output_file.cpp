#include "cli/output_file.hpp"

#include <random>
#include <utility>

#include "cli/files.hpp"

namespace pleat::cli {
namespace {

namespace fs = std::filesystem;

/// /dev/stdout and /dev/fd/N may lead to an ordinary file, which the shell holds open.
bool isStream(const fs::path& path) {
  std::error_code ignored;
  const std::string name = path.generic_string();
  return fs::is_other(path, ignored) || name.starts_with("/dev/std") || name.starts_with("/dev/fd/");
}

/// A name that nothing else has, not even another run that writes to this folder.
fs::path draftFor(const fs::path& path) {
  std::random_device random;
  return resolved(path).parent_path() /
         (".pleat-" + std::to_string(random()) + std::to_string(random()) + ".part");
}

}  // namespace

fs::path resolved(const fs::path& path) {
  constexpr int kMaxLinks = 40;  // As in Linux.
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  // `weakly_canonical` stops at a link whose target is yet to be made.
  for (int links = 0; links < kMaxLinks && fs::is_symlink(target, error); ++links)
    target = target.parent_path() / fs::read_symlink(target, error);
  const fs::path canonical = fs::weakly_canonical(target, error);
  return error ? target : canonical;
}

std::optional<fs::perms> checkReplaceable(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::none) failOn(path, "write", error);
  if (fs::is_directory(status) || !path.has_filename())
    failOn(path, "write", std::make_error_code(std::errc::is_a_directory));
  if (!fs::is_regular_file(status)) return std::nullopt;
  // Renaming over a file asks only for its folder's leave, and the superuser needs none.
  constexpr fs::perms kWritable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((status.permissions() & kWritable) == fs::perms::none)
    throw std::runtime_error(path.string() + ": cannot write: it is read-only");
  if (!std::ofstream(path, std::ios::app)) failOn(path, "write", latestError());
  return status.permissions();
}

OutputFile::OutputFile(fs::path path, std::optional<fs::perms> mode) : path_(std::move(path)) {
  if (isStream(path_)) {
    stream_.open(path_, std::ios::binary);
    throwIfFailed();
    return;
  }
  if (const auto own = checkReplaceable(path_)) mode = own;
  draft_ = draftFor(path_);
  stream_.open(draft_, std::ios::binary);
  throwIfFailed();
  std::error_code ignored;  // Some file systems have no modes.
  if (mode) fs::permissions(draft_, *mode, ignored);
}

OutputFile::~OutputFile() {
  stream_.close();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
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

void OutputFile::publish() {
  if (draft_.empty()) return;
  stream_.close();  // Windows cannot rename an open file.
  throwIfFailed();
  std::error_code error;
  fs::rename(draft_, resolved(path_), error);
  if (error) failOn(path_, "write", error);
  draft_.clear();
  stream_.open(path_, std::ios::binary | std::ios::in | std::ios::ate);
}

void OutputFile::throwIfFailed() const {
  if (!stream_) failOn(path_, "write", latestError());
}

void writeWhole(const fs::path& path, std::string_view text, std::optional<fs::perms> mode) {
  OutputFile file(path, mode);
  file.write(text);
  file.publish();
}

}  // namespace pleat::cli
