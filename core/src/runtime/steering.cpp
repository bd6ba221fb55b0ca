#include "runtime/steering.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <numbers>

#include "geometry/quaternion.hpp"
#include "io/json_text.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "model/deformation.hpp"
#include "scene/parts.hpp"
#include "textbook/registry.hpp"

namespace pleat {
namespace {

/// A pin or an obstacle that has had to wait follows the keyframes of the past.
constexpr size_t kKeptKeyframes = 600;

double distance(const Transform& a, const Transform& b) {
  return norm(a.axes[0] - b.axes[0]) + norm(a.axes[1] - b.axes[1]) + norm(a.axes[2] - b.axes[2]);
}

/// Keyframes interpolate angles about x, y and z, of which many give `turn`. These are the ones to which the
/// way from `before` is most direct.
Vec3d anglesOf(const Transform& turn, const Vec3d& before) {
  constexpr double kDegrees = 180 / std::numbers::pi;
  const auto& [x, y, z] = turn.axes;
  const double cosY = std::sqrt(x.x * x.x + x.y * x.y);
  // With y at ±90°, x and z turn about one line, and x may stay as it was.
  const double aboutX = cosY < 1e-9 ? before.x : std::atan2(y.z, z.z) * kDegrees;
  const Vec3d newY = turn.turn(Transform::fromDegrees({-aboutX, 0, 0}).axes[1]);
  const Vec3d first{aboutX, std::atan2(-x.z, cosY) * kDegrees, std::atan2(-newY.x, newY.y) * kDegrees};

  const Transform start = Transform::fromDegrees(before);
  Vec3d best;
  double least = std::numeric_limits<double>::infinity();
  for (Vec3d angles : {first, Vec3d{first.x + 180, 180 - first.y, first.z + 180}}) {
    for (int k = 0; k < 3; ++k) angles[k] += 360 * std::round((before[k] - angles[k]) / 360);
    const Transform halfway = Transform::fromDegrees((before + angles) / 2);
    const double detour = distance(start, halfway) + distance(halfway, turn) + 1e-6 * norm(angles - before);
    if (detour >= least) continue;
    least = detour;
    best = angles;
  }
  return best;
}

/// Adds the keyframes that take what starts at `start` to `goal` during the next frame.
void aim(Keyframes& keyframes, const Transform& start, const Transform& goal, int frame, double fps) {
  Transform turn;
  const Transform axes = keyframes.axes.value_or(Transform());
  for (Vec3d& axis : turn.axes) axis = axes.turnBack(goal.turn(start.turnBack(axes.turn(axis))));
  const double now = frame / fps;
  const Pose before = keyframes.at(now);
  Pose next{{}, anglesOf(turn, before.rotation)};
  next.translation = goal.translation - keyframes.transform(next).apply(start.translation);

  std::vector<Keyframe>& keys = keyframes.keys;
  std::erase_if(keys, [&](const Keyframe& key) { return key.time >= now; });
  if (keys.size() > 2 * kKeptKeyframes) keys.erase(keys.begin(), keys.end() - kKeptKeyframes);
  keys.insert(keys.end(), {{now, before}, {(frame + 1) / fps, next}});
}

/// Applies `change` from now on, over whatever the scene's later events say.
template <class Change>
void changeConditions(int frame, Model& model, const Change& change) {
  const Event present{frame / model.fps, conditionsAt(model, frame)};
  std::erase_if(model.events, [&](const Event& event) { return event.time <= present.time; });
  model.events.insert(model.events.begin(), present);
  for (Event& event : model.events) change(event.conditions);
}

}  // namespace

bool isInRange(double value) { return std::abs(value) <= limits::kMagnitude; }

std::string mustBeInRange(const std::string& what) {
  return what + " must be finite, and at most " + brief(limits::kMagnitude);
}

std::optional<Error> steer(const SetPose& command, int frame, Model& model) {
  const auto refuse = [&](const std::string& cause) {
    return Error{"cannot move " + quote(command.name) + ": " + cause};
  };
  std::optional<Transform> goal = fromQuaternion(command.quaternion);
  if (!goal) return refuse("the quaternion must be finite, and not zero");
  if (!std::ranges::all_of(command.position, isInRange)) return refuse(mustBeInRange("the position"));
  goal->translation = {command.position[0], command.position[1], command.position[2]};

  std::vector<std::string_view> names;
  for (const Pin& pin : model.pins) names.emplace_back(pin.name);
  for (const Obstacle& obstacle : model.obstacles) names.emplace_back(obstacle.name);
  const auto namesakes = std::ranges::count(names, command.name);
  if (names.empty()) return refuse("the scene has no pins or obstacles");
  if (namesakes == 0) return refuse("no pin or obstacle has this name; " + suggest(command.name, names));
  if (namesakes > 1) return refuse(std::to_string(namesakes) + " pins or obstacles have this name");

  if (const auto pin = std::ranges::find(model.pins, command.name, &Pin::name); pin != model.pins.end()) {
    if (!pin->follow.empty()) return refuse("it follows " + quote(pin->follow));
    aim(pin->keyframes, {pin->keyframes.axes.value_or(Transform()).axes, pin->keyframes.pivot}, *goal, frame,
        model.fps);
    return std::nullopt;
  }
  Obstacle& obstacle = *std::ranges::find(model.obstacles, command.name, &Obstacle::name);
  if (obstacle.keyframes.keys.empty() && !isRealtime(model.solver)) {
    return refuse(
        R"(the textbook pipeline must know beforehand that it moves; give it "keyframes": [{"time": 0}])");
  }
  aim(obstacle.keyframes, obstacle.placement, *goal, frame, model.fps);
  return std::nullopt;
}

std::optional<Error> steer(const SetVertices& command, int frame, Model& model) {
  const auto refuse = [&](const std::string& cause) {
    return Error{"cannot set the vertices of " + quote(command.name) + ": " + cause};
  };
  const std::optional<int> number = obstacleNamed(model, command.name);
  if (!number) return refuse("no obstacle has this name");
  Obstacle& obstacle = model.obstacles[*number];
  if (!obstacle.deformation || !obstacle.deformation->rig.vertices.empty())
    return refuse(R"(it must be a mesh with "deforms": true)");
  const std::vector<double>& xyz = command.positions;
  if (xyz.size() != 3 * obstacle.vertexOfInput.size()) {
    return refuse("its mesh needs " + std::to_string(3 * obstacle.vertexOfInput.size()) + " numbers, not " +
                  std::to_string(xyz.size()));
  }
  Deformation& deformation = *obstacle.deformation;
  std::vector<Vec3d> given(obstacle.mesh.positions.size());
  // Backwards, so that of the vertices that are welded the first counts.
  for (size_t k = xyz.size(); k-- > 0;) {
    const int axis = static_cast<int>(k % 3);
    if (!isInRange(xyz[k] * deformation.scale[axis])) return refuse(mustBeInRange("each coordinate"));
    given[obstacle.vertexOfInput[k / 3]][axis] = xyz[k] * deformation.scale[axis];
  }
  deformation.before = ownShapeAt(obstacle, frame / model.fps);
  deformation.given = std::move(given);
  deformation.start = frame / model.fps;
  deformation.blend = (frame + 1) / model.fps - deformation.start;
  return std::nullopt;
}

std::optional<Error> steer(const SetWind& command, int frame, Model& model) {
  if (!std::ranges::all_of(command.velocity, isInRange)) return Error{mustBeInRange("the wind's velocity")};
  if (!(command.gust >= 0 && command.gust <= 1)) return Error{"the wind's gust must be from 0 to 1"};
  changeConditions(frame, model, [&](Conditions& conditions) {
    Wind& wind = conditions.wind ? *conditions.wind : conditions.wind.emplace();
    wind.velocity = {command.velocity[0], command.velocity[1], command.velocity[2]};
    wind.gust = command.gust;
  });
  return std::nullopt;
}

std::optional<Error> steer(const SetFriction& command, int frame, Model& model) {
  if (command.friction < 0 || !isInRange(command.friction)) {
    return Error{"friction must be from 0 to " + brief(limits::kMagnitude)};
  }
  changeConditions(frame, model, [&](Conditions& conditions) { conditions.friction = command.friction; });
  return std::nullopt;
}

bool steerCondition(const std::string& path, const std::string& value, int frame, Scene& scene) {
  nlohmann::json given = nlohmann::json::object();
  applyOverride(given, "value=" + value);
  const bool stillsAir = path == "wind" && given["value"].is_null();
  const auto change = [&](Conditions& conditions) {
    if (stillsAir) conditions.wind.reset();
    return stillsAir || setCondition(path, {&given["value"], ""}, conditions);
  };
  if (Conditions trial = conditionsAt(scene.model, frame); !change(trial)) return false;

  nlohmann::json document = *scene.document;
  applyOverride(document, path + "=" + value);
  if (stillsAir) document.erase("wind");
  scene.document = std::make_shared<const nlohmann::json>(std::move(document));
  changeConditions(frame, scene.model, change);
  return true;
}

}  // namespace pleat
