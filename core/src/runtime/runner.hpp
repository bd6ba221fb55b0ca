#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/thread_pool.hpp"
#include "model/crossings.hpp"
#include "model/solver.hpp"
#include "pleat/pleat.hpp"
#include "scene/scene.hpp"

namespace pleat {

class Edit;

/// What is behind a Simulation, with the model and the full reports that the CLI and the page also need.
class Runner {
 public:
  using SolverMaker = std::function<std::unique_ptr<Solver>(const Model&)>;

  static Result<Runner> load(std::string_view sceneJson, const LoadOptions& options = {});

  /// After divergence it repeats the cause and changes nothing.
  FrameReport step();
  std::optional<Error> apply(const Command& command);

  // See Simulation. These, and a step after a join's removal, may replace `model()` and `state()`.
  std::optional<Error> grab(const Name& body, int vertex, const Vector3& target);
  Result<AddedNames> add(std::string_view partsJson, const Meshes& meshes = {});
  std::optional<Error> remove(const Name& name);
  Result<std::string> attach(const Name& body, std::string_view pinJson);
  std::optional<Error> set(const std::string& path, const std::string& value);
  std::optional<Error> setVelocity(const Name& body, const Vector3& velocity);
  std::optional<Error> teleport(const RigidPose& move, std::span<const Name> names = {});
  void reset();
  [[nodiscard]] std::string save();
  std::optional<Error> restore(std::string_view bytes);

  /// Before the first step, puts in a solver that no scene can name, such as a student's.
  void useSolver(SolverMaker maker);

  /// See Simulation::setThreads.
  int setThreads(int threads);
  [[nodiscard]] int threads() const { return pool_.size(); }

  [[nodiscard]] const Model& model() const { return scene_->model; }
  [[nodiscard]] const State& state() const { return solver_->state(); }
  [[nodiscard]] std::span<const double> positions() const { return positions_; }
  /// Laid out as `positions` are.
  [[nodiscard]] std::vector<double> velocities() const;
  [[nodiscard]] std::vector<ContactPoint> contacts() const;
  [[nodiscard]] SupportForces forces() const { return solver_->forces(); }
  [[nodiscard]] int countCrossings() const;
  /// J: kinetic, gravitational, and elastic as the solver stores it.
  [[nodiscard]] double energy() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const std::vector<std::string>& hints() const { return hints_; }
  [[nodiscard]] const std::vector<UvMap>& uvMaps() const { return scene_->uvMaps; }
  /// See Simulation::sceneJson.
  [[nodiscard]] std::string sceneJson() const;
  /// Rises whenever `model()` is replaced.
  [[nodiscard]] long long revision() const { return revision_; }

 private:
  Runner(Scene scene, const LoadOptions& options);
  std::optional<Error> takeHold(const GrabVertex& grab);
  /// Makes `change` to a copy, and goes on with that unless it is refused. `what` follows "cannot".
  std::optional<Error> edit(const std::string& what, const std::function<void(Edit&)>& change);
  void forgetCutJoins();
  /// Call before any change to the scene.
  void keepLoaded();
  std::uint64_t fingerprint();
  void adopt(std::unique_ptr<Scene> scene, std::unique_ptr<Solver> solver);
  void addWarnings(const std::vector<std::string>& more);
  void gather(const std::vector<Vec3d>& ofParticles, std::vector<double>& ofVertices) const;

  LoadOptions options_;  // For the meshes of what is added or read again.
  SolverMaker makeSolver_;
  std::unique_ptr<Scene> scene_;   // On the heap, since the solver keeps the model's address.
  std::unique_ptr<Scene> loaded_;  // Null while `scene_` is as it was loaded.
  std::optional<std::uint64_t> fingerprint_;
  std::unique_ptr<Solver> solver_;
  long long revision_ = 0;
  mutable std::optional<CrossingTest> crossingTest_;  // Built when first asked for.
  std::vector<int> particleOfVertex_;
  std::vector<double> positions_;
  std::optional<Grab> grab_;
  std::vector<std::string> warnings_;
  std::vector<std::string> hints_;
  std::string divergence_;
  ThreadPool pool_{1};
};

}  // namespace pleat
