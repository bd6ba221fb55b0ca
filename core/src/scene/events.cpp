// `wind`, and the `events` that change gravity, friction and wind.
#include <algorithm>

#include "io/text.hpp"
#include "scene/format.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

/// Reads `path`, which is `name` or one of its coordinates. Returns false if it is neither.
bool setVector(const std::string& path, const std::string& name, const Field& value, Vec3d& vector) {
  if (path == name) {
    vector = value.vector();
    return true;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (path != name + "." + std::to_string(axis)) continue;
    vector[axis] = value.number();
    return true;
  }
  return false;
}

bool setWind(const std::string& path, const Field& value, Wind& wind) {
  if (path == "wind.gust") {
    wind.gust = value.as(sceneForm({"wind", "gust"})).number();
  } else if (path == "wind.seed") {
    wind.seed = value.as(sceneForm({"wind", "seed"})).integer();
  } else {
    return setVector(path, "wind.velocity", value, wind.velocity);
  }
  return true;
}

}  // namespace

bool setCondition(const std::string& path, const Field& value, Conditions& conditions) {
  if (path == "contact.friction") {
    conditions.friction = value.as(sceneForm({"contact", "friction"})).number();
    return true;
  }
  if (path == "wind") {
    conditions.wind = readWind(value.as(sceneForm({"wind"})));
    return true;
  }
  if (path.starts_with("wind.")) {
    return setWind(path, value, conditions.wind ? *conditions.wind : conditions.wind.emplace());
  }
  for (size_t i = 0; i < conditions.obstacleFrictions.size(); ++i) {
    if (path != "obstacles." + std::to_string(i) + ".friction") continue;
    conditions.obstacleFrictions[i] = value.as(sceneForm({"contact", "friction"})).number();
    return true;
  }
  return setVector(path, "gravity", value, conditions.gravity);
}

Wind readWind(const Field& field) {
  field.refuseUnknownKeys();
  Wind wind;
  for (const std::string& key : field.keys()) setWind("wind." + key, field[key], wind);
  return wind;
}

void readEvents(const Field& list, Model& model) {
  std::vector<Field> events = list.items(limits::kEvents);
  for (const Field& event : events) event.refuseUnknownKeys();
  std::ranges::stable_sort(events, {}, [](const Field& event) { return event["time"].number(); });
  Conditions conditions = conditionsAt(model, 0);
  for (const Field& event : events) {
    const Field changes = event["set"];
    if (changes.keys().empty()) changes.fail(R"(must change something, as in {"contact.friction": 0})");
    for (const std::string& path : changes.keys()) {
      if (setCondition(path, changes[path], conditions)) continue;
      changes[path].fail(
          "an event can set gravity, contact.friction, wind and its fields, and obstacles.N.friction"
          " of this scene's " +
          counted(std::ssize(model.obstacles), "obstacle", "obstacles"));
    }
    model.events.push_back({event["time"].number(), conditions});
  }
}

}  // namespace pleat
