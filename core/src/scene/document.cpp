#include "scene/document.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "io/field.hpp"
#include "io/text.hpp"

namespace pleat {
namespace {

/// Empty if `owner` has no such list. The readers say what is wrong with anything else.
std::span<nlohmann::json> entriesOf(nlohmann::json& owner, const char* key) {
  if (!owner.contains(key) || !owner[key].is_array()) return {};
  return owner[key].get_ref<nlohmann::json::array_t&>();
}

template <class Predicate>
void eraseEntriesIf(nlohmann::json& list, const Predicate& predicate) {
  if (list.is_array()) std::erase_if(list.get_ref<nlohmann::json::array_t&>(), predicate);
}

class Namer {
 public:
  /// Without a model, names need not differ, as in a scene file.
  explicit Namer(const Model* model) : model_(model) {
    if (!model) return;
    for (const Body& body : model->bodies) taken_.insert(body.name);
    for (const Obstacle& obstacle : model->obstacles) taken_.insert(obstacle.name);
    for (const Pin& pin : model->pins) taken_.insert(pin.name);
    for (const Join& join : model->joins) {
      if (!join.isCut) taken_.insert(join.name);
    }
  }

  void nameAll(nlohmann::json& root) {
    std::size_t body = model_ ? model_->bodies.size() : 0;
    for (nlohmann::json& entry : entriesOf(root, "bodies")) {
      name({&entry, 1}, "body-", body);
      name(entriesOf(entry, "pins"), pinPrefix(body++), 0);
    }
    name(entriesOf(root, "obstacles"), "obstacles.", model_ ? model_->obstacles.size() : 0);
    name(entriesOf(root, "joins"), "joins.", 0);
  }

  static std::string pinPrefix(std::size_t body) { return "bodies." + std::to_string(body) + ".pins."; }

  void name(std::span<nlohmann::json> entries, const std::string& prefix, std::size_t first) {
    for (nlohmann::json& entry : entries) {
      std::size_t number = first++;
      if (!entry.is_object()) continue;
      while (taken_.contains(prefix + std::to_string(number))) ++number;
      // NOLINTNEXTLINE(readability-container-size-empty): to JSON, no string is empty().
      if (!entry.contains("name") || entry["name"] == "") entry["name"] = prefix + std::to_string(number);
      if (!model_ || !entry["name"].is_string()) continue;
      const std::string given = entry["name"];
      if (!taken_.insert(given).second) throw Fault("the name " + quote(given) + " is in use");
    }
  }

 private:
  const Model* model_;
  std::set<std::string> taken_;
};

nlohmann::json inlined(const std::string& name, const MeshArrays& mesh) {
  const auto isFinite = [](double number) { return std::isfinite(number); };
  if (!std::ranges::all_of(mesh.positions, isFinite) || !std::ranges::all_of(mesh.uvs, isFinite))
    throw Fault("the mesh " + quote(name) + " has a number that is not finite");
  nlohmann::json lists{{"positions", mesh.positions}, {"triangles", mesh.triangles}};
  if (!mesh.uvs.empty()) lists["uvs"] = mesh.uvs;
  if (!mesh.tetrahedra.empty()) lists["tetrahedra"] = mesh.tetrahedra;
  return lists;
}

}  // namespace

void inlineMeshes(nlohmann::json& root, const Meshes& meshes) {
  for (const char* list : {"bodies", "obstacles"}) {
    for (nlohmann::json& entry : entriesOf(root, list)) {
      for (const char* key : {"mesh", "rest"}) {
        if (!entry.contains(key) || !entry[key].is_string()) continue;
        const auto found = meshes.find(entry[key].get<std::string>());
        if (found != meshes.end()) entry[key] = inlined(found->first, found->second);
      }
    }
  }
}

void nameParts(nlohmann::json& root) { Namer(nullptr).nameAll(root); }

void nameNewParts(nlohmann::json& root, const Model& model) { Namer(&model).nameAll(root); }

void nameNewPin(nlohmann::json& pin, int body, const Model& model) {
  Namer(&model).name({&pin, 1}, Namer::pinPrefix(body), 0);
}

void eraseBodyEntry(nlohmann::json& root, int number) {
  const nlohmann::json name = root["bodies"][number]["name"];
  root["bodies"].erase(number);
  if (!root.contains("joins")) return;
  eraseEntriesIf(root["joins"], [&](const nlohmann::json& join) {
    return std::ranges::any_of(join["bodies"],
                               [&](const nlohmann::json& body) { return body == name || body == number; });
  });
  for (nlohmann::json& join : root["joins"]) {
    for (nlohmann::json& body : join["bodies"]) {
      if (body.is_number() && body.get<int>() > number) body = body.get<int>() - 1;
    }
  }
}

void eraseObstacleEntry(nlohmann::json& root, int number) {
  const auto count = static_cast<int>(root["obstacles"].size());
  root["obstacles"].erase(number);
  if (!root.contains("events")) return;
  const auto frictionOf = [](int obstacle) { return "obstacles." + std::to_string(obstacle) + ".friction"; };
  for (nlohmann::json& event : root["events"]) {
    nlohmann::json& changes = event["set"];
    changes.erase(frictionOf(number));
    for (int later = number + 1; later < count; ++later) {
      if (!changes.contains(frictionOf(later))) continue;
      changes[frictionOf(later - 1)] = changes[frictionOf(later)];
      changes.erase(frictionOf(later));
    }
  }
  eraseEntriesIf(root["events"], [](const nlohmann::json& event) { return event["set"].empty(); });
}

void eraseEntries(nlohmann::json& list, const std::string& name) {
  eraseEntriesIf(list, [&](const nlohmann::json& entry) { return entry["name"] == name; });
}

}  // namespace pleat
