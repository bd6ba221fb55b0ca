// Bodies and obstacles as a graphics card draws them: triangles, with one normal and one UV at each vertex.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geometry/bounds.hpp"
#include "geometry/uv_map.hpp"
#include "model/model.hpp"

namespace pleat {

struct Shading {
  std::vector<Vec3d> positions;
  std::vector<Vec3d> normals;
};

/// Its first vertices are the input's, in the input's order.
class Drawing {
 public:
  virtual ~Drawing() = default;

  /// Given where the input's vertices are. Frames must come in order.
  virtual Shading shade(std::span<const Vec3d> vertices) = 0;

  std::vector<Triangle> triangles;
  std::vector<Uv> uvs;  // Or empty.
};

enum class Creases : bool { Smooth, Sharp };

/// A vertex is split where the map has a seam, or at a sharp crease. Vertices with one number in `welds`
/// share their normal; if it is empty, none do.
std::unique_ptr<Drawing> drawSurface(const Mesh& mesh, std::span<const int> welds, const UvMap& map,
                                     Creases creases);

/// A tube for a cable, or balls and tubes for springs, as thick as the page has them in a scene whose
/// diagonal is `sceneSize`.
std::unique_ptr<Drawing> drawLines(const Body& body, const Model& model, double sceneSize);

/// In the obstacle's own space. A plane is a square that reaches past `scene`.
Mesh meshOf(const Obstacle& obstacle, const Bounds& scene);

/// `fallback` if it has no direction.
inline Vec3d unitOr(const Vec3d& vector, const Vec3d& fallback) {
  const double length = norm(vector);
  return std::isnormal(length) ? vector / length : fallback;
}

/// A unit vector at right angles to the unit vector `along`.
inline Vec3d anyAcross(const Vec3d& along) {
  return unitOr(cross(std::abs(along.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}, along), {0, 0, 1});
}

}  // namespace pleat
