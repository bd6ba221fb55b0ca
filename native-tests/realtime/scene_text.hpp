// Small scenes, written as JSON values.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/scenes.hpp"
#include "support/trial.hpp"

namespace pleat::test {

using Json = nlohmann::json;

/// A level grid, with `more` fields.
inline Json sheet(double width, double depth, int across, int along, double height,
                  const Json& more = Json::object()) {
  Json body = {{"type", "cloth"},
               {"grid", {{"size", {width, depth}}, {"vertices", {across, along}}}},
               {"position", {0, height, 0}}};
  body.update(more);
  return body;
}

inline Json floorPlane() { return {{"type", "plane"}}; }

inline Model modelOf(const std::vector<Json>& bodies, const std::vector<Json>& obstacles,
                     const std::vector<std::string>& overrides = {}) {
  return modelFrom(Json{{"version", 1}, {"bodies", bodies}, {"obstacles", obstacles}}.dump(), overrides);
}

inline std::string setting(const std::string& path, const Json& value) { return path + "=" + value.dump(); }

}  // namespace pleat::test
