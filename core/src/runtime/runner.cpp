#include "runtime/runner.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "io/limits.hpp"
#include "io/text.hpp"
#include "runtime/make_solver.hpp"
#include "runtime/measures.hpp"
#include "runtime/readings.hpp"
#include "runtime/steering.hpp"
#include "textbook/registry.hpp"

namespace pleat {

namespace {

/// A pattern is sewn between the start and the first frame, so the start shows its panels.
void showUnsewn(const Model& model, std::span<double> positions) {
  for (const Body& body : model.bodies) {
    for (size_t k = 0; k < 3 * body.unsewn.size(); ++k)
      positions[k] = body.unsewn[k / 3][static_cast<int>(k % 3)];
    positions = positions.subspan(3 * body.particleOfVertex.size());
  }
}

}  // namespace

Result<Runner> Runner::load(std::string_view sceneJson, const LoadOptions& options) {
  std::vector<std::string> hints;
  Result<Scene> scene = loadScene(sceneJson, options, &hints);
  if (!scene) return scene.error();
  try {
    Runner runner(std::move(*scene), options);
    runner.hints_ = std::move(hints);
    return runner;
  } catch (const std::bad_alloc&) {
    return Error{options.fileName + ": there is not enough memory to run this scene"};
  }
}

Runner::Runner(Scene scene, const LoadOptions& options)
    : options_{.readFile = options.readFile}, makeSolver_(makeSolver), warnings_(scene.warnings) {
  auto own = std::make_unique<Scene>(std::move(scene));
  std::unique_ptr<Solver> solver = makeSolver_(own->model);
  adopt(std::move(own), std::move(solver));
}

void Runner::useSolver(SolverMaker maker) {
  solver_ = maker(model());
  makeSolver_ = std::move(maker);
}

void Runner::adopt(std::unique_ptr<Scene> scene, std::unique_ptr<Solver> solver) {
  crossingTest_.reset();
  solver_ = std::move(solver);
  scene_ = std::move(scene);
  ++revision_;
  particleOfVertex_.clear();
  for (const Body& body : model().bodies) {
    particleOfVertex_.insert(particleOfVertex_.end(), body.particleOfVertex.begin(),
                             body.particleOfVertex.end());
  }
  gather(state().positions, positions_);
  if (state().frame == 0 && state().positions == model().positions) showUnsewn(model(), positions_);
}

void Runner::gather(const std::vector<Vec3d>& ofParticles, std::vector<double>& ofVertices) const {
  ofVertices.resize(3 * particleOfVertex_.size());
  double* next = ofVertices.data();
  for (const int particle : particleOfVertex_) {
    const auto [x, y, z] = ofParticles[particle];
    *next++ = x;
    *next++ = y;
    *next++ = z;
  }
}

void Runner::addWarnings(const std::vector<std::string>& more) {
  for (const std::string& warning : more) {
    if (std::ranges::find(warnings_, warning) == warnings_.end()) warnings_.push_back(warning);
  }
}

FrameReport Runner::step() {
  if (!divergence_.empty()) return {.divergence = divergence_};
  forgetCutJoins();
  FrameReport report;
  try {
    const ThreadPool::Scope scope(pool_);
    report = solver_->step(grab_);
  } catch (const std::bad_alloc&) {
    report.divergence = "there is not enough memory to go on";
  }
  divergence_ = report.divergence;
  addWarnings(report.warnings);
  gather(state().positions, positions_);
  return report;
}

int Runner::setThreads(int threads) {
  const int wanted = isRealtime(model().solver) ? std::clamp(threads, 1, ThreadPool::kMaxThreads) : 1;
  if (wanted != pool_.size()) pool_ = ThreadPool(wanted);
  return pool_.size();
}

std::optional<Error> Runner::apply(const Command& command) {
  if (const auto* grab = std::get_if<GrabVertex>(&command)) return takeHold(*grab);
  if (std::holds_alternative<ReleaseGrab>(command)) {
    grab_.reset();
    return std::nullopt;
  }
  keepLoaded();
  if (const auto* pose = std::get_if<SetPose>(&command)) return steer(*pose, state().frame, scene_->model);
  if (const auto* shape = std::get_if<SetVertices>(&command))
    return steer(*shape, state().frame, scene_->model);
  if (const auto* wind = std::get_if<SetWind>(&command)) return steer(*wind, state().frame, scene_->model);
  return steer(std::get<SetFriction>(command), state().frame, scene_->model);
}

std::optional<Error> Runner::takeHold(const GrabVertex& grab) {
  const auto refuse = [&](const std::string& cause) {
    return Error{"cannot grab vertex " + std::to_string(grab.vertex) + ": " + cause};
  };
  const int count = static_cast<int>(particleOfVertex_.size());
  if (grab.vertex < 0 || grab.vertex >= count) return refuse("the scene has " + std::to_string(count));
  const int particle = particleOfVertex_[grab.vertex];
  const auto uses = [&](const Body& body) { return isUsed(particle, body, model()); };
  if (std::ranges::none_of(model().bodies, uses)) return refuse("no face uses it");
  for (const double coordinate : grab.target) {
    if (std::isnan(coordinate) || std::abs(coordinate) > limits::kMagnitude) {
      return refuse("the target must be finite, and within " + brief(limits::kMagnitude) +
                    " m of the origin");
    }
  }
  grab_ = Grab{particle, {grab.target[0], grab.target[1], grab.target[2]}};
  return std::nullopt;
}

std::vector<double> Runner::velocities() const {
  std::vector<double> velocities;
  gather(state().velocities, velocities);
  return velocities;
}

std::vector<ContactPoint> Runner::contacts() const { return contactPointsOf(solver_->contacts(), model()); }

std::string Runner::sceneJson() const { return documentText(*scene_); }

double Runner::energy() const { return mechanicalEnergyOf(model(), state()) + solver_->elasticEnergy(); }

int Runner::countCrossings() const {
  if (!crossingTest_) crossingTest_.emplace(model());
  return crossingTest_->count(state()).total();
}

}  // namespace pleat
