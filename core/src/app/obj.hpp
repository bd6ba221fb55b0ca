#pragma once

#include <string>
#include <string_view>

#include "geometry/mesh.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

/// The vertices of a Wavefront OBJ file in its own order, and its polygons as triangles. Nothing is welded.
/// An error names `fileName` and the line.
Result<Mesh> readObj(std::string_view bytes, const std::string& fileName);

}  // namespace pleat
