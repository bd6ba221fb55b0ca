#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>

namespace pleat::test {

std::filesystem::path sourcePath(const std::string& relative) {
  return std::filesystem::path(PLEAT_SOURCE_DIR) / relative;
}

std::optional<std::filesystem::path> sharedPath(const std::string& relative) {
  std::filesystem::path path = sourcePath("../shared/" + relative);
  if (std::filesystem::exists(path)) return path;
  std::cout << "Skipped: " << path.generic_string() << " is absent\n";
  return std::nullopt;
}

bool isFull() { return std::getenv("PLEAT_FULL") != nullptr; }

bool skipUnlessFull() {
  if (!isFull()) std::cout << "Skipped: this case needs PLEAT_FULL\n";
  return !isFull();
}

std::string readBytes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace pleat::test
