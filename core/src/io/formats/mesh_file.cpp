#include "io/formats/mesh_file.hpp"

#include <algorithm>
#include <new>

#include "io/formats/readers.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

constexpr auto kFormats = std::to_array<std::string_view>({".obj", ".stl", ".ply", ".gltf", ".glb", ".msh"});
constexpr auto kOtherFormats = std::to_array<std::string_view>(
    {".fbx", ".blend", ".dae", ".3ds", ".3mf", ".off", ".vtk", ".step", ".stp", ".usd", ".usdz", ".abc"});

std::string extensionOf(const std::string& path) {
  return lowerCase(path.substr(std::min(path.rfind('.'), path.size())));
}

MeshFile readAs(const std::string& extension, std::string_view bytes, const ReadFile& readBeside,
                const ClipChoice& clip) {
  if (std::ranges::count(kOtherFormats, extension) > 0) {
    throw Fault(extension + " files are not supported; export it as OBJ, STL, PLY or glTF");
  }
  if (const auto cause = whyTooLarge(bytes)) throw Fault(*cause);
  if (extension == ".stl") return readStl(bytes);
  if (extension == ".ply") return readPly(bytes);
  if (extension == ".msh") return readGmsh(bytes);
  if (extension == ".gltf" || extension == ".glb") return readGltf(bytes, readBeside, clip);
  return readObj(bytes);
}

}  // namespace

Result<MeshFile> readMeshFile(std::string_view bytes, const std::string& path, const ReadFile& readFile,
                              const ClipChoice& clip) {
  Result<MeshFile> file = readMeshOrLines(bytes, path, readFile, clip);
  if (file && file->triangles.empty()) return Error{path + ": the file has no faces, only lines"};
  return file;
}

Result<MeshFile> readMeshOrLines(std::string_view bytes, const std::string& path, const ReadFile& readFile,
                                 const ClipChoice& clip) {
  const auto readBeside = [&](const std::string& name) -> Result<std::string> {
    if (!readFile) return Error{"cannot read " + quote(name) + ": no files come with this one"};
    return readFile(path.substr(0, path.find_last_of("/\\") + 1) + name);
  };
  try {
    MeshFile file = readAs(extensionOf(path), bytes, readBeside, clip);
    if (file.triangles.empty() && file.lines.empty()) {
      std::string message = path + ": the file has no faces";
      for (const std::string& note : file.notes) message += "; " + note;
      return Error{message};
    }
    return file;
  } catch (const Fault& fault) {
    return Error{path + ": " + fault.what()};
  } catch (const std::bad_alloc&) {
    return Error{path + ": there is not enough memory for this mesh"};
  }
}

bool hasMeshExtension(const std::string& fileName) {
  const std::string extension = extensionOf(fileName);
  return std::ranges::count(kFormats, extension) + std::ranges::count(kOtherFormats, extension) > 0;
}

std::vector<std::string> describeRepairs(const Welded& welded) {
  std::vector<std::string> repairs;
  const auto note = [&](int count, const std::string& why) {
    if (count > 0) repairs.push_back("dropped " + counted(count, "triangle", "triangles") + why);
  };
  note(welded.repeatedFaces, " repeating another's corners");
  note(welded.collapsedFaces, " collapsed to no area");
  return repairs;
}

}  // namespace pleat
