#include "textbook/pipeline.hpp"

#include <algorithm>
#include <cmath>

#include "base/trace.hpp"
#include "model/archive.hpp"
#include "textbook/drivers.hpp"
#include "textbook/dynamics/materials.hpp"
#include "textbook/readings.hpp"
#include "textbook/step_chain.hpp"

namespace pleat {
namespace {

template <class Role, class... Context>
auto build(const Method& method, const Model& model, const Context&... context) {
  return std::get<Role>(method.role).make(optionsOf(method, model), context...);
}

void warn(FrameReport& report, std::string_view warning) {
  if (!warning.empty() && std::ranges::find(report.warnings, warning) == report.warnings.end())
    report.warnings.emplace_back(warning);
}

CollisionMesh meshFor(const Model& model, const PipelineMethods& methods) {
  if (!methods.broadPhase || model.bodies.empty()) return {.rest = model.positions};
  // Tetrahedra make every query dearer, so a response that can use them has a flag for that.
  const auto wantsTetrahedra = [&](const Method* response) {
    return std::get<ResponseRole>(response->role).needsTetrahedra &&
           optionsOf(*response, model).flag("tetrahedra");
  };
  return makeCollisionMesh(model, std::ranges::any_of(methods.responses, wantsTetrahedra));
}

bool hasKeyframes(const Model& model) {
  const auto moves = [](const auto& driver) { return !driver.keyframes.keys.empty(); };
  const auto deforms = [](const Obstacle& obstacle) { return obstacle.deformation.has_value(); };
  return std::ranges::any_of(model.pins, moves) || std::ranges::any_of(model.obstacles, moves) ||
         std::ranges::any_of(model.obstacles, deforms);
}

class Pipeline final : public Solver {
 public:
  Pipeline(const Model& scene, const PipelineMethods& methods)
      : scene_(scene),
        methods_(methods),
        model_(withRigidFrames(scene)),
        plan_(planSteps(scene, *methods.integrator)),
        dt_(1 / (scene.fps * plan_.substeps)),
        mesh_(meshFor(model_, methods)),
        mechanics_{makeForces(model_),
                   makeMobility(model_, mesh_.rest.size()),
                   RigidFrames(model_),
                   LengthLimits(model_),
                   Runaway(model_),
                   build<IntegratorRole>(*methods.integrator, scene),
                   std::get<IntegratorRole>(methods.integrator->role).stepping},
        failSafe_(methods.lastWord().makes(Claim::NeverCrosses)),
        x_(model_.positions),
        v_(model_.velocities) {
    for (const Method* response : methods.responses) {
      const auto& role = std::get<ResponseRole>(response->role);
      if (role.couple) mechanics_.couplings.push_back(role.couple(optionsOf(*response, scene), model_));
      if (role.make) correctors_.push_back(build<ResponseRole>(*response, scene, model_));
    }
    if (methods.untangler) untangler_ = build<UntangleRole>(*methods.untangler, scene);
    if (methods.broadPhase && !scene.bodies.empty()) {
      detector_.emplace(mesh_, build<BroadPhaseRole>(*methods.broadPhase, scene, mesh_),
                        build<NarrowPhaseRole>(*methods.narrowPhase, scene));
    }
    // Obstacle vertices follow the particles in every array, as particles without mass.
    std::ranges::copy(obstaclesAt(model_, mesh_, 0.0), std::back_inserter(x_));
    v_.resize(x_.size());
    mechanics_.forces.weights.resize(x_.size());
    mechanics_.forces.drag.resize(x_.size());
    publish();
  }

