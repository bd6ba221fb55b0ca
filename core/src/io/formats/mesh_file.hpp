// Meshes as people bring them: OBJ, STL, PLY, glTF and Gmsh.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "geometry/rig.hpp"
#include "geometry/tetrahedra.hpp"
#include "geometry/uv_map.hpp"
#include "geometry/weld.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

/// The vertices in the file's own order, and its polygons as triangles. Nothing is welded.
struct MeshFile : Mesh {
  std::vector<Corners> tetrahedra;  // None is inside out. If there are any, `triangles` is their boundary.
  std::vector<std::string> notes;   // What was mended or left out.
  UvMap uvMap;
  std::vector<Edge> lines;  // Those of an OBJ file, such as a frame's cables. Only `check` uses them.
  std::optional<Rig> rig;   // With the clip that was asked for, if the file has it.
  std::vector<std::string> clipNames;  // Of all its clips, if one was asked for.
};

/// No clip of a glTF file, or the one with this name or number.
using ClipChoice = std::variant<std::monostate, std::string, int>;

using ReadFile = std::function<Result<std::string>(const std::string& path)>;

/// The extension chooses the format; an unknown one is taken for OBJ. An error names `path` and the place.
/// `readFile` supplies the buffers that a glTF file keeps beside it.
Result<MeshFile> readMeshFile(std::string_view bytes, const std::string& path, const ReadFile& readFile = {},
                              const ClipChoice& clip = {});

/// The same, but it accepts an OBJ file that has only lines.
Result<MeshFile> readMeshOrLines(std::string_view bytes, const std::string& path, const ReadFile& readFile,
                                 const ClipChoice& clip = {});

/// Whether the name ends like a mesh file, of a supported format or not.
bool hasMeshExtension(const std::string& fileName);

/// A phrase for each kind of face that welding dropped.
std::vector<std::string> describeRepairs(const Welded& welded);

}  // namespace pleat
