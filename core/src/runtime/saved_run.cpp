#include "runtime/saved_run.hpp"

#include <algorithm>
#include <cstring>

#include "io/field.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr std::string_view kSignature = "Pleat state ";
constexpr std::string_view kRelease = PLEAT_VERSION;

}  // namespace

std::uint64_t checksumOf(std::string_view bytes) {
  std::uint64_t sum = bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof sum) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
    sum ^= sum >> 32;
  }
  return sum;
}

Archive beginSavedRun(std::uint64_t fingerprint) {
  Archive archive;
  archive.written().append(kSignature).append(kRelease).push_back('\n');
  archive(fingerprint);
  return archive;
}

std::string endSavedRun(Archive archive) {
  std::uint64_t checksum = checksumOf(archive.written());
  archive(checksum);
  return std::move(archive.written());
}

Archive openSavedRun(std::string_view bytes, std::uint64_t fingerprint) {
  const std::size_t lineEnd = bytes.find('\n');
  if (!bytes.starts_with(kSignature) || lineEnd == std::string_view::npos)
    throw Fault("these bytes are not a state that Pleat has saved");
  const std::string_view release = bytes.substr(kSignature.size(), lineEnd - kSignature.size());
  if (release != kRelease)
    throw Fault("the state was saved by release " + quote(release) + ", and this is " + quote(kRelease));

  std::uint64_t checksum = 0;
  std::uint64_t scene = 0;
  const bool isLongEnough = bytes.size() > lineEnd + sizeof scene + sizeof checksum;
  if (isLongEnough) {
    Archive(bytes.substr(bytes.size() - sizeof checksum))(checksum);
    bytes.remove_suffix(sizeof checksum);
  }
  if (!isLongEnough || checksum != checksumOf(bytes))
    throw Fault("the state is damaged, or has been cut short");
  Archive archive(bytes.substr(lineEnd + 1));
  archive(scene);
  if (scene != fingerprint) throw Fault("the state was saved from another scene");
  return archive;
}

}  // namespace pleat