  FrameReport step(const std::optional<Grab>& grab) override {
    FrameReport report{.substeps = static_cast<double>(plan_.substeps),
                       .stages = {{{"integrate"}, {"limit lengths"}, {"collide"}}}};
    // A program may have changed these since the last frame.
    for (size_t i = 0; i < scene_.pins.size(); ++i) model_.pins[i].keyframes = scene_.pins[i].keyframes;
    for (size_t i = 0; i < scene_.obstacles.size(); ++i) {
      model_.obstacles[i].keyframes = scene_.obstacles[i].keyframes;
      model_.obstacles[i].deformation = scene_.obstacles[i].deformation;
    }
    const Conditions conditions = conditionsAt(scene_, state_.frame);
    for (size_t g = 0; g < mesh_.groups.size(); ++g) {
      const std::optional<double> own =
          mesh_.groups[g].obstacle ? conditions.obstacleFrictions[g - model_.bodies.size()] : std::nullopt;
      mesh_.groups[g].friction = own.value_or(conditions.friction);
    }
    frameStartVelocities_ = v_;
    grab_ = grab;
    const auto [broadBefore, narrowBefore] = detectionTests();
    try {
      if (scene_.bodies.empty()) driven_ = (state_.frame + 1) / model_.fps;
      for (int i = 0; i < plan_.substeps && !scene_.bodies.empty(); ++i) {
        const double time = state_.frame / model_.fps + i * dt_;
        applyConditions(model_, conditions, time, mechanics_.forces);
        substep(time + dt_, grab, report);
      }
      ++state_.frame;
      publish();
    } catch (const Diverged& diverged) {
      report.divergence = diverged.cause;
      if (dt_ > plan_.longestStable)
        report.divergence += "; the step is too long for this integrator, so raise solver.substeps";
    }
    if (detector_) {
      const auto [broad, narrow] = detectionTests();
      report.work += broad - broadBefore + narrow - narrowBefore;
      total("broadPhaseTests") += broad - broadBefore;
      total("narrowPhaseTests") += narrow - narrowBefore;
    }
    report.counts = counts_;
    return report;
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] double elasticEnergy() const override { return mechanics_.forces.elasticEnergy(x_); }

  [[nodiscard]] std::vector<ContactReading> contacts() const override {
    if (!detector_) return {};
    std::vector<ContactReading> readings;
    for (const Contact& contact : restingContacts(scene_, mesh_, x_)) {
      // The rigid bodies' frames are groups too, between the bodies and the obstacles.
      const auto partOf = [&](int vertex) {
        const int group = mesh_.groupOfVertex[vertex];
        return group - static_cast<int>(
                           mesh_.groups[group].obstacle ? model_.bodies.size() - scene_.bodies.size() : 0);
      };
      const auto [part, other] = std::pair(partOf(contact.vertices[0]), partOf(contact.vertices[3]));
      readings.push_back({std::min(part, other), std::max(part, other), midpointOf(contact, x_),
                          part > other ? -contact.normal : contact.normal});
    }
    return readings;
  }

  [[nodiscard]] SupportForces forces() const override {
    if (frameStartVelocities_.empty()) return {Vectors(model_.pins.size()), Vectors(model_.obstacles.size())};
    Vectors unexplained = mechanics_.forces.total(x_, v_);
    for (size_t i = 0; i < model_.masses.size(); ++i)
      unexplained[i] -= (v_[i] - frameStartVelocities_[i]) * (model_.masses[i] * model_.fps);
    const std::vector<Contact> contacts =
        detector_ ? restingContacts(scene_, mesh_, x_) : std::vector<Contact>();
    return LoadPaths(model_, mesh_, mechanics_.forces.elements, contacts, driven_ - dt_ / 2, grab_)
        .forces(std::move(unexplained));
  }

  std::unique_ptr<Solver> successor(const Model& model, const State& state,
                                    std::span<const PartChange> changes) override {
    auto next = std::make_unique<Pipeline>(model, methods_);
    next->takeOver(*this, state, changes);
    return next;
  }

  void archive(Archive& archive) override {
    archive(state_, x_, v_, previousChange_, driven_, mechanics_.limits);
    archive(counts_, frameStartVelocities_, grab_, mechanics_.forces.weights, mechanics_.forces.air);
    if (detector_) archive(*detector_);
    for (const std::unique_ptr<Coupling>& coupling : mechanics_.couplings) archive(*coupling);
    for (const std::unique_ptr<Corrector>& corrector : correctors_) archive(*corrector);
  }

 private:
  struct Attempt {
    Motion motion;
    Vectors change;  // That the integrator made.
    bool resolved = true;
  };

