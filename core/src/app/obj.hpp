#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "geometry/weld.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

/// The vertices of a Wavefront OBJ file in its own order, and its polygons as triangles. Nothing is welded.
/// An error names `fileName` and the line.
Result<Mesh> readObj(std::string_view bytes, const std::string& fileName);

/// Whether the name ends like a mesh file, of a supported format or not.
bool hasMeshExtension(const std::string& fileName);

/// A phrase for each kind of face that welding dropped.
std::vector<std::string> describeRepairs(const Welded& welded);

}  // namespace pleat
