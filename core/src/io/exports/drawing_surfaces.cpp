#include <algorithm>
#include <numeric>
#include <utility>

#include "io/exports/drawing.hpp"

namespace pleat {
namespace {

Vec3d areaNormal(const Triangle& face, std::span<const Vec3d> x) {
  return cross(x[face[1]] - x[face[0]], x[face[2]] - x[face[0]]);
}

/// For each corner, the number of the normal that it shares with other corners at its point.
std::vector<int> normalsOfCorners(const Mesh& mesh, std::span<const int> welds, Creases creases) {
  constexpr double kCreaseCosine = 0.7071;  // 45 degrees, as on the page.
  struct Fan {
    Vec3d firstNormal;
    int next;  // At the same point.
  };
  std::vector<Fan> fans;
  std::vector<int> latestFan(mesh.positions.size(), -1);
  std::vector<int> normals;
  for (const Triangle& face : mesh.triangles) {
    const Vec3d normal = unitOr(areaNormal(face, mesh.positions), {0, 1, 0});
    for (const int vertex : face) {
      int& latest = latestFan[welds.empty() ? vertex : welds[vertex]];
      int fan = latest;
      while (creases == Creases::Sharp && fan >= 0 && dot(fans[fan].firstNormal, normal) < kCreaseCosine)
        fan = fans[fan].next;
      if (fan < 0) {
        fans.push_back({normal, latest});
        fan = latest = static_cast<int>(fans.size()) - 1;
      }
      normals.push_back(fan);
    }
  }
  return normals;
}

class Surface final : public Drawing {
 public:
  Surface(const Mesh& mesh, std::span<const int> welds, const UvMap& map, Creases creases)
      : inputVertex_(mesh.positions.size()), normalOf_(mesh.positions.size(), -1) {
    // Bounds the search at a vertex that a great many faces map differently. It only costs copies.
    constexpr int kMaxTried = 32;
    std::iota(inputVertex_.begin(), inputVertex_.end(), 0);
    const std::vector<int> normals = normalsOfCorners(mesh, welds, creases);
    std::vector<int> nextCopy(mesh.positions.size(), -1);
    uvs.resize(mesh.positions.size());
    triangles = mesh.triangles;
    for (size_t corner = 0; corner < normals.size(); ++corner) {
      int& drawn = triangles[corner / 3][corner % 3];
      const int vertex = drawn;
      const int normal = normals[corner];
      const Uv uv = map.uvs.empty() ? Uv{} : map.uvs[map.triangles[corner / 3][corner % 3]];
      const auto suits = [&] {
        return normalOf_[drawn] < 0 || (normalOf_[drawn] == normal && uvs[drawn] == uv);
      };
      for (int tried = 0; drawn >= 0 && !suits(); ++tried) drawn = tried < kMaxTried ? nextCopy[drawn] : -1;
      if (drawn < 0) {
        drawn = static_cast<int>(inputVertex_.size());
        inputVertex_.push_back(vertex);
        nextCopy.push_back(std::exchange(nextCopy[vertex], drawn));
        normalOf_.emplace_back();
        uvs.emplace_back();
      }
      normalOf_[drawn] = normal;
      uvs[drawn] = uv;
    }
    if (map.uvs.empty()) uvs = {};
  }

  Shading shade(std::span<const Vec3d> vertices) override {
    Shading shading;
    for (const int vertex : inputVertex_) shading.positions.push_back(vertices[vertex]);
    std::vector<Vec3d> sums(inputVertex_.size());
    for (const Triangle& face : triangles) {
      const Vec3d normal = areaNormal(face, shading.positions);
      for (const int corner : face) sums[normalOf_[corner]] += normal;
    }
    for (const int normal : normalOf_)
      shading.normals.push_back(unitOr(normal < 0 ? Vec3d{} : sums[normal], {0, 1, 0}));
    return shading;
  }

 private:
  // For each vertex that is drawn.
  std::vector<int> inputVertex_;
  std::vector<int> normalOf_;  // -1 if it is in no face.
};

}  // namespace

std::unique_ptr<Drawing> drawSurface(const Mesh& mesh, std::span<const int> welds, const UvMap& map,
                                     Creases creases) {
  return std::make_unique<Surface>(mesh, welds, map, creases);
}

}  // namespace pleat
