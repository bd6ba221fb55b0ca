#include "pipeline/pipeline.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "pipeline/corrector.hpp"
#include "pipeline/drivers.hpp"
#include "pipeline/length_limits.hpp"
#include "pipeline/materials.hpp"
#include "pipeline/runaway.hpp"

namespace pleat {
namespace {

template <class Role, class... Context>
auto build(const Method& method, const Model& model, const Context&... context) {
  return std::get<Role>(method.role).make(optionsOf(method, model), context...);
}

/// Charges the wall time since the last lap to a stage.
class Stopwatch {
 public:
  void lap(StageTime& stage) {
    const auto now = std::chrono::steady_clock::now();
    stage.ms += std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

void warn(FrameReport& report, const std::string& warning) {
  if (std::ranges::find(report.warnings, warning) == report.warnings.end())
    report.warnings.push_back(warning);
}

class Pipeline final : public Solver {
 public:
  Pipeline(const Model& model, const PipelineMethods& methods)
      : model_(model),
        plan_(planSteps(model, *methods.integrator)),
        dt_(1 / (model.fps * plan_.substeps)),
        mesh_(methods.broadPhase ? makeCollisionMesh(model) : CollisionMesh{.rest = model.positions}),
        forces_(makeForces(model)),
        mobility_(model.masses, mesh_.rest.size()),
        limits_(model),
        runaway_(model),
        integrator_(build<IntegratorRole>(*methods.integrator, model)),
        x_(model.positions),
        v_(model.velocities) {
    for (const Method* response : methods.responses) {
      if (std::get<ResponseRole>(response->role).make)
        correctors_.push_back(build<ResponseRole>(*response, model));
    }
    if (methods.broadPhase) {
      detector_.emplace(mesh_, build<BroadPhaseRole>(*methods.broadPhase, model, mesh_),
                        build<NarrowPhaseRole>(*methods.narrowPhase, model));
    }
    // Obstacle vertices follow the particles in every array, as particles without mass.
    std::ranges::copy(obstaclesAt(model, mesh_, obstaclePosesAt(model, 0)), std::back_inserter(x_));
    v_.resize(x_.size());
    forces_.weights.resize(x_.size());
    forces_.drag.resize(x_.size());
    publish();
  }

  FrameReport step(const std::optional<Grab>& grab) override {
    FrameReport report{.substeps = static_cast<double>(plan_.substeps),
                       .stages = {{"integrate"}, {"limit lengths"}, {"collide"}}};
    const Conditions conditions = conditionsAt(model_, state_.frame);
    for (size_t g = 0; g < mesh_.groups.size(); ++g) {
      const std::optional<double> own =
          mesh_.groups[g].obstacle ? conditions.obstacleFrictions[g - model_.bodies.size()] : std::nullopt;
      mesh_.groups[g].friction = own.value_or(conditions.friction);
    }
    for (int i = 0; i < plan_.substeps && report.divergence.empty(); ++i) {
      const double time = state_.frame / model_.fps + i * dt_;
      applyConditions(model_, conditions, time, forces_);
      substep(time, grab, report);
    }
    report.counts = {{"integratorIterations", integratorIterations_},
                     {"responseIterations", responseIterations_}};
    if (detector_) {
      report.counts.insert(report.counts.end(), {{"broadPhaseTests", detector_->broadCounts().tests},
                                                 {"narrowPhaseTests", detector_->narrowTests()}});
    }
    if (report.divergence.empty()) {
      ++state_.frame;
      publish();
    }
    return report;
  }

  [[nodiscard]] const State& state() const override { return state_; }

 private:
  void substep(double time, const std::optional<Grab>& grab, FrameReport& report) {
    Stopwatch watch;
    drivePins(model_, time, dt_, x_, v_, mobility_);
    size_t vertex = model_.positions.size();
    for (const Vec3d& place : obstaclesAt(model_, mesh_, obstaclePosesAt(model_, time + dt_))) {
      v_[vertex] = (place - x_[vertex]) / dt_;
      ++vertex;
    }

    const Step step{dt_, forces_, mobility_, previousChange_};
    Motion motion = integrate(step, grab);
    integratorIterations_ += motion.solve.iterations;
    report.work += std::ssize(forces_.elements) * (1 + motion.solve.iterations) + std::ssize(x_);
    if (diverged(motion, report)) return;
    if (!motion.solve.converged)
      warn(report, "solver.integrator: its linear solve stopped before it converged");
    previousChange_ = addScaled(motion.v1, v_, -1);
    watch.lap(report.stages[0]);

    if (!limits_.enforce(step, time + dt_, motion))
      warn(report, "a strain limit or a join could not be held");
    if (diverged(motion, report)) return;
    watch.lap(report.stages[1]);

    if (detector_) collide(step, motion, report);
    if (diverged(motion, report)) return;
    watch.lap(report.stages[2]);

    x_ = std::move(motion.x1);
    v_ = std::move(motion.v1);
  }

  Motion integrate(const Step& step, const std::optional<Grab>& grab) {
    const size_t lasting = forces_.elements.size();
    if (grab) {
      const double stableFor = std::isinf(plan_.longestStable) ? 0 : dt_;
      std::ranges::copy(grabSprings(model_, *grab, x_, stableFor), std::back_inserter(forces_.elements));
    }
    Motion motion = integrator_->advance(step, x_, v_);
    forces_.elements.resize(lasting);
    return motion;
  }

  void collide(const Step& step, Motion& motion, FrameReport& report) {
    const auto tests = [&] { return detector_->broadCounts().tests + detector_->narrowTests(); };
    const long long testsBefore = tests();
    detector_->beginStep(x_);
    Correction last;
    int contacts = 0;
    for (const std::unique_ptr<Corrector>& corrector : correctors_) {
      last = corrector->correct(step, *detector_, motion);
      contacts = std::max(contacts, last.contacts);
      responseIterations_ += last.iterations;
    }
    report.contacts = contacts;
    report.work += tests() - testsBefore;
    if (!last.resolved) {
      report.unresolved = true;
      warn(report, "solver.response: it gave up with collisions left, so bodies may cross");
    }
  }

  bool diverged(const Motion& motion, FrameReport& report) const {
    report.divergence = runaway_.cause(motion);
    if (!report.divergence.empty() && dt_ > plan_.longestStable) {
      report.divergence += "; the step is too long for this integrator, so raise solver.substeps";
    }
    return !report.divergence.empty();
  }

  void publish() {
    const auto particles = std::ssize(model_.positions);
    state_.positions.assign(x_.begin(), x_.begin() + particles);
    state_.velocities.assign(v_.begin(), v_.begin() + particles);
    state_.obstaclePoses.clear();
    for (const Obstacle& obstacle : model_.obstacles) {
      state_.obstaclePoses.push_back(obstacle.keyframes.at(state_.frame / model_.fps));
    }
  }

  const Model& model_;
  StepPlan plan_;
  double dt_;
  CollisionMesh mesh_;
  Forces forces_;
  Mobility mobility_;
  LengthLimits limits_;
  Runaway runaway_;
  std::unique_ptr<Integrator> integrator_;
  std::vector<std::unique_ptr<Corrector>> correctors_;
  std::optional<Detector> detector_;
  Vectors x_, v_, previousChange_;
  long long integratorIterations_ = 0;
  long long responseIterations_ = 0;
  State state_;
};

}  // namespace

Options optionsOf(const Method& method, const Model& model) {
  const auto given = model.solver.options.find(method.id);
  return {method.parameters, given == model.solver.options.end() ? OptionValues{} : given->second};
}

std::unique_ptr<Solver> makePipeline(const Model& model, const PipelineMethods& methods) {
  return std::make_unique<Pipeline>(model, methods);
}

StepPlan planSteps(const Model& model, const Method& integrator) {
  constexpr double kLongestStep = 1.0 / 240;  // s
  constexpr double kMostSubsteps = 2000;      // Beyond this a frame seems to hang, so the user must ask.
  Mobility mobility(model.masses, model.masses.size());
  for (const Pin& pin : model.pins) {
    if (pin.line || pin.plane || std::isfinite(pin.until)) continue;
    for (const int particle : pin.particles) mobility.setFreedom(particle, Mobility::kHeld);
  }
  const double stable = build<IntegratorRole>(integrator, model)
                            ->longestStableStep(makeForces(model), mobility, model.positions);
  const double needed = std::ceil(1 / (model.fps * std::min(kLongestStep, 0.9 * stable)) - 1e-9);
  return {model.substeps.value_or(static_cast<int>(std::clamp(needed, 1.0, kMostSubsteps))), stable};
}

}  // namespace pleat
