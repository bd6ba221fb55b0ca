#include "runtime/untangled_start.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "model/archive.hpp"
#include "model/editing.hpp"
#include "realtime/solver.hpp"
#include "textbook/drivers.hpp"
#include "textbook/response.hpp"
#include "textbook/responses/collisions.hpp"

namespace pleat {
namespace {

/// Rigid bodies and pins stay where they are.
Mobility mobilityOf(const Model& model, size_t vertexCount) {
  Mobility mobility(model.masses, vertexCount);
  for (const Body& body : model.bodies) {
    for (const auto& [particle, nodes, weights] : body.skin) mobility.addSkin(particle, nodes, weights);
    for (int i = 0; i < body.particleCount && body.rigid; ++i)
      mobility.setFreedom(body.firstParticle + i, Mobility::kHeld);
  }
  for (const Pin& pin : model.pins) {
    for (const int particle : pin.particles) mobility.setFreedom(particle, Mobility::kHeld);
  }
  return mobility;
}

class Untangling {
 public:
  Untangling(const Model& model, const State& start, const PipelineMethods& methods)
      : mesh_(makeCollisionMesh(model, false)),
        mobility_(mobilityOf(model, mesh_.rest.size())),
        detector_(mesh_,
                  std::get<BroadPhaseRole>(methods.broadPhase->role)
                      .make(optionsOf(*methods.broadPhase, model), mesh_),
                  std::get<NarrowPhaseRole>(methods.narrowPhase->role)
                      .make(optionsOf(*methods.narrowPhase, model))),
        untangler_(
            std::get<UntangleRole>(methods.untangler->role).make(optionsOf(*methods.untangler, model))),
        best_(start.positions) {
    std::ranges::copy(obstaclesAt(model, mesh_, start), std::back_inserter(best_));
  }

  /// An untangler can also make matters worse, so the state with the fewest crossings is kept.
  Vectors run(FrameReport& report) {
    constexpr int kMaxRounds = 50;
    constexpr int kPatience = 4;  // Rounds without progress.
    Count& iterations = report.counts.emplace_back(Count{"untangleIterations"});
    std::string_view warning;
    Vectors x = best_;
    long long fewest = crossingsAt(x);
    for (int round = 0, idle = 0; fewest > 0 && round < kMaxRounds && idle < kPatience; ++round, ++idle) {
      const Correction done = untangler_->untangle(mobility_, detector_, x);
      iterations.total += done.iterations;
      warning = done.warning;
      loosen(x);
      if (const long long left = crossingsAt(x); left < fewest) {
        fewest = left;
        best_ = x;
        idle = -1;
      }
    }
    report.unresolved = fewest > 0;
    if (fewest > 0) {
      if (!warning.empty()) report.warnings.emplace_back(warning);
      report.warnings.push_back("solver.untangle: " + counted(fewest, "crossing", "crossings") +
                                " could not be removed");
    }
    return best_;
  }

 private:
  long long crossingsAt(const Vectors& x) {
    const auto isBehindPlane = [&](const Contact& c) { return c.onPlane && c.gap(x) < 0; };
    return std::ssize(detector_.intersections(x, Intersection::Kind::EdgeTriangle)) +
           std::ranges::count_if(detector_.proximities(x), isBehindPlane);
  }

  /// What has just been untangled all but touches, and the solver needs some room. Nothing crosses on the
  /// way.
  void loosen(Vectors& x) {
    constexpr double kRoom = 0.3;  // Of the thickness.
    constexpr int kRounds = 8;
    for (int round = 0; round < kRounds; ++round) {
      Vectors wanted = x;
      for (const Contact& contact : movable(detector_.proximities(x, kRoom), mobility_)) {
        const double push =
            std::clamp(kRoom * contact.thickness - contact.gap(wanted), 0.0, contact.thickness);
        contact.apply(mobility_, contact.normal * (push / contact.inverseMass(mobility_, contact.normal)),
                      wanted);
      }
      for (Vectors before; before != wanted;) {
        before = wanted;
        for (const Contact& contact : collisionsOf(detector_, x, before, 0.1)) {
          for (const int particle : particlesOf(contact, mobility_)) wanted[particle] = x[particle];
        }
        mobility_.follow(wanted);
      }
      x = std::move(wanted);
    }
  }

  CollisionMesh mesh_;
  Mobility mobility_;
  Detector detector_;
  std::unique_ptr<Untangler> untangler_;
  Vectors best_;
};

class UntangledRealtime final : public Solver {
 public:
  UntangledRealtime(const Model& model, PipelineMethods methods, State start)
      : model_(model), methods_(std::move(methods)), start_(std::move(start)) {}

  FrameReport step(const std::optional<Grab>& grab) override {
    FrameReport untangling;
    if (!solver_) {
      start_.positions = Untangling(model_, start_, methods_).run(untangling);
      start_.positions.resize(model_.positions.size());
      solver_ = makeRealtimeSolver(model_, std::exchange(start_, {}));
      counts_ = untangling.counts;
    }
    FrameReport report = solver_->step(grab);
    report.unresolved = report.unresolved || untangling.unresolved;
    std::ranges::move(untangling.warnings, std::back_inserter(report.warnings));
    std::ranges::copy(counts_, std::back_inserter(report.counts));
    return report;
  }

  [[nodiscard]] const State& state() const override { return solver_ ? solver_->state() : start_; }
  [[nodiscard]] double elasticEnergy() const override {
    return solver_ ? solver_->elasticEnergy() : makeRealtimeSolver(model_, start_)->elasticEnergy();
  }

  [[nodiscard]] std::vector<ContactReading> contacts() const override {
    return solver_ ? solver_->contacts() : std::vector<ContactReading>();
  }

  [[nodiscard]] SupportForces forces() const override {
    return solver_ ? solver_->forces()
                   : SupportForces{Vectors(model_.pins.size()), Vectors(model_.obstacles.size())};
  }

  std::unique_ptr<Solver> successor(const Model& model, const State& state,
                                    std::span<const PartChange> changes) override {
    auto next = std::make_unique<UntangledRealtime>(model, methods_, solver_ ? State() : state);
    next->counts_ = counts_;
    if (solver_) next->solver_ = solver_->successor(model, state, changes);
    return next;
  }

  void archive(Archive& archive) override {
    bool hasStarted = solver_ != nullptr;
    archive(hasStarted);
    if (!hasStarted) return archive(start_);
    if (!solver_) solver_ = makeRealtimeSolver(model_, std::exchange(start_, {}));
    archive(*solver_);
    archive(counts_);
  }

 private:
  const Model& model_;
  PipelineMethods methods_;
  State start_;  // Until the first frame.
  std::vector<Count> counts_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace

std::unique_ptr<Solver> makeUntangledRealtimeSolver(const Model& model, const PipelineMethods& methods) {
  State start;
  extendState(model, start);
  return std::make_unique<UntangledRealtime>(model, methods, std::move(start));
}

}  // namespace pleat
