#pragma once

#include <nlohmann/json.hpp>

#include "base/vec3.hpp"
#include "geometry/mesh.hpp"

namespace pleat {

using nlohmann::json;

inline void to_json(json& out, const Vec3d& v) { out = {v.x, v.y, v.z}; }
inline void from_json(const json& in, Vec3d& v) { v = {in.at(0), in.at(1), in.at(2)}; }

template <class Number, size_t N>
json flatList(const std::vector<std::array<Number, N>>& items) {
  std::vector<Number> numbers;
  for (const auto& item : items) numbers.insert(numbers.end(), item.begin(), item.end());
  return numbers;
}

/// As a scene file holds it.
inline json flatMesh(const Mesh& mesh) {
  std::vector<double> positions;
  for (const Vec3d& p : mesh.positions) positions.insert(positions.end(), {p.x, p.y, p.z});
  return {{"positions", positions}, {"triangles", flatList(mesh.triangles)}};
}

}  // namespace pleat
