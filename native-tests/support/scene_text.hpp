// Small scenes, written as JSON values.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/scenes.hpp"
#include "support/trial.hpp"

namespace pleat::test {

using Json = nlohmann::json;

constexpr double kG = 9.81;  // m/s²

inline Json toJson(const Vec3d& v) { return {v.x, v.y, v.z}; }

/// A level grid, with `more` fields.
inline Json sheet(double width, double depth, int across, int along, double height,
                  const Json& more = Json::object()) {
  Json body = {{"type", "cloth"},
               {"grid", {{"size", {width, depth}}, {"vertices", {across, along}}}},
               {"position", {0, height, 0}}};
  body.update(more);
  return body;
}

inline Json with(Json body, const Json& more) {
  body.update(more);
  return body;
}

inline Json cable(const Json& path, int vertices, const Json& more = Json::object()) {
  return with({{"type", "cable"}, {"path", path}, {"vertices", vertices}}, more);
}

inline Json ball(double radius, double mass, const Json& position, const Json& more = Json::object()) {
  return with({{"type", "rigid"}, {"sphere", radius}, {"mass", mass}, {"position", position}}, more);
}

inline Json crate(const Json& size, double mass, const Json& position, const Json& more = Json::object()) {
  return with({{"type", "rigid"}, {"box", size}, {"mass", mass}, {"position", position}}, more);
}

/// A closed mesh with its vertices at 1 m along +x, −x, +y, −y, +z and −z.
inline Json octahedron() {
  return {{"positions", {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1}},
          {"triangles", {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5}}};
}

/// The field that pins these vertices where they are.
inline Json::object_t::value_type pinning(const std::vector<int>& vertices) {
  return {"pins", Json::array({{{"vertices", vertices}}})};
}

inline Json floorPlane() { return {{"type", "plane"}}; }

inline Model modelOf(const std::vector<Json>& bodies, const std::vector<Json>& obstacles,
                     const std::vector<std::string>& overrides = {}) {
  return modelFrom(Json{{"version", 1}, {"bodies", bodies}, {"obstacles", obstacles}}.dump(), overrides);
}

inline std::string setting(const std::string& path, const Json& value) { return path + "=" + value.dump(); }

}  // namespace pleat::test
