#include "runtime/runner.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "io/limits.hpp"
#include "io/text.hpp"
#include "runtime/make_solver.hpp"
#include "runtime/measures.hpp"
#include "runtime/steering.hpp"
#include "scene/scene.hpp"
#include "textbook/registry.hpp"

namespace pleat {

Result<Runner> Runner::load(std::string_view sceneJson, const LoadOptions& options) {
  std::vector<std::string> hints;
  Result<Scene> scene = loadScene(sceneJson, options, &hints);
  if (!scene) return scene.error();
  try {
    Runner runner(std::move(scene->model), std::move(scene->warnings));
    runner.hints_ = std::move(hints);
    runner.uvMaps_ = std::move(scene->uvMaps);
    return runner;
  } catch (const std::bad_alloc&) {
    return Error{options.fileName + ": there is not enough memory to run this scene"};
  }
}

Runner::Runner(Model model, std::vector<std::string> warnings)
    : model_(std::make_unique<Model>(std::move(model))),
      solver_(makeSolver(*model_)),
      warnings_(std::move(warnings)) {
  for (const Body& body : model_->bodies) {
    particleOfVertex_.insert(particleOfVertex_.end(), body.particleOfVertex.begin(),
                             body.particleOfVertex.end());
  }
  showPositions(model_->positions);
}

void Runner::showPositions(const std::vector<Vec3d>& particles) {
  positions_.resize(3 * particleOfVertex_.size());
  double* next = positions_.data();
  for (const int particle : particleOfVertex_) {
    const auto [x, y, z] = particles[particle];
    *next++ = x;
    *next++ = y;
    *next++ = z;
  }
}

FrameReport Runner::step() {
  if (!divergence_.empty()) return {.divergence = divergence_};
  FrameReport report;
  try {
    const ThreadPool::Scope scope(pool_);
    report = solver_->step(grab_);
  } catch (const std::bad_alloc&) {
    report.divergence = "there is not enough memory to go on";
  }
  divergence_ = report.divergence;
  for (const std::string& warning : report.warnings) {
    if (std::find(warnings_.begin(), warnings_.end(), warning) == warnings_.end())
      warnings_.push_back(warning);
  }
  showPositions(state().positions);
  return report;
}

int Runner::setThreads(int threads) {
  const int wanted = isRealtime(model_->solver) ? std::clamp(threads, 1, ThreadPool::kMaxThreads) : 1;
  if (wanted != pool_.size()) pool_ = ThreadPool(wanted);
  return pool_.size();
}

std::optional<Error> Runner::apply(const Command& command) {
  if (const auto* grab = std::get_if<GrabVertex>(&command)) return takeHold(*grab);
  if (const auto* pose = std::get_if<SetPose>(&command)) return steer(*pose, state().frame, *model_);
  if (const auto* wind = std::get_if<SetWind>(&command)) return steer(*wind, state().frame, *model_);
  if (const auto* friction = std::get_if<SetFriction>(&command))
    return steer(*friction, state().frame, *model_);
  grab_.reset();
  return std::nullopt;
}

std::optional<Error> Runner::takeHold(const GrabVertex& grab) {
  const auto refuse = [&](const std::string& cause) {
    return Error{"cannot grab vertex " + std::to_string(grab.vertex) + ": " + cause};
  };
  const int count = static_cast<int>(particleOfVertex_.size());
  if (grab.vertex < 0 || grab.vertex >= count) return refuse("the scene has " + std::to_string(count));
  const int particle = particleOfVertex_[grab.vertex];
  const auto uses = [&](const Body& body) { return isUsed(particle, body, *model_); };
  if (std::ranges::none_of(model_->bodies, uses)) return refuse("no face uses it");
  for (const double coordinate : grab.target) {
    if (std::isnan(coordinate) || std::abs(coordinate) > limits::kMagnitude) {
      return refuse("the target must be finite, and within " + brief(limits::kMagnitude) +
                    " m of the origin");
    }
  }
  grab_ = Grab{particle, {grab.target[0], grab.target[1], grab.target[2]}};
  return std::nullopt;
}

double Runner::energy() const { return mechanicalEnergyOf(*model_, state()) + solver_->elasticEnergy(); }

int Runner::countCrossings() const {
  if (!crossingTest_) crossingTest_.emplace(*model_);
  return crossingTest_->count(state()).total();
}

}  // namespace pleat
