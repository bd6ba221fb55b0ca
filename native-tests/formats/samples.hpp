// The sample meshes in `data/`, and ways to read and alter them.
#pragma once

#include <catch2/catch.hpp>

#include "io/formats/mesh_file.hpp"
#include "support/files.hpp"

namespace pleat {

using Notes = std::vector<std::string>;

inline std::filesystem::path dataFolder() { return test::sourcePath("native-tests/formats/data"); }
inline std::string sample(const std::string& name) { return test::readBytes(dataFolder() / name); }

inline Result<std::string> readSample(const std::string& name) {
  if (!exists(dataFolder() / name)) return Error{name + ": absent"};
  return sample(name);
}

inline MeshFile meshOf(const std::string& bytes, const std::string& name) {
  Result<MeshFile> file = readMeshFile(bytes, name, readSample);
  if (!file) FAIL(file.error().message);
  return *file;
}

inline std::string errorOf(const std::string& bytes, const std::string& name) {
  const Result<MeshFile> file = readMeshFile(bytes, name, readSample);
  return file ? "accepted" : file.error().message;
}

inline std::string replaced(std::string text, const std::string& old, const std::string& with) {
  REQUIRE_THAT(text, Catch::Contains(old));
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

}  // namespace pleat
