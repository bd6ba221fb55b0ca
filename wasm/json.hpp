#pragma once

#include <nlohmann/json.hpp>

#include "base/vec3.hpp"

namespace pleat {

using nlohmann::json;

inline void to_json(json& out, const Vec3d& v) { out = {v.x, v.y, v.z}; }
inline void from_json(const json& in, Vec3d& v) { v = {in.at(0), in.at(1), in.at(2)}; }

}  // namespace pleat