  void takeOver(const Pipeline& before, const State& state, std::span<const PartChange> changes) {
    state_ = state;
    driven_ = before.driven_;
    counts_ = before.counts_;
    std::ranges::copy(state.positions, x_.begin());
    std::ranges::copy(state.velocities, v_.begin());
    writeFrames(model_, state.rigids, x_, v_);
    std::ranges::copy(obstaclesAt(model_, mesh_, state), x_.begin() + std::ssize(model_.positions));
    mechanics_.limits.resume(x_, state.frame / model_.fps);
    // With an untangler, the next step must begin as the first did, by finding out what is tangled.
    if (before.previousChange_.empty() || untangler_) return;
    previousChange_.resize(x_.size());
    for (std::size_t k = 0; k < scene_.bodies.size(); ++k) {
      if (changes[k].cohort != 0) continue;
      const Body& was = before.scene_.bodies[changes[k].before];
      std::copy_n(before.previousChange_.begin() + was.firstParticle, was.particleCount,
                  previousChange_.begin() + scene_.bodies[k].firstParticle);
    }
  }

  void substep(double end, const std::optional<Grab>& grab, FrameReport& report) {
    trace::stage(trace::kStart, x_);
    if (detector_) detector_->beginStep(x_);
    mechanics_.frames.place(x_, mechanics_.mobility);
    if (untangler_ && previousChange_.empty()) untangle(report);
    mechanics_.forces.setHingeRests(x_, v_);

    // Pins and obstacles that have had to wait catch up at twice their speed.
    double driven = std::min(end, driven_ + 2 * dt_);
    Attempt result = attempt(end, driven, grab, report);
    report.unresolved = report.unresolved || !result.resolved;
    if (!result.resolved && failSafe_ && hasKeyframes(model_)) {
      warn(report, "solver.response: moving pins and obstacles had to wait, so that nothing would cross");
      driven = driven_;
      result = attempt(end, driven, grab, report);
    }
    if (!result.resolved) {
      warn(report, failSafe_
                       ? "solver.response: it found no step without crossings, and kept the state before"
                       : "solver.response: it gave up with collisions left, so bodies may cross");
      if (failSafe_) return trace::stage("step refused", x_);
    }
    driven_ = driven;
    previousChange_ = std::move(result.change);
    x_ = std::move(result.motion.x1);
    v_ = std::move(result.motion.v1);
    if (untangler_) untangle(report);
  }

  /// Before the first step, and after each, so that a frame shows what it has left.
  void untangle(FrameReport& report) {
    mechanics_.frames.place(x_, mechanics_.mobility);
    Vectors ignored = v_;
    drivePins(model_, driven_, dt_, x_, ignored, mechanics_.mobility);
    const Correction done = untangler_->untangle(mechanics_.mobility, *detector_, x_);
    total("untangleIterations") += done.iterations;
    warn(report, done.warning);
    report.unresolved = report.unresolved || !done.resolved;
    detector_->exemptTangles(x_, !done.resolved);
  }

  /// The step that ends at the time `end`, with pins and obstacles as their keyframes are at `driven`.
  Attempt attempt(double end, double driven, const std::optional<Grab>& grab, FrameReport& report) {
    const double start = nowMs();
    Vectors v = v_;
    std::vector<Element> held = drivePins(model_, driven, dt_, x_, v, mechanics_.mobility);
    size_t vertex = model_.positions.size();
    for (const Vec3d& place : obstaclesAt(model_, mesh_, driven)) {
      v[vertex] = (place - x_[vertex]) / dt_;
      ++vertex;
    }
    Terms hand;
    if (grab)
      hand.elements =
          grabSprings(scene_, *grab, mechanics_.mobility, x_, std::isinf(plan_.longestStable) ? 0 : dt_);

    const Step step{dt_, mechanics_.forces, mechanics_.mobility, previousChange_};
    StepChain chain(mechanics_, step, detector_ ? &*detector_ : nullptr, end, std::move(held));
    Motion motion = chain.advance(x_, v, hand);
    for (const std::unique_ptr<Corrector>& corrector : correctors_) {
      chain.corrections.push_back(corrector->correct(step, *detector_, motion));
      mechanics_.throwIfDiverged(motion);
    }
    record(chain, nowMs() - start, report);
    if (!chain.corrections.empty()) trace::stage("response", motion.x1, chain.corrections.back().residual);
    if (chain.change.empty()) chain.change = addScaled(motion.v1, v, -1);
    return {std::move(motion), std::move(chain.change),
            chain.corrections.empty() || chain.corrections.back().resolved};
  }

