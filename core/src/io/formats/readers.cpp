#include "io/formats/readers.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/polygon.hpp"
#include "io/text.hpp"

namespace pleat {

std::optional<std::string> whyTooMany(double vertices, double triangles) {
  if (vertices > limits::kVertices) {
    return "more vertices than the limit of " + std::to_string(limits::kVertices);
  }
  if (triangles > limits::kTriangles) {
    return "more triangles than the limit of " + std::to_string(limits::kTriangles);
  }
  return std::nullopt;
}

std::optional<std::string> whyNoCoordinate(double value) {
  if (!std::isfinite(value)) return "a coordinate is not a finite number";
  if (std::abs(value) <= limits::kFileCoordinate) return std::nullopt;
  return "the coordinate " + brief(value) + " is past the limit of " + brief(limits::kFileCoordinate);
}

std::optional<std::string> whyTooManyCorners(size_t corners) {
  if (corners <= limits::kPolygonCorners) return std::nullopt;
  return "a face has more corners than the limit of " + std::to_string(limits::kPolygonCorners);
}

std::optional<std::string> Polygons::add(std::span<const Corner> corners) {
  if (auto cause = whyTooManyCorners(corners.size())) return cause;
  if (corners.size() < 3) {
    ++dropped_;
    return std::nullopt;
  }
  corners_.insert(corners_.end(), corners.begin(), corners.end());
  counts_.push_back(static_cast<int>(corners.size()));
  triangles_ += counts_.back() - 2;
  return whyTooMany(0, triangles_);
}

void Polygons::addTo(MeshFile& file) const {
  std::vector<int> vertices;
  std::vector<int> uvOfVertex(file.positions.size());  // In the latest polygon.
  const Corner* next = corners_.data();
  for (const int count : counts_) {
    vertices.clear();
    for (int i = 0; i < count; ++i, ++next) {
      vertices.push_back(next->vertex);
      uvOfVertex[next->vertex] = next->uv;
    }
    addPolygon(file, vertices);
    while (!file.uvMap.uvs.empty() && file.uvMap.triangles.size() < file.triangles.size()) {
      const auto [a, b, c] = file.triangles[file.uvMap.triangles.size()];
      file.uvMap.triangles.push_back({uvOfVertex[a], uvOfVertex[b], uvOfVertex[c]});
    }
  }
  if (dropped_ > 0)
    file.notes.push_back("dropped " + counted(dropped_, "face", "faces") + " with fewer than three corners");
  finishUvMap(file);
}

void finishUvMap(MeshFile& file) {
  auto& [uvs, triangles] = file.uvMap;
  const auto isUsable = [](const Uv& uv) {
    return std::abs(uv[0]) <= limits::kMagnitude && std::abs(uv[1]) <= limits::kMagnitude;
  };
  const int count = static_cast<int>(uvs.size());
  int unmapped = 0;
  for (size_t face = 0; face < triangles.size(); ++face) {
    for (int& corner : triangles[face]) {
      if (corner == -1) {
        corner = count;
        ++unmapped;
      } else if (corner < 0 || corner >= count || !isUsable(uvs[corner])) {
        file.notes.push_back("left out its texture coordinates, since those of triangle " +
                             std::to_string(face) + " are missing or are not finite numbers");
        file.uvMap = {};
        return;
      }
    }
  }
  // No face uses these.
  std::replace_if(uvs.begin(), uvs.end(), std::not_fn(isUsable), Uv{});
  if (unmapped > 0) uvs.emplace_back();
  if (unmapped == 3 * std::ssize(triangles)) file.uvMap = {};
}

}  // namespace pleat
