#include "control.hpp"

#include <cmath>

#include "io/field.hpp"
#include "json.hpp"

namespace pleat {
namespace {

/// JSON writes a number that is not finite as null, and the core words the refusal.
double numberAt(const json& number) { return number.is_number() ? number.get<double>() : NAN; }

template <size_t N>
std::array<double, N> numbersOf(const json& list) {
  std::array<double, N> numbers{};
  for (size_t i = 0; i < N; ++i) numbers[i] = list.is_array() && list.size() == N ? numberAt(list[i]) : NAN;
  return numbers;
}

Name nameFrom(const json& name) {
  const Field field(&name, "a body that is not named by text");
  if (field.isText()) return field.text();
  return field.integer(0, limits::kBodies);
}

}  // namespace

Result<json> replyFor(const std::optional<Error>& error) {
  if (error) return *error;
  return json();
}

Result<json> control(Runner& runner, const json& command) {
  const std::string type = command.at("type");
  const json absent;
  const auto at = [&](const char* key) -> const json& {
    return command.contains(key) ? command[key] : absent;
  };
  const auto vector = [&](const char* key) { return numbersOf<3>(at(key)); };
  if (type == "grab") {
    const int vertex =
        Field(&at("vertex"), "the vertex to grab").integer(-limits::kVertices, limits::kVertices);
    return replyFor(command.contains("body") ? runner.grab(nameFrom(at("body")), vertex, vector("target"))
                                             : runner.apply(GrabVertex{vertex, vector("target")}));
  }
  if (type == "release") return replyFor(runner.apply(ReleaseGrab{}));
  if (type == "wind") return replyFor(runner.apply(SetWind{vector("velocity"), numberAt(at("gust"))}));
  if (type == "friction") return replyFor(runner.apply(SetFriction{numberAt(at("friction"))}));
  if (type == "pose")
    return replyFor(runner.apply(SetPose{at("name"), vector("position"), numbersOf<4>(at("quaternion"))}));
  if (type == "remove") return replyFor(runner.remove(nameFrom(at("name"))));
  if (type == "set")
    return replyFor(runner.set(Field(&at("path"), "the path to set").text(), at("value").dump()));
  if (type == "velocity") return replyFor(runner.setVelocity(nameFrom(at("body")), vector("velocity")));
  if (type == "teleport") {
    std::vector<Name> names;
    for (const json& name : at("names")) names.push_back(nameFrom(name));
    return replyFor(runner.teleport({vector("translation"), numbersOf<4>(at("quaternion"))}, names));
  }
  if (type == "attach") {
    Result<std::string> name = runner.attach(nameFrom(at("body")), at("pin").dump());
    if (!name) return name.error();
    return json(*name);
  }
  if (type != "add") return Error{"there is no command " + type};
  Result<AddedNames> names = runner.add(at("parts").dump());
  if (!names) return names.error();
  return json{{"bodies", names->bodies}, {"obstacles", names->obstacles}, {"joins", names->joins}};
}

json describeContacts(const Runner& runner) {
  json list = json::array();
  for (const auto& [body, other, otherIsObstacle, position, normal] : runner.contacts()) {
    list.push_back({{"body", body},
                    {"other", other},
                    {"otherIsObstacle", otherIsObstacle},
                    {"position", position},
                    {"normal", normal}});
  }
  return list;
}

}  // namespace pleat
