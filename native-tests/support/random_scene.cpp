#include "support/random_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "model/crossings.hpp"
#include "support/hazards.hpp"
#include "support/portable_dice.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

using nlohmann::json;

constexpr double kFastest = 20;  // m/s

class Author {
 public:
  Author(std::uint32_t seed, Cast cast, Hazards hazards) : dice_(seed), cast_(cast), hazards_(hazards) {}

  RandomScene write() {
    result_ = {};
    size_ = dice_.scaled(0.05, 10);
    thickness_ = dice_.scaled(0.0005, 0.008);
    top_ = 0;
    result_.driven = dice_.chance(0.65);
    result_.hasFloor = dice_.chance(0.85);

    json scene = {{"version", 1}, {"duration", 2 * RandomScene::kLetGo}, {"obstacles", json::array()}};
    scene["fps"] = std::array{24, 30, 60, 60, 120, 240}[dice_.upTo(5)];
    scene["contact"] = {{"thickness", thickness_}, {"friction", dice_.between(0, 1)}};
    if (result_.hasFloor) scene["obstacles"].push_back({{"type", "plane"}});
    for (int left = dice_.upTo(2); left > 0; --left) scene["obstacles"].push_back(obstacle());

    const int bodies = 1 + dice_.upTo(3);
    const bool stacked = dice_.chance(0.4);
    const int vertices = static_cast<int>(dice_.between(100, 1200)) / bodies;
    for (int k = 0; k < bodies; ++k) {
      if (cast_ == Cast::Cloth || dice_.chance(0.4)) scene["bodies"].push_back(cloth(vertices, stacked));
      if (cast_ == Cast::EveryKind) scene["bodies"].push_back(otherBody());
    }
    if (result_.driven && dice_.chance(0.35)) {
      result_.grabbed = dice_.upTo(cast_ == Cast::Cloth ? 8 : 3);
      result_.handPath = path(false);
    }
    if (hazards_ == Hazards::Some) addHazards(scene, size_, top_, cast_, dice_, result_);
    result_.json = scene.dump();
    return result_;
  }

 private:
  /// Jerks from place to place, with pauses, until it is time to let go.
  Keyframes path(bool turning) {
    Keyframes result;
    Keyframe key{dice_.between(0.01, 0.4), {}};
    while (key.time < RandomScene::kLetGo) {
      result.keys.push_back(key);
      const Vec3d next =
          dice_.chance(0.2) ? key.pose.translation : dice_.inCube(size_) - Vec3d{0, 0.3 * size_, 0};
      const double speed = dice_.scaled(std::min(size_, 4.0), kFastest);
      const double seconds = std::max(norm(next - key.pose.translation) / speed, dice_.between(0.002, 0.15));
      key.time += seconds;
      key.pose.translation = next;
      if (turning) key.pose.rotation += dice_.inCube(std::min(720.0, 200 / size_) * seconds);
    }
    return result;
  }

  json keyframes() {
    json keys = json::array();
    for (const Keyframe& key : path(dice_.chance(0.4)).keys) {
      keys.push_back({{"time", key.time},
                      {"translation", toJson(key.pose.translation)},
                      {"rotation", toJson(key.pose.rotation)}});
    }
    return keys;
  }

  json obstacle() {
    const auto extent = [&] { return size_ * dice_.scaled(0.08, 0.6); };
    const std::string type = std::array{"sphere", "box", "capsule", "cylinder", "mesh"}[dice_.upTo(4)];
    json item = {{"type", type}};
    if (type == "box") {
      item["size"] = toJson({extent(), extent(), extent()});
    } else if (type == "mesh") {  // An open fan of three thin blades.
      item["scale"] = extent();
      item["mesh"] = {{"positions", {0, 0.5, 0, 0, -0.5, 0, 0.6, 0, 0, -0.3, 0.1, 0.5, -0.3, -0.1, -0.5}},
                      {"triangles", {0, 1, 2, 0, 1, 3, 0, 1, 4}}};
    } else {
      item["radius"] = extent() / 2;
      if (type != "sphere") item["length"] = extent();
    }
    const Vec3d position = dice_.inCube(0.25 * size_) + Vec3d{0, 0.3 * size_, 0};
    item["position"] = toJson(position);
    item["rotation"] = toJson(dice_.inCube(180));
    if (result_.driven && dice_.chance(0.6)) {
      item["keyframes"] = keyframes();
      obstacleMoves_ = true;
    }
    top_ = std::max(top_, position.y + 0.3 * size_);
    return item;
  }

  void maybeThrow(json& body) {
    if (!dice_.chance(0.5)) return;
    const Vec3d heading = dice_.direction() - Vec3d{0, 1, 0};
    body["velocity"] = toJson(heading * (dice_.between(0, kFastest) / (norm(heading) + 1e-9)));
  }

