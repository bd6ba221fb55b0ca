// The real-time solver: it sorts the bodies into islands, and has each take the frame. docs/realtime.md
// explains the design.
#include "realtime/solver.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <utility>

#include "base/parallel.hpp"
#include "base/trace.hpp"
#include "model/archive.hpp"
#include "model/editing.hpp"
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
/// Less than this is over before another thread could begin.
constexpr Work kMinSharedWork = 20'000;

/// Whether none of the `wanted` islands has both a body of `island` and a part that it lacks.
bool canStay(const std::vector<int>& island, const std::vector<std::vector<int>>& wanted, int bodyCount) {
  return std::ranges::all_of(wanted, [&](const std::vector<int>& other) {
    const auto isShared = [&](int part) {
      return part < bodyCount && std::ranges::binary_search(island, part);
    };
    return std::ranges::none_of(other, isShared) || std::ranges::includes(island, other);
  });
}

/// Gives a pair the numbers that its parts have after an edit. Returns false if it is a pair no more.
bool renumber(ScenePair& pair, std::span<const int> numbers, std::span<const PartChange> changes) {
  for (int& part : pair.parts) part = numbers[part];
  if (std::ranges::min(pair.parts) < 0) return false;
  const int cohort = changes[pair.parts[0]].cohort;
  if (cohort != 0) pair.strain = Point();  // It may have been turned.
  return cohort == changes[pair.parts[3]].cohort;
}

class Realtime final : public Solver {
 public:
  /// As yet without islands.
  Realtime(const Model& model, const State& state)
      : model_(model),
        state_{state,
               std::vector<Rates>(model.bodies.size()),
               {std::vector<Vec3d>(model.pins.size()), std::vector<Vec3d>(model.obstacles.size())},
               Handover(model.bodies.size())},
        partition_(model),
        overstrain_(model),
        sweeps_(model.bodies.size()) {
    partition_.predict(state_, kNewReach);
  }

  void makeIslands() { regroup(partition_.islands()); }

  [[nodiscard]] std::vector<std::string> exemptionWarnings() const {
    std::vector<std::string> warnings;
    for (const Slot& slot : islands_) slot.island->warnOfExemptions(warnings);
    return warnings;
  }

  FrameReport step(const std::optional<Grab>& grab) override {
    Stopwatch stopwatch;
    reviewIslands();
    stopwatch.lap(Stage::Search);
    FrameReport report{.stages = stopwatch.times()};
    do {
      stepIslands(grab, report);
    } while (report.divergence.empty() && regroupStrays());
    if (report.divergence.empty()) publish(report);
    return report;
  }

  [[nodiscard]] const State& state() const override { return state_; }

  [[nodiscard]] double elasticEnergy() const override {
    double sum = 0;
    for (const Slot& slot : islands_) sum += slot.island->elasticEnergy();
    return sum;
  }

  [[nodiscard]] std::vector<ContactReading> contacts() const override {
    std::vector<ContactReading> all;
    for (const Slot& slot : islands_) slot.island->listContacts(all);
    return all;
  }

  [[nodiscard]] SupportForces forces() const override { return state_.forces; }

  // An island that the edit leaves alone is taken over as it is, so its bodies go on with the same bits.
  std::unique_ptr<Solver> successor(const Model& model, const State& state,
                                    std::span<const PartChange> changes) override {
    auto next = std::make_unique<Realtime>(model, state);
    const int bodyCount = countOf(model.bodies);
    std::vector<int> numbers(model_.bodies.size() + model_.obstacles.size(), -1);
    for (int part = 0; part < countOf(changes); ++part) {
      if (changes[part].before < 0) continue;
      numbers[changes[part].before] = part;
      if (part < bodyCount) next->state_.rates[part] = state_.rates[changes[part].before];
    }

    std::vector<std::vector<int>> wanted = next->partition_.islands();
    std::vector<std::pair<Slot*, std::vector<int>>> staying;
    std::vector<ScenePair> pairs;
    Handover stresses(model_.bodies.size());
    for (Slot& slot : islands_) {
      std::vector<int> parts = slot.island->parts();
      for (int& part : parts) part = numbers[part];
      const auto isIntact = [&](int part) { return part >= 0 && !changes[part].isAltered; };
      if (std::ranges::all_of(parts, isIntact) && canStay(parts, wanted, bodyCount)) {
        std::erase_if(wanted,
                      [&](const std::vector<int>& other) { return std::ranges::includes(parts, other); });
        staying.emplace_back(&slot, std::move(parts));
      } else {
        slot.island->listPairs(true, pairs);
        slot.island->listStresses(stresses);
      }
    }
    for (int body = 0; body < bodyCount; ++body) {
      if (changes[body].before >= 0 && !changes[body].isAltered)
        next->state_.stresses[body] = std::move(stresses[changes[body].before]);
    }
    std::vector<ScenePair> lasting;
    for (ScenePair& pair : pairs) {
      if (renumber(pair, numbers, changes)) lasting.push_back(pair);
    }

    next->islands_.reserve(wanted.size() + staying.size());
    for (const std::vector<int>& parts : wanted) {
      next->islands_.push_back({std::make_unique<Island>(model, parts, next->state_, lasting)});
      next->islands_.back().island->admit(changes);
    }
    next->state_.stresses = Handover(bodyCount);
    for (auto& [slot, parts] : staying) wanted.push_back(parts);
    std::ranges::sort(wanted);
    next->partition_.adopt(wanted);
    // Nothing from here on allocates, so a failure above has left this solver whole.
    for (auto& [slot, parts] : staying)
      next->islands_.emplace_back(std::move(*slot)).island->rebase(model, std::move(parts));
    std::ranges::sort(next->islands_, {}, [](const Slot& slot) { return slot.island->parts().front(); });
    return next;
  }

