#include "drop_scene.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/shapes.hpp"
#include "geometry/transform.hpp"
#include "io/formats/hints.hpp"
#include "io/text.hpp"
#include "json.hpp"

namespace pleat {
namespace {

constexpr double kFittedSize = 1.2;  // m, of the longest side.
constexpr double kThinnest = 0.001;  // m, at that size.
constexpr double kThickest = 0.004;

double medianEdge(const Mesh& mesh) {
  std::vector<double> edges;
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::vector<Vec3d>& x = mesh.positions;
    edges.insert(edges.end(), {norm(x[a] - x[b]), norm(x[b] - x[c]), norm(x[c] - x[a])});
  }
  const auto middle = edges.begin() + std::ssize(edges) / 2;
  std::nth_element(edges.begin(), middle, edges.end());
  return *middle;
}

}  // namespace

Result<DropScene> dropScene(const MeshFile& mesh, const std::string& fileName, const Drop& drop) {
  const Bounds own = boundsOfFaces(mesh);  // A stray vertex must not shrink what is seen.
  if (!std::isnormal(kFittedSize / own.longestSide())) {
    return Error{fileName + ": its faces have no size that can be fitted to the floor"};
  }
  const std::string use = !drop.use.empty() ? drop.use : mesh.tetrahedra.empty() ? "cloth" : "soft";
  const bool isObstacle = use == "obstacle";
  const double scale = drop.fit ? kFittedSize / own.longestSide() : 1;
  const double size = drop.fit ? kFittedSize : own.longestSide();
  const Vec3d rotation{drop.upright ? -90.0 : 0, 0, 0};
  Bounds bounds;
  for (const Vec3d& corner : {own.low, own.high})
    bounds.add(Transform::fromDegrees(rotation).turn(corner * scale));

  // Cloth that is thick beside its own edges touches itself everywhere and cannot fold.
  const double wanted = isObstacle ? size : scale * medianEdge(mesh) / 4;
  const double thickness = std::clamp(wanted, kThinnest * size / kFittedSize, kThickest * size / kFittedSize);
  const Vec3d foot{bounds.centre().x, bounds.low.y, bounds.centre().z};
  json placed{{"type", isObstacle ? "mesh" : use},
              {"name", fileName},
              {"mesh", fileName},
              {"scale", scale},
              {"rotation", rotation},
              {"position", Vec3d{0, isObstacle ? 0 : size / 2, 0} - foot}};
  if (!drop.pins.empty() && !isObstacle) placed["pins"][0] = {{"name", "pins"}, {"vertices", drop.pins}};

  json scene{{"version", 1}, {"name", fileName}};
  scene["description"] =
      (drop.fit ? "Fitted to " + brief(size) + " m, from " + brief(own.longestSide()) + " units."
                : "At its own size, " + brief(size) + " m across.");
  scene["contact"]["thickness"] = thickness;
  // Warnings speak of these by name.
  scene["obstacles"][0] = {{"type", "plane"}, {"name", "floor"}};
  if (isObstacle) {
    scene["obstacles"][1] = placed;
    scene["bodies"][0] = {{"type", "cloth"},
                          {"name", "sheet"},
                          {"grid", {{"size", {1.3 * size, 1.3 * size}}, {"vertices", {48, 48}}}},
                          {"position", Vec3d{0, bounds.size().y + size / 6, 0}}};
  } else {
    scene["obstacles"][1] = {
        {"type", "sphere"}, {"name", "ball"}, {"radius", size / 6}, {"position", Vec3d{0, size / 6, 0}}};
    scene["bodies"][0] = placed;
  }

  return DropScene{scene.dump(2) + '\n', use, hintOnAxes(own).has_value()};
}

Error withoutScenePaths(Error error, const std::string& fileName) {
  std::string& text = error.message;
  const std::string named = fileName + ": ";
  for (const char* path : {"bodies.0", "obstacles.1", "contact.thickness"}) {
    for (size_t at = 0; (at = text.find(named + path, at)) != std::string::npos;) {
      at += named.size();
      const size_t cause = text.find(": ", at);
      if (cause == std::string::npos) break;
      const std::string_view place = std::string_view(text).substr(at, cause - at);
      const char* subject = place.find(".pins") != std::string_view::npos ? "a pinned vertex "
                            : place.starts_with("contact")                ? "its thickness "
                                                                          : "";
      text.replace(at, cause + 2 - at, subject);
    }
  }
  return error;
}

}  // namespace pleat