  json cable(double extent) {
    json path = json::array();
    for (int k = 0; k < 4; ++k) path.push_back(toJson(dice_.inCube(extent / 2)));
    json body = {{"type", "cable"}, {"path", path}, {"vertices", 20 + dice_.upTo(80)}};
    body["radius"] = std::max(thickness_ / 2, extent * dice_.scaled(0.002, 0.02));
    body["material"] = {{"density", dice_.scaled(0.01, 0.3)}, {"bend", dice_.scaled(1e-6, 1e-3)}};
    return body;
  }

  /// A rigid or soft ball, box or octahedron.
  json solid(const std::string& type, double extent) {
    json body = {{"type", type}};
    const int shape = dice_.upTo(2);
    if (shape == 0) body["sphere"] = extent / 2;
    if (shape == 1) body["box"] = toJson(Vec3d{1, dice_.between(0.2, 1), dice_.between(0.2, 1)} * extent);
    if (shape == 2) {
      body["scale"] = extent / 2;
      body["mesh"] = octahedron();
    }
    if (type == "rigid") {
      body["mass"] = size_ * size_ * dice_.scaled(0.02, 5);
      body["spin"] = toJson(dice_.inCube(500));
    } else {
      body["cell"] = extent / 4;
      body["material"] = {{"density", dice_.scaled(20, 500) / size_}, {"young", dice_.scaled(2e4, 3e5)}};
    }
    return body;
  }

  json otherBody() {
    const int kind = dice_.upTo(2);
    const double extent = size_ * (kind == 0 ? dice_.between(0.3, 0.8) : dice_.scaled(0.08, 0.4));
    json body = kind == 0 ? cable(extent) : solid(kind == 1 ? "rigid" : "soft", extent);
    body["position"] = toJson(dice_.inCube(0.1 * size_) + Vec3d{0, top_ + extent, 0});
    body["rotation"] = toJson(dice_.inCube(180));
    top_ += 2 * extent;
    maybeThrow(body);
    if (result_.driven && dice_.chance(0.4)) {
      body["pins"].push_back({{"vertices", {0}}, {"keyframes", keyframes()}, {"until", RandomScene::kLetGo}});
    }
    return body;
  }

  json cloth(int vertices, bool stacked) {
    const double aspect = dice_.scaled(1, 12);
    const int across = std::max(3, static_cast<int>(std::sqrt(vertices / aspect)));
    const int along = std::max(3, vertices / across);
    const double length = size_ * dice_.between(0.6, 1);
    const double height = stacked ? 3 * thickness_ + 0.02 * size_ : length * dice_.between(0.5, 1.1);

    json body = {{"type", "cloth"}};
    body["grid"] = {{"size", {length, length * (across - 1) / (along - 1)}}, {"vertices", {along, across}}};
    body["position"] =
        toJson({size_ * dice_.between(-0.1, 0.1), top_ + 0.6 * height, size_ * dice_.between(-0.1, 0.1)});
    body["rotation"] = toJson(stacked ? Vec3d{0, dice_.between(0, 180), 0} : dice_.inCube(180));
    body["material"] = {{"density", dice_.scaled(0.02, 2)},
                        {"stretch", dice_.scaled(1000, 10000)},
                        {"bend", dice_.scaled(3e-7, 3e-5)}};
    top_ += height;
    maybeThrow(body);
    if (result_.driven && dice_.chance(0.6)) {
      const int vertex = dice_.upTo(along * across - 1);
      json held = dice_.chance(0.5) ? json{vertex} : json{0, along * (across - 1)};
      body["pins"].push_back(
          {{"vertices", held}, {"keyframes", keyframes()}, {"until", RandomScene::kLetGo}});
    } else if (dice_.chance(0.3)) {
      // An obstacle that ends up against pinned cloth has not let go of it, so then the pins do.
      body["pins"].push_back({{"vertices", {0, along - 1}}});
      if (obstacleMoves_) body["pins"][0]["until"] = RandomScene::kLetGo;
    }
    return body;
  }

  PortableDice dice_;
  Cast cast_;
  Hazards hazards_;
  RandomScene result_;
  double size_ = 0;  // m
  double thickness_ = 0;
  double top_ = 0;  // m; the height of what has been placed so far.
  bool obstacleMoves_ = false;
};

}  // namespace

std::optional<Grab> RandomScene::grabAt(const Model& model, double time) const {
  if (!grabbed || time >= kLetGo) return std::nullopt;
  return Grab{*grabbed, model.positions[*grabbed] + handPath.at(time).translation};
}

RandomScene randomScene(std::uint32_t seed, Cast cast, Hazards hazards) {
  Author author(seed, cast, hazards);
  while (true) {
    RandomScene scene = author.write();
    const Model model = modelFrom(scene.json);
    const State start{0, model.positions, model.velocities, std::vector<Pose>(model.obstacles.size())};
    if (CrossingTest(model).count(start).pairs.empty()) return scene;
  }
}

}  // namespace pleat::test
