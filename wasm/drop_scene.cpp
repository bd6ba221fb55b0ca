#include "drop_scene.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fitted_garments.hpp"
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
constexpr double kFittedHeight = 1.75;  // m, of a figure.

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

std::string describeFit(double size, double ownSize, bool isFitted, const char* extent) {
  return isFitted ? "Fitted to " + brief(size) + " m, from " + brief(ownSize) + " units."
                  : "At its own size, " + brief(size) + " m " + extent + ".";
}

json wornBody(const char* name, FittedGarment garment, const std::string& figure) {
  // To a tenth of a millimetre on a person, which keeps a link short.
  const double unit = std::pow(10.0, 4 - std::floor(std::log10(garment.mesh.positions[0].y) + 0.5));
  for (Vec3d& p : garment.mesh.positions)
    p = {std::round(p.x * unit) / unit, std::round(p.y * unit) / unit, std::round(p.z * unit) / unit};
  std::vector<int> top(garment.topVertices);
  std::iota(top.begin(), top.end(), 0);
  json body{{"type", "cloth"}, {"name", name}, {"mesh", flatMesh(garment.mesh)}};
  body["material"] = {{"preset", "cotton"}, {"drag", 0.5}};
  body["pins"][0] = {{"name", std::string(name) + " top"}, {"vertices", top}, {"follow", figure}};
  return body;
}

Result<DropScene> figureScene(Mesh figure, const std::string& fileName, const Drop& drop) {
  const bool seemsZUp = hintOnAxes(boundsOfFaces(figure)).has_value();
  const auto turn = [&](const Vec3d& degrees) {
    const Transform transform = Transform::fromDegrees(degrees);
    for (Vec3d& p : figure.positions) p = transform.turn(p);
  };
  Vec3d rotation{drop.upright ? -90.0 : 0, 0, 0};
  turn(rotation);
  rotation.y -= headingOf(figure);
  turn({0, rotation.y, 0});
  const Bounds own = boundsOfFaces(figure);
  if (own.size().y < own.longestSide() / 100)
    return Error{fileName + ": it is too flat to wear anything; try turning it upright"};
  const double scale = drop.fit ? kFittedHeight / own.size().y : 1;
  const double height = scale * own.size().y;
  const Vec3d foot = Vec3d{own.centre().x, own.low.y, own.centre().z} * scale;
  for (Vec3d& p : figure.positions) p = p * scale - foot;

  json scene{{"version", 1},
             {"name", fileName},
             {"description", describeFit(height, own.size().y, drop.fit, "tall")}};
  scene["contact"]["thickness"] = kThickest * height / kFittedHeight;
  scene["obstacles"][0] = {{"type", "plane"}, {"name", "floor"}};
  scene["obstacles"][1] = {{"type", "mesh"},
                           {"name", fileName},
                           {"mesh", fileName},
                           {"scale", scale},
                           {"rotation", rotation},
                           {"position", -foot},
                           {"animation", {{"clip", drop.clip}, {"start", 0.2}}}};
  if (drop.garment != "cape") {
    const FittedGarment skirt = fittedSkirt(figure);
    scene["bodies"].push_back(wornBody("skirt", skirt, fileName));
    // A cape hangs outside it.
    const int first = static_cast<int>(figure.positions.size());
    figure.positions.insert(figure.positions.end(), skirt.mesh.positions.begin(), skirt.mesh.positions.end());
    for (const auto [a, b, c] : skirt.mesh.triangles)
      figure.triangles.push_back({first + a, first + b, first + c});
  }
  if (drop.garment == "cape" || drop.garment == "both")
    scene["bodies"].push_back(wornBody("cape", fittedCape(figure), fileName));
  return DropScene{scene.dump() + '\n', drop.use, seemsZUp};
}

}  // namespace

Result<DropScene> dropScene(const MeshFile& mesh, const std::string& fileName, const Drop& drop) {
  const Bounds own = boundsOfFaces(mesh);  // A stray vertex must not shrink what is seen.
  if (!std::isnormal(kFittedSize / own.longestSide())) {
    return Error{fileName + ": its faces have no size that can be fitted to the floor"};
  }
  if (drop.use == "figure") return figureScene(mesh, fileName, drop);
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
  scene["description"] = describeFit(size, own.longestSide(), drop.fit, "across");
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
  for (const char* path : {"bodies.0", "bodies.1", "obstacles.1", "contact.thickness"}) {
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
