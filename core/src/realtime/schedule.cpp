#include "realtime/schedule.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "realtime/support/accuracy.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {

Schedule::Schedule(const Model& model)
    : fps_(model.fps),
      baseSteps_(model.substeps.value_or(
          2 * static_cast<int>(std::ceil(minSubstepRate(model) / model.fps / 2 - 1e-9)))),
      finestStep_(model.substeps ? kTicksPerStep : 1),
      minTicks_(model.substeps ? kTicksPerStep : 4),
      wanted_(kMaxCollisionStep) {}

void Schedule::beginFrame(int frame, Work stepCost) {
  frame_ = frame;
  done_ = 0;
  spentAtJam_.reset();
  stepWork_ = std::max(stepWork_, stepCost);
  budget_ = std::max(kMinRetryBudget, kRetryBudget * baseSteps_ * stepCost);
  trialWork_ = std::max(trialWork_, budget_);
}

int Schedule::ticksIn(double seconds) const {
  return std::max(minTicks_,
                  static_cast<int>(std::lround(std::min(seconds, kMaxCollisionStep) * fps_ * frameTicks())));
}

int Schedule::stepTicksFor(int ticks) const {
  int step = kTicksPerStep;
  while (step > finestStep_ && (step * kSlowSteps > ticks || done_ % step != 0)) step /= 2;
  return step;
}

Work Schedule::workToFinish(int ticks) const {
  const int left = frameTicks() - done_;
  const int step = std::clamp(ticks / kSlowSteps, finestStep_, kTicksPerStep);
  return (left + ticks - 1) / ticks * overheadWork_ + left / step * stepWork_;
}

bool Schedule::affords(int ticks, Work spent) const {
  return !spentAtJam_ || spent - *spentAtJam_ + workToFinish(ticks) < budget_;
}

CollisionStep Schedule::nextCollisionStep(Work spent, double pace) {
  const int left = frameTicks() - done_;
  // The longest collision step in which stopping a few particles tears nothing.
  const int gentle = ticksIn(kTearingDistance / (pace + 1e-9));
  int ticks = ticksIn(wanted_);
  while (2 * ticks <= gentle && !affords(ticks, spent)) ticks *= 2;
  isGentle_ = ticks <= gentle;

  // Contacts are solved every second substep, so a collision step takes pairs of substeps. It leaves no short
  // collision step behind.
  const int step = stepTicksFor(ticks);
  const int whole = step * std::clamp(ticks / step, 1, 2);
  current_ = std::max(ticks / whole * whole, step);
  // Coarser substeps can start only on a whole substep.
  if (done_ % kTicksPerStep != 0 && ticks >= 2 * kSlowSteps * step) {
    current_ = kTicksPerStep - done_ % kTicksPerStep;
  }
  if (current_ + current_ / 4 >= left) current_ = left;
  currentSteps_ = current_ / step;

  const auto timeAt = [&](int tick) { return (frame_ + static_cast<double>(tick) / frameTicks()) / fps_; };
  return {timeAt(done_), timeAt(done_ + current_), currentSteps_};
}

Work Schedule::trialLimit() const { return current_ > minTicks_ ? workDone + trialWork_ : kNoLimit; }

bool Schedule::shorten(Work spent, bool crowded) {
  const int shorter = std::max(current_ / (crowded ? 4 : 2), minTicks_);
  wanted_ = std::min(wanted_, shorter / (fps_ * frameTicks()));
  // If the collision step was an attempt at a longer one, the next attempt can wait.
  calmStepsNeeded_ =
      std::exchange(lengthened_, false) ? kCalmStepsAfterFailure : std::max(calmStepsNeeded_, 2);
  if (crowded) trialWork_ *= 2;
  return shorter < current_ && (crowded || !isGentle_ || affords(shorter, spent));
}

void Schedule::accept(Work stepping, Work overhead, bool calm) {
  done_ += current_;
  assert(current_ > 0 && done_ <= frameTicks());
  stepWork_ = stepping / currentSteps_;
  overheadWork_ = overhead;
  trialWork_ = std::max(budget_, 3 * overhead);
  const bool fullLength = 4 * current_ >= 3 * std::min(ticksIn(wanted_), frameTicks());
  if (calm) calmStepsNeeded_ = std::max(calmStepsNeeded_ - 1, 0);
  lengthened_ = calm && calmStepsNeeded_ == 0 && fullLength && wanted_ < kMaxCollisionStep;
  if (lengthened_) wanted_ = std::min(2 * wanted_, kMaxCollisionStep);
}

}  // namespace pleat::realtime
