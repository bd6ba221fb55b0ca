#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/thread_pool.hpp"
#include "geometry/uv_map.hpp"
#include "model/crossings.hpp"
#include "model/solver.hpp"
#include "pleat/pleat.hpp"

namespace pleat {

/// What is behind a Simulation, with the model and the full reports that the CLI and the page also need.
class Runner {
 public:
  static Result<Runner> load(std::string_view sceneJson, const LoadOptions& options = {});

  /// After divergence it repeats the cause and changes nothing.
  FrameReport step();
  std::optional<Error> apply(const Command& command);

  /// Before the first step, puts in a solver of `model()` that no scene can name, such as a student's.
  void useSolver(std::unique_ptr<Solver> solver) { solver_ = std::move(solver); }

  /// See Simulation::setThreads.
  int setThreads(int threads);
  [[nodiscard]] int threads() const { return pool_.size(); }

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const State& state() const { return solver_->state(); }
  [[nodiscard]] std::span<const double> positions() const { return positions_; }
  [[nodiscard]] int countCrossings() const;
  /// J: kinetic, gravitational, and elastic as the solver stores it.
  [[nodiscard]] double energy() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const std::vector<std::string>& hints() const { return hints_; }
  [[nodiscard]] const std::vector<UvMap>& uvMaps() const { return uvMaps_; }

 private:
  Runner(Model model, std::vector<std::string> warnings);
  std::optional<Error> takeHold(const GrabVertex& grab);
  void showPositions(const std::vector<Vec3d>& particles);

  std::unique_ptr<Model> model_;  // On the heap, since the solver keeps its address.
  std::unique_ptr<Solver> solver_;
  mutable std::optional<CrossingTest> crossingTest_;  // Built when first asked for.
  std::vector<int> particleOfVertex_;
  std::vector<double> positions_;
  std::optional<Grab> grab_;
  std::vector<std::string> warnings_;
  std::vector<std::string> hints_;
  std::vector<UvMap> uvMaps_;
  std::string divergence_;
  ThreadPool pool_{1};
};

}  // namespace pleat
