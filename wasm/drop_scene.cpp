#include "drop_scene.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "app/formats/mesh_file.hpp"
#include "app/text.hpp"
#include "geometry/bounds.hpp"

namespace pleat {
namespace {

constexpr double kLongestSide = 1.2;  // m
constexpr double kBallRadius = 0.2;   // m
constexpr double kDropHeight = 0.6;   // m, from the floor to the mesh's lowest point
constexpr double kThinnest = 0.001;   // m
constexpr double kThickest = 0.004;   // m

struct Extent {
  Bounds bounds;
  double medianEdge = 0;
};

/// Of the faces alone: a stray vertex must not shrink what is seen.
Extent measure(const Mesh& mesh) {
  Extent extent;
  std::vector<double> edges;
  for (const Triangle& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3d& p = mesh.positions[triangle[corner]];
      edges.push_back(norm(p - mesh.positions[triangle[(corner + 1) % 3]]));
      extent.bounds.add(p);
    }
  }
  const auto middle = edges.begin() + std::ssize(edges) / 2;
  std::nth_element(edges.begin(), middle, edges.end());
  extent.medianEdge = *middle;
  return extent;
}

}  // namespace

Result<std::string> dropScene(std::string_view bytes, const std::string& fileName) {
  Result<MeshFile> mesh = readMeshFile(bytes, fileName);
  if (!mesh) return mesh.error();

  const auto [bounds, medianEdge] = measure(*mesh);
  const double scale = kLongestSide / bounds.longestSide();
  if (!std::isnormal(scale))
    return Error{fileName + ": its faces have no size that can be fitted to the floor"};
  const Vec3d foot = Vec3d{bounds.centre().x, bounds.low.y, bounds.centre().z} * scale;
  // Cloth that is thick beside its own edges touches itself everywhere and cannot fold.
  const double thickness = std::clamp(scale * medianEdge / 4, kThinnest, kThickest);

  const std::string description = "Fitted to " + brief(kLongestSide) + " m, as cloth " +
                                  brief(std::round(thickness * 1e4) / 10) + " mm thick.";
  const nlohmann::json cloth = {{"type", "cloth"},
                                {"name", fileName},
                                {"mesh", fileName},
                                {"scale", scale},
                                {"position", {-foot.x, kDropHeight - foot.y, -foot.z}}};
  const nlohmann::json floor = {{"type", "plane"}};
  const nlohmann::json ball = {
      {"type", "sphere"}, {"radius", kBallRadius}, {"position", {0, kBallRadius, 0}}};
  const nlohmann::json scene = {{"version", 1},
                                {"name", fileName},
                                {"description", description},
                                {"contact", {{"thickness", thickness}}},
                                {"bodies", nlohmann::json::array({cloth})},
                                {"obstacles", nlohmann::json::array({floor, ball})}};
  return scene.dump();
}

}  // namespace pleat