  void record(const StepChain& chain, double ms, FrameReport& report) {
    report.stages[0].ms += chain.integrateMs;
    report.stages[1].ms += chain.limitMs;
    report.stages[2].ms += ms - chain.integrateMs - chain.limitMs;
    report.work += std::ssize(mechanics_.forces.elements) * (1 + chain.iterations) + std::ssize(x_);
    total("integratorIterations") += chain.iterations;
    for (const std::string_view warning : chain.warnings) warn(report, warning);
    report.contacts = 0;
    for (const Correction& done : chain.corrections) {
      report.contacts = std::max(report.contacts, done.contacts);
      total("responseIterations") += done.iterations;
      long long& worst = total("responseResidualNm");
      worst = std::max(worst, std::llround(std::min(done.residual, 1e9) * 1e9));
      for (const auto& [name, count] : done.counts) total(name) += count;
      warn(report, done.warning);
    }
  }

  long long& total(std::string_view name) {
    const auto known = std::ranges::find(counts_, name, &Count::name);
    return (known == counts_.end() ? counts_.emplace_back(Count{std::string(name)}) : *known).total;
  }

  [[nodiscard]] std::array<long long, 2> detectionTests() const {
    if (!detector_) return {};
    return {detector_->broadCounts().tests, detector_->narrowTests()};
  }

  void publish() {
    const auto particles = std::ssize(scene_.positions);
    state_.positions.assign(x_.begin(), x_.begin() + particles);
    state_.velocities.assign(v_.begin(), v_.begin() + particles);
    state_.obstaclePoses = obstaclePosesAt(model_, driven_);
    state_.deformed = deformedShapesAt(model_, driven_);
    state_.pinPoses.clear();
    for (const Pin& pin : model_.pins) state_.pinPoses.push_back(pin.keyframes.at(driven_));
    state_.rigids.resize(scene_.bodies.size());
    readFrames(model_, x_, v_, state_.rigids);
  }

  const Model& scene_;
  PipelineMethods methods_;
  Model model_;  // With the rigid bodies' frames.
  StepPlan plan_;
  double dt_;
  CollisionMesh mesh_;
  Mechanics mechanics_;
  bool failSafe_;  // A step that the response cannot resolve is not taken.
  std::vector<std::unique_ptr<Corrector>> correctors_;
  std::unique_ptr<Untangler> untangler_;
  std::optional<Detector> detector_;
  Vectors x_, v_, previousChange_;
  double driven_ = 0;  // s: how far pins and obstacles have come along their keyframes.
  std::vector<Count> counts_{{"integratorIterations"}, {"responseIterations"}};
  State state_;
  Vectors frameStartVelocities_;  // These two are of the last frame, for `forces`.
  std::optional<Grab> grab_;
};

}  // namespace

const Method& PipelineMethods::lastWord() const {
  return std::get<ResponseRole>(responses.back()->role).couple ? *responses.front() : *responses.back();
}

Options optionsOf(const Method& method, const Model& model) {
  const auto given = model.solver.options.find(method.id);
  return {method.parameters, given == model.solver.options.end() ? OptionValues{} : given->second};
}

std::unique_ptr<Solver> makePipeline(const Model& model, const PipelineMethods& methods) {
  return std::make_unique<Pipeline>(model, methods);
}

StepPlan planSteps(const Model& scene, const Method& integrator) {
  constexpr double kLongestStep = 1.0 / 240;  // s
  constexpr double kMaxSubsteps = 2000;       // Beyond this a frame seems to hang, so the user must ask.
  const Model model = withRigidFrames(scene);
  Mobility mobility = makeMobility(model, model.masses.size());
  for (const Pin& pin : model.pins) {
    if (pin.line || pin.plane || std::isfinite(pin.until)) continue;
    for (const int particle : pin.particles) mobility.setFreedom(particle, Mobility::kHeld);
  }
  const double stable = build<IntegratorRole>(integrator, model)
                            ->longestStableStep(makeForces(model), mobility, model.positions);
  const double needed = std::ceil(1 / (model.fps * std::min(kLongestStep, 0.9 * stable)) - 1e-9);
  return {model.substeps.value_or(static_cast<int>(std::clamp(needed, 1.0, kMaxSubsteps))), stable};
}

}  // namespace pleat