  void archive(Archive& archive) override {
    std::vector<std::vector<int>> islands;
    for (const Slot& slot : islands_) islands.push_back(slot.island->parts());
    archive(static_cast<State&>(state_), state_.rates, state_.forces.pins, state_.forces.obstacles, islands);
    if (archive.isReading()) regroup(islands);
    for (Slot& slot : islands_) archive(*slot.island);
  }

 private:
  struct Slot {
    std::unique_ptr<Island> island;
    bool isAhead = false;  // It has taken the frame that follows `state_`.
    FrameReport report;    // Of the last frame that it took.
    int sharers = 1;       // How many threads were taking islands then.
  };

  // Whole islands make the best shares for threads, since they never wait for each other. One that is more
  // than a thread's share has all threads work within it instead.
  void stepIslands(const std::optional<Grab>& grab, FrameReport& report) {
    waiting_.clear();
    Work left = 0;
    for (Slot& slot : islands_) {
      if (slot.isAhead) continue;
      waiting_.push_back(&slot);
      left += slot.report.work;
    }
    std::ranges::sort(waiting_, std::greater(), [](const Slot* slot) { return slot->report.work; });
    const int threads = trace::on() ? 1 : ThreadPool::freeThreads();
    std::atomic<int> next = 0;
    const auto take = [&](Slot& slot, int sharers) {
      slot.report = slot.island->step(state_, grab);
      slot.sharers = sharers;
    };
    for (; next < countOf(waiting_); ++next) {
      const Work expected = waiting_[next]->report.work;
      if (threads > 1 && left > kMinSharedWork && 4 * threads * expected <= 5 * left) break;
      left -= expected;
      take(*waiting_[next], 1);
    }
    const int shares = std::min(threads, countOf(waiting_) - next);
    if (shares > 0) {
      forEachShare(shares, shares, [&](int /*share*/, int /*from*/, int /*to*/) {
        for (int k = next++; k < countOf(waiting_); k = next++) take(*waiting_[k], shares);
      });
    }

    for (Slot& slot : islands_) {
      if (std::exchange(slot.isAhead, true)) continue;
      report.work += slot.report.work;
      report.substeps = std::max(report.substeps, slot.report.substeps);
      report.unresolved |= slot.report.unresolved;
      if (report.divergence.empty()) report.divergence = slot.report.divergence;
      for (int k = 0; k < countOf(report.stages); ++k)
        report.stages[k].ms += slot.report.stages[k].ms / slot.sharers;
    }
  }

  [[nodiscard]] bool isWhole() const {
    return islands_.empty() ||
           islands_.front().island->parts().size() == model_.bodies.size() + model_.obstacles.size();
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
        slot.island->listStresses(state_.stresses);
      }
    }
    islands_ = std::move(next);
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      if (!islands_[k].island)
        islands_[k].island = std::make_unique<Island>(model_, wanted[k], state_, pairs);
    }
    partition_.adopt(wanted);
    state_.stresses = Handover(model_.bodies.size());
  }

  void publish(FrameReport& report) {
    ++state_.frame;
    std::ranges::fill(state_.forces.pins, Vec3d{});
    std::ranges::fill(state_.forces.obstacles, Vec3d{});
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
  std::vector<Slot*> waiting_;  // Those that have yet to take the frame, the costliest first.
  std::vector<Bounds> sweeps_;  // Per body: all that it has gone through, in any attempt at this frame.
};

}  // namespace
}  // namespace realtime

std::unique_ptr<Solver> makeRealtimeSolver(const Model& model) {
  State state;
  extendState(model, state);
  return makeRealtimeSolver(model, state);
}

std::unique_ptr<Solver> makeRealtimeSolver(const Model& model, const State& start) {
  auto solver = std::make_unique<realtime::Realtime>(model, start);
  solver->makeIslands();
  return solver;
}

std::vector<std::string> exemptionWarnings(const Model& model) {
  State state;
  extendState(model, state);
  realtime::Realtime solver(model, state);
  solver.makeIslands();
  return solver.exemptionWarnings();
}

int substepsForMaterial(const Model& model) {
  const realtime::Particles particles(model);
  const realtime::Elasticity elasticity(model, particles, {});
  const realtime::Rates rates = elasticity.trueRates();
  // Direct solves and taut cables count on the least rate.
  const double rate = std::max(
      {rates.stretch, rates.bending, elasticity.typicalBendingRate(), realtime::minSubstepRate(model)});
  return static_cast<int>(std::min(std::ceil(rate / model.fps), 1e9));
}

}  // namespace pleat
