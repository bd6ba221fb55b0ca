// The real-time solver: it sorts the bodies into islands, and has each take the frame. docs/realtime.md
// explains the design.
#include "realtime/solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "realtime/island.hpp"
#include "realtime/overstrain.hpp"
#include "realtime/partition.hpp"
#include "realtime/support/accuracy.hpp"

namespace pleat {
namespace realtime {
namespace {

/// New islands are made this many times as generous as they must be, so that they last.
constexpr double kNewReach = 3;
/// Islands part only where boxes that are this generous do not meet,
constexpr double kPartingReach = 5;
constexpr double kPartingPeriod = 0.25;  // s; which is asked this often.

SceneState startOf(const Model& model, std::span<const Vec3d> start) {
  SceneState state{{0, model.positions, model.velocities, {}}};
  std::ranges::copy(start, state.positions.begin());
  for (const Obstacle& obstacle : model.obstacles) state.obstaclePoses.push_back(obstacle.keyframes.at(0));
  for (const Pin& pin : model.pins) state.pinPoses.push_back(pin.keyframes.at(0));
  for (const Body& body : model.bodies)
    state.rigids.push_back(body.rigid ? RigidBodies::atStart(*body.rigid) : RigidMotion());
  state.rates.resize(model.bodies.size());
  return state;
}

class Realtime final : public Solver {
 public:
  Realtime(const Model& model, std::span<const Vec3d> start)
      : model_(model),
        state_(startOf(model, start)),
        partition_(model),
        overstrain_(model),
        sweeps_(model.bodies.size()) {
    partition_.predict(state_, kNewReach);
    regroup(partition_.islands());
  }

  FrameReport step(const std::optional<Grab>& grab) override {
    FrameReport report;
    Stopwatch stopwatch;
    reviewIslands();
    stopwatch.lap(Stage::Search);
    do {
      for (Slot& slot : islands_) {
        if (!std::exchange(slot.isAhead, true)) slot.island->step(state_, grab, report, stopwatch);
      }
    } while (report.divergence.empty() && regroupStrays());
    if (report.divergence.empty()) publish(report);
    report.stages = stopwatch.times();
    return report;
  }

  [[nodiscard]] const State& state() const override { return state_; }

  [[nodiscard]] double elasticEnergy() const override {
    double sum = 0;
    for (const Slot& slot : islands_) sum += slot.island->elasticEnergy();
    return sum;
  }

 private:
  struct Slot {
    std::unique_ptr<Island> island;
    bool isAhead = false;  // It has taken the frame that follows `state_`.
  };

  [[nodiscard]] bool isWhole() const {
    return islands_.front().island->parts().size() == model_.bodies.size() + model_.obstacles.size();
  }

  void reviewIslands() {
    const int period = std::max(static_cast<int>(kPartingPeriod * model_.fps), 1);
    if (state_.frame % period == period - 1 && islands_.size() < model_.bodies.size()) {
      partition_.predict(state_, kPartingReach);
      if (partition_.countIslands() > countOf(islands_)) regroup(partition_.islands());
    }
    if (isWhole()) return;
    partition_.predict(state_, 1);
    if (partition_.isSound()) return;
    partition_.predict(state_, kNewReach);
    regroup(partition_.islands());
  }

  /// The guarantee needs each body to have stayed clear of all that is not on its island. If one has gone
  /// further than was foreseen, makes islands that allow for that, and returns true: they must take the frame
  /// again.
  bool regroupStrays() {
    if (isWhole()) return false;
    for (const Slot& slot : islands_) {
      for (int k = 0; k < countOf(slot.island->sweeps()); ++k)
        sweeps_[slot.island->parts()[k]].add(slot.island->sweeps()[k]);
    }
    for (int body = 0; body < countOf(sweeps_); ++body) partition_.set(body, sweeps_[body]);
    if (partition_.isSound()) return false;
    partition_.predict(state_, kNewReach);
    for (int body = 0; body < countOf(sweeps_); ++body) partition_.widen(body, sweeps_[body]);
    regroup(partition_.islands());
    return true;
  }

  /// Keeps the islands that stay as they are, and makes the others from `state_`.
  void regroup(const std::vector<std::vector<int>>& wanted) {
    std::vector<Slot> next(wanted.size());
    std::vector<ScenePair> pairs;
    for (Slot& slot : islands_) {
      const auto same = std::ranges::lower_bound(wanted, slot.island->parts());
      if (same != wanted.end() && *same == slot.island->parts()) {
        next[same - wanted.begin()] = std::move(slot);
      } else {
        slot.island->listPairs(!slot.isAhead, pairs);
      }
    }
    islands_ = std::move(next);
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      if (!islands_[k].island)
        islands_[k].island = std::make_unique<Island>(model_, wanted[k], state_, pairs);
    }
    partition_.adopt(wanted);
  }

  void publish(FrameReport& report) {
    ++state_.frame;
    // No body is near an obstacle that is on no island, so nothing can hold it up.
    for (int k = 0; k < countOf(model_.obstacles); ++k)
      state_.obstaclePoses[k] = model_.obstacles[k].keyframes.at(state_.frame / model_.fps);
    for (Slot& slot : islands_) {
      slot.island->publish(state_, report);
      slot.isAhead = false;
    }
    std::ranges::fill(sweeps_, Bounds());
    if (report.unresolved)
      report.warnings.emplace_back("a jam could not be undone, so what is caught in it was held back");
    overstrain_.warn(state_.positions, report.warnings);
  }

  const Model& model_;
  SceneState state_;
  Partition partition_;
  Overstrain overstrain_;
  std::vector<Slot> islands_;   // In the order of their first bodies.
  std::vector<Bounds> sweeps_;  // Per body: all that it has gone through, in any attempt at this frame.
};

}  // namespace
}  // namespace realtime

std::unique_ptr<Solver> makeRealtimeSolver(const Model& model, std::span<const Vec3d> start) {
  return std::make_unique<realtime::Realtime>(model, start);
}

int substepsForMaterial(const Model& model) {
  const realtime::Particles particles(model);
  const realtime::Elasticity elasticity(model, particles);
  const realtime::Rates rates = elasticity.trueRates();
  // Direct solves and taut cables count on the least rate.
  const double rate =
      std::max({rates.stretch, rates.bending, elasticity.minBendingRate(), realtime::minSubstepRate(model)});
  return static_cast<int>(std::min(std::ceil(rate / model.fps), 1e9));
}

}  // namespace pleat
