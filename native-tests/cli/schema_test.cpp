#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "cli/commands.hpp"
#include "scene/scene.hpp"
#include "textbook/registry.hpp"

namespace pleat::cli {
namespace {

using nlohmann::json;
using WordSet = std::set<std::string>;

json printedSchema() {
  std::ostringstream out;
  REQUIRE(dispatch({"schema"}, {out, out}) == kDone);
  return json::parse(out.str());
}

/// Has one object of each kind.
constexpr auto kScene = R"({"version": 1, "contact": {}, "wind": {},
  "solver": {"response": "none", "options": {}},
  "bodies": [
    {"type": "cloth", "grid": {"size": [1, 1], "vertices": [2, 2]}, "material": {},
     "pins": [{"vertices": [0], "keyframes": [{}]}], "points": [{"vertices": [1], "mass": 1}]},
    {"type": "cloth", "mesh": {"positions": [0, 1, 0, 1, 1, 0, 0, 1, 1], "triangles": [0, 1, 2]}},
    {"type": "cable", "path": [[0, 2, 0], [1, 2, 0]], "material": {}},
    {"type": "springs", "particles": [{"position": [0, 3, 0]}, {"position": [1, 3, 0]}], "springs": [{"ends": [0, 1]}]},
    {"type": "soft", "box": [1, 1, 1], "cell": 1, "position": [0, 5, 0], "material": {}},
    {"type": "rigid", "box": [1, 1, 1], "position": [0, 7, 0]}],
  "obstacles": [{"type": "plane"}, {"type": "sphere"}, {"type": "box", "size": [1, 1, 1]},
    {"type": "cylinder", "length": 1}, {"type": "capsule", "length": 1},
    {"type": "mesh", "mesh": {"positions": [0, 1, 0, 1, 1, 0, 0, 1, 1], "triangles": [0, 1, 2]}}],
  "joins": [{"bodies": [0, 2], "pairs": [[3, 0]]}], "events": [{"time": 1, "set": {"gravity.1": 0}}]})";

/// The loader lists them when it meets a key that is like none.
WordSet keysOfLoader(const std::string& path) {
  const Result<Scene> scene = loadScene(kScene, {.overrides = {path + "0000000000000000000000000x=1"}});
  REQUIRE(!scene);
  std::istringstream message(scene.error().message);
  WordSet keys;
  for (std::string word; std::getline(std::getline(message, word, '"'), word, '"');) keys.insert(word);
  return keys;
}

void compare(const json& root, const json& schema, const json& value, const std::string& path,
             int& compared) {
  if (schema.contains("$ref")) {
    const json::json_pointer pointer(schema["$ref"].get<std::string>().substr(1));
    return compare(root, root.at(pointer), value, path, compared);
  }
  for (const json& choice : schema.value("anyOf", json::array())) {
    const json type = choice.value(json::json_pointer("/properties/type/const"), json());
    if (value.is_object() && type == value.value("type", json()))
      compare(root, choice, value, path, compared);
  }
  for (size_t i = 0; schema.contains("items") && i < value.size(); ++i)
    compare(root, schema["items"], value[i], path + std::to_string(i) + ".", compared);
  if (!schema.contains("properties")) return;

  WordSet keys;
  for (const auto& member : schema["properties"].items()) keys.insert(member.key());
  const WordSet known = keysOfLoader(path);
  CAPTURE(path);
  CHECK(keys == known);
  ++compared;
  for (const auto& member : schema["properties"].items()) {
    if (!member.value().contains("minimum")) continue;
    const double least = member.value()["minimum"];
    const std::string tooSmall =
        path + member.key() + "=" + json(least > 0 ? least / 2 : 2 * least - 1).dump();
    CAPTURE(tooSmall);
    CHECK(!loadScene(kScene, {.overrides = {tooSmall}}));
  }
  for (const auto& member : value.items())
    compare(root, schema["properties"].at(member.key()), member.value(), path + member.key() + ".", compared);
}

TEST_CASE("the schema has the keys and the bounds that the loader has, for every kind of object") {
  const json schema = printedSchema();
  int compared = 0;
  compare(schema, schema, json::parse(kScene), "", compared);
  CHECK(compared == 31);
}

TEST_CASE("a capsule may have no length, and a cylinder may not, in the schema as in the loader") {
  const json obstacles = printedSchema()["definitions"]["Obstacle"]["anyOf"];
  CHECK(obstacles[3]["properties"]["length"]["minimum"] > 0);
  CHECK(!loadScene(kScene, {.overrides = {"obstacles.3.length=0"}}));
  CHECK(obstacles[4]["properties"]["length"]["minimum"] == 0);
  CHECK(loadScene(kScene, {.overrides = {"obstacles.4.length=0"}}));
}

TEST_CASE("the schema has every method's parameters") {
  const json options = printedSchema()["properties"]["solver"]["properties"]["options"]["properties"];
  for (const Method& method : allMethods())
    CHECK(options.at(method.id)["properties"].size() == method.parameters.size());
}

}  // namespace
}  // namespace pleat::cli
