// The readers that `readMeshFile` chooses from. All throw Fault.
#pragma once

#include <optional>

#include "app/field.hpp"
#include "app/formats/mesh_file.hpp"

namespace pleat {

MeshFile readObj(std::string_view bytes);
MeshFile readStl(std::string_view bytes);
MeshFile readPly(std::string_view bytes);
MeshFile readGmsh(std::string_view bytes);
MeshFile readGltf(std::string_view bytes, const ReadFile& readBeside);

/// Why a mesh cannot have this many, if it cannot.
std::optional<std::string> whyTooMany(double vertices, double triangles);

/// Why this cannot be a coordinate of a mesh, if it cannot.
std::optional<std::string> whyNoCoordinate(double value);

/// Why a polygon cannot have this many corners, if it cannot.
std::optional<std::string> whyNoPolygon(size_t corners);

}  // namespace pleat
