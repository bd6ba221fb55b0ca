#include "runtime/untangled_start.hpp"

#include <algorithm>

#include "model/archive.hpp"
#include "model/editing.hpp"
#include "realtime/solver.hpp"
#include "scene/untangling.hpp"

namespace pleat {
namespace {

class UntangledRealtime final : public Solver {
 public:
  UntangledRealtime(const Model& model, PipelineMethods methods, State start)
      : model_(model), methods_(std::move(methods)), start_(std::move(start)) {}

  FrameReport step(const std::optional<Grab>& grab) override {
    FrameReport untangling;
    if (!solver_) {
      start_.positions = untangled(model_, start_, methods_, untangling);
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
