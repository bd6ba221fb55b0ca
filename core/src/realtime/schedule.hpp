// Cuts a frame into spans, each of which is searched, stepped and guarded once, and keeps the frame's budget.
//
// A span that the guard rejects is tried again, shorter; short spans also take finer steps. When the budget
// runs low, the guard has to make do with the span that it is given. When it is exhausted, the bodies that
// used it up wait for the next frame, and the others finish this one.
#pragma once

#include <cstdint>

#include "model/model.hpp"
#include "realtime/dynamics/elastic_law.hpp"
#include "realtime/dynamics/integrator.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

struct Span {
  double start = 0;  // s
  double end = 0;
  int steps = 0;
  StepSize step;

  [[nodiscard]] double duration() const { return end - start; }
  /// The time after `count` steps.
  [[nodiscard]] double after(int count) const {
    return count == steps ? end : start + duration() * count / steps;
  }
};

class Schedule {
 public:
  /// How much repair an accepted span needed.
  enum class Load : std::uint8_t { Calm, Fair, Busy };

  explicit Schedule(const Model& model);

  /// `stepCost` is the work of one of the frame's `steps`, without contacts.
  void beginFrame(int frame, int steps, Work stepCost);
  [[nodiscard]] bool frameIsDone() const { return done_ == frameTicks(); }

  /// Ask before each span. Once true, it stays so for the frame.
  bool isExhausted(Work spent);
  Span nextSpan(Work spent, const Pace& pace);

  /// The limit on the work done by the time that a search or a repair of this span ends.
  [[nodiscard]] Work trialLimit(Work spent) const;
  /// The same when the guard has to insist.
  [[nodiscard]] Work finalLimit(Work spent) const;
  /// The work that this span's contacts may take, per step.
  [[nodiscard]] Work contactAllowance(Work spent) const;

  /// After a rejection, which was `crowded` if it came from a limit. Returns whether to try again.
  bool shorten(Work spent, bool crowded);
  /// `stepping` and `overhead` are the work of the span's steps, and of the rest.
  void accept(Work stepping, Work overhead, Load load);

 private:
  // Time within a frame is counted in ticks: the finest steps.
  static constexpr int kTicksPerStep = 16;

  [[nodiscard]] int frameTicks() const { return baseSteps_ * kTicksPerStep; }
  [[nodiscard]] int ticksIn(double seconds) const;
  [[nodiscard]] int stepTicksFor(int ticks) const;
  [[nodiscard]] Work workToFinish(int ticks) const;
  [[nodiscard]] bool affords(int ticks, Work spent) const;

  double fps_;
  int finestStep_, shortestSpan_;  // Ticks.
  Work leastBudget_;

  int frame_ = 0;
  int baseSteps_ = 0;
  Work budget_ = 0;
  bool exhausted_ = false;
  int done_ = 0;  // Ticks.

  double wanted_;            // s; the length of span that the guard has been coping with.
  bool lengthened_ = false;  // After the last span.
  int calmSpansNeeded_ = 0;  // Before it is lengthened.
  int current_ = 0;          // Ticks.
  int gentle_ = 0;           // Ticks; the longest span in which stopping a few particles tears nothing.
  int currentSteps_ = 0;
  Work plainStepWork_ = 0, stepWork_ = 0, overheadWork_ = 0;  // The last two as in the last span.
  Work trialWork_ = 0;
};

}  // namespace pleat::realtime
