// The entry point for libFuzzer. PLEAT_FUZZ names the extension of what the bytes are taken for.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "io/formats/mesh_file.hpp"
#include "scene/scene.hpp"

namespace pleat {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

Result<std::string> readPyramid(const std::string& /*path*/) {
  return std::string(
      "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nv 1 3 1\nf 1 2 3 4\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n");
}

void tryScene(std::string_view text, const ReadFile& readFile) {
  const Result<Scene> scene = loadScene(text, {.fileName = "a.json", .readFile = readFile});
  require(scene || scene.error().message.starts_with("a.json: "));
}

/// What a reader accepts, the loader must be able to make every use of, or refuse.
void tryMesh(std::string_view bytes, const std::string& name) {
  Result<MeshFile> file = readMeshFile(bytes, name, readPyramid);
  if (!file) return require(file.error().message.starts_with(name + ": "));
  const std::string mesh = R"("mesh": ")" + name + R"("})";
  tryScene(R"({"version": 1, "bodies": [{"type": "cloth", )" + mesh + R"(, {"type": "rigid", )" + mesh +
               (file->tetrahedra.empty() ? "" : R"(, {"type": "soft", )" + mesh) +
               R"(], "obstacles": [{"type": "mesh", )" + mesh + "]}",
           [&](const std::string& path) { return path == name ? std::string(bytes) : readPyramid(path); });
}

}  // namespace
}  // namespace pleat

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const chosen = std::getenv("PLEAT_FUZZ");
  const std::string extension = chosen ? chosen : "json";
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (extension == "json") {
    pleat::tryScene(bytes, pleat::readPyramid);
  } else {
    pleat::tryMesh(bytes, "a." + extension);
  }
  return 0;
}
