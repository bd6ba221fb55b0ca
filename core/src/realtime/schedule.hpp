// Cuts a frame into spans, each of which is searched, stepped and guarded once, and keeps the frame's budget.
//
// A span that the guard rejects is tried again at half the length. Short spans also take finer steps. As the
// budget runs out, spans lengthen to cover what is left of the frame, and the guard must accept them.
#pragma once

#include "model/model.hpp"
#include "realtime/dynamics/elastic_law.hpp"
#include "realtime/dynamics/fabric.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

/// The least steps per frame that show all of the fabric's stiffness.
int stepsForFabric(const Fabric& fabric, double fps);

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
  Schedule(const Model& model, const Fabric& fabric);

  /// `stepCost` is the work of one step without contacts.
  void beginFrame(int frame, Work stepCost);
  [[nodiscard]] bool frameIsDone() const { return done_ == frameTicks_; }

  Span nextSpan(Work spent);

  /// The limit on the work done by the time that a search or a repair of this span ends.
  [[nodiscard]] Work trialLimit(Work spent) const;
  /// The same when the guard has to insist.
  [[nodiscard]] Work finalLimit(Work spent) const;
  /// The work that this span's contacts may take, per step.
  [[nodiscard]] Work contactAllowance(Work spent) const;

  /// After a rejection. Returns whether there is a shorter span to try.
  bool shorten(Work spent, bool sharply);

  /// `stepping` and `overhead` are the work of the span's steps and of the rest. A `calm` span needed little
  /// repair.
  void accept(Work stepping, Work overhead, bool calm, bool busy);

  [[nodiscard]] int bendingPeriod() const { return bendingPeriod_; }

 private:
  [[nodiscard]] int stepTicksFor(int ticks) const;
  [[nodiscard]] Work workToFinish(int ticks) const;
  [[nodiscard]] bool affords(int ticks, Work spent) const;

  double fps_;
  int baseSteps_;  // Per frame.
  int bendingPeriod_;
  int frameTicks_;
  int finestStep_, shortestSpan_, longestSpan_;  // In ticks.
  Work budgetFloor_;

  int frame_ = 0;
  Work budget_ = 0;
  int done_ = 0;  // Ticks of this frame.
  int wanted_;    // Ticks per span, budget allowing.
  int current_ = 0;
  int currentSteps_ = 0;
  Work stepWork_ = 0, overheadWork_ = 0;  // Of the last span: per step, and besides.
};

}  // namespace pleat::realtime
