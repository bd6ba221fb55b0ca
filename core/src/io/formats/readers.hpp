// The readers that `readMeshFile` chooses from. All throw Fault.
#pragma once

#include <optional>
#include <span>

#include "io/field.hpp"
#include "io/formats/mesh_file.hpp"

namespace pleat {

MeshFile readObj(std::string_view bytes);
MeshFile readStl(std::string_view bytes);
MeshFile readPly(std::string_view bytes);
MeshFile readGmsh(std::string_view bytes);
MeshFile readGltf(std::string_view bytes, const ReadFile& readBeside, const ClipChoice& clip);

/// Why a mesh cannot have this many, if it cannot.
std::optional<std::string> whyTooMany(double vertices, double triangles);

/// Why this cannot be a coordinate of a mesh, if it cannot.
std::optional<std::string> whyNoCoordinate(double value);

std::optional<std::string> whyTooManyCorners(size_t corners);

/// The faces of a file, kept until all its vertices are known.
class Polygons {
 public:
  struct Corner {
    int vertex = 0;
    int uv = -1;  // Its number in the file's list of texture coordinates, if it has one.
  };

  /// Says why there cannot be such a face, if there cannot. One of under three corners is dropped.
  [[nodiscard]] std::optional<std::string> add(std::span<const Corner> corners);

  /// Adds the triangles and their map, for which `file` must have its positions and its list of `uvs`. All
  /// the vertices must exist. Faulty texture coordinates are left out, with a note.
  void addTo(MeshFile& file) const;

 private:
  std::vector<Corner> corners_;
  std::vector<int> counts_;
  int triangles_ = 0;
  int dropped_ = 0;
};

/// Gives corners without texture coordinates, marked -1, those of the origin. Empties a map that is faulty,
/// or in which no corner has any.
void finishUvMap(MeshFile& file);

}  // namespace pleat
