// Cuts a frame into collision steps. Each has one contact search, many substeps and one CCD pass.
//
// A collision step that the CCD pass rejects is tried again at half the length, and a short one also takes
// finer substeps. The shortest must be accepted, and the fail-safe holds back whatever is stuck in it. Such a
// jam would be rejected at any length, so from then on the frame's retries have a budget of work.
#pragma once

#include <optional>

#include "model/model.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

struct CollisionStep {
  double start = 0;  // s
  double end = 0;
  int steps = 0;  // At least. The materials may ask for more, which the budget does not count.

  [[nodiscard]] double duration() const { return end - start; }
};

class Schedule {
 public:
  explicit Schedule(const Model& model);

  /// `stepCost` is the work of one substep, without contacts.
  void beginFrame(int frame, Work stepCost);
  [[nodiscard]] bool frameIsDone() const { return done_ == frameTicks(); }

  /// `pace` is as Integrator gives it.
  CollisionStep nextCollisionStep(Work spent, double pace);

  /// The limit on `workDone` for a search or a repair of this collision step that begins now.
  [[nodiscard]] Work trialLimit() const;

  /// After a rejection, which was `crowded` if it came from a limit. Returns whether to try again.
  bool shorten(Work spent, bool crowded);
  /// `stepping` and `overhead` are the work of the collision step's substeps, and of the rest. It was
  /// `calm` if it needed little repair.
  void accept(Work stepping, Work overhead, bool calm);

  /// After the fail-safe has held something back. The budget counts from the first time in a frame.
  void noteJam(Work spent) { spentAtJam_ = spentAtJam_.value_or(spent); }

  void archive(auto& archive) {
    archive(wanted_, lengthened_, calmStepsNeeded_, stepWork_, overheadWork_, trialWork_);
  }

 private:
  // Time within a frame is counted in ticks: the finest substeps.
  static constexpr int kTicksPerStep = 16;

  [[nodiscard]] int frameTicks() const { return baseSteps_ * kTicksPerStep; }
  [[nodiscard]] int ticksIn(double seconds) const;
  [[nodiscard]] int stepTicksFor(int ticks) const;
  [[nodiscard]] Work workToFinish(int ticks) const;
  [[nodiscard]] bool affords(int ticks, Work spent) const;

  double fps_;
  int baseSteps_;
  int finestStep_, minTicks_;  // Ticks.

  int frame_ = 0;
  Work budget_ = 0;
  std::optional<Work> spentAtJam_;
  int done_ = 0;  // Ticks.

  double wanted_;            // s; the length of collision step that the CCD pass has been coping with.
  bool lengthened_ = false;  // After the last collision step.
  int calmStepsNeeded_ = 0;  // Before it is lengthened.
  int current_ = 0;          // Ticks.
  /// As it was planned. One that is then stretched to the end of the frame would be planned alike for ever.
  bool isGentle_ = false;
  int currentSteps_ = 0;
  Work stepWork_ = 0, overheadWork_ = 0;  // As in the last collision step.
  Work trialWork_ = 0;
};

}  // namespace pleat::realtime
