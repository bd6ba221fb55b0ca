// One change to what a running scene is made of. It works on a copy, so a change that is refused leaves no
// trace.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/solver.hpp"
#include "scene/parts.hpp"

namespace pleat {

/// The members are those of Simulation. They throw Fault.
class Edit {
 public:
  /// `options` must outlive it.
  Edit(const Scene& scene, State now, std::optional<Grab> held, const LoadOptions& options);

  AddedNames add(std::string_view partsJson, const Meshes& meshes);
  void remove(const Name& name);
  std::string attach(const Name& body, std::string_view pinJson);
  /// Of all that is not a condition. `path` has numbers for names.
  void set(const std::string& path, const std::string& value);
  void setVelocity(const Name& body, const Vec3d& velocity);
  void teleport(const Transform& move, std::span<const Name> names);
  /// Does away with the cut joins of this name, whose bodies must then be clear of each other.
  void forgetJoins(const std::string& name);

  /// The edited scene. Its warnings are only the new ones.
  Scene finish();

  State state;
  std::optional<Grab> grab;
  std::vector<PartChange> changes;

 private:
  Model& model() { return loading_.scene.model; }
  [[nodiscard]] double now() const { return state.frame / loading_.scene.model.fps; }
  /// Gives the part a cohort of its own.
  void isolate(int part);
  void countWhatIsThere(const Field& parts);
  void removeBody(int number);
  void removeObstacle(int number);
  void rereadBody(int number);
  void requireNothingTorn();

  Loading loading_;
  nlohmann::json document_;
  int lastCohort_;
};

}  // namespace pleat
