#include "realtime/schedule.hpp"

#include <algorithm>
#include <cmath>

namespace pleat::realtime {
namespace {

constexpr double kLeastStepRate = 2880;  // 1/s
constexpr double kMostStepRate = 4 * kLeastStepRate;
constexpr double kParticleStepRate =
    2000 * kLeastStepRate;                 // 1/s. Small scenes spend this on stiffer fabric.
constexpr double kLongestSpan = 1.0 / 60;  // s
constexpr int kTicksPerStep = 16;          // The finest refinement.
constexpr int kLeastSteps = 8;             // Per span, while steps can be refined.

// The budget of a frame: this, or the same per so many particles, on top of the plain steps.
constexpr Work kBudget = 45'000'000;
constexpr double kParticlesPerBudget = 1500;

int defaultSteps(const Model& model, const Fabric& fabric) {
  const double affordable =
      std::min(kParticleStepRate / static_cast<double>(model.positions.size()), kMostStepRate);
  const double wanted = stepsForFabric(fabric, model.fps);
  const double steps = std::max(std::min(wanted, affordable / model.fps), kLeastStepRate / model.fps);
  return 4 * static_cast<int>(std::ceil(steps / 4 - 1e-9));
}

}  // namespace

int stepsForFabric(const Fabric& fabric, double fps) {
  // ElasticLaw is true while the compliance, 1 / (frequency × step)², is at least ½.
  const double rate = std::max(fabric.springFrequency, fabric.hingeFrequency) / std::sqrt(2.0);
  return static_cast<int>(std::clamp(std::ceil(rate / fps), 1.0, 1e9));
}

Schedule::Schedule(const Model& model, const Fabric& fabric)
    : fps_(model.fps),
      baseSteps_(model.substeps.value_or(defaultSteps(model, fabric))),
      bendingPeriod_(4),
      frameTicks_(baseSteps_ * kTicksPerStep),
      finestStep_(model.substeps ? kTicksPerStep : 1),
      shortestSpan_(model.substeps ? kTicksPerStep : 4),
      longestSpan_(
          kTicksPerStep *
          std::clamp(static_cast<int>(std::ceil(baseSteps_ * fps_ * kLongestSpan - 1e-9)), 1, baseSteps_)),
      budgetFloor_(static_cast<Work>(
          kBudget * std::max(1.0, static_cast<double>(model.positions.size()) / kParticlesPerBudget))),
      wanted_(longestSpan_) {
  const double phasePerStep = fabric.hingeFrequency / (fps_ * baseSteps_);  // rad
  while (bendingPeriod_ > 1 && phasePerStep * bendingPeriod_ > 0.95) bendingPeriod_ /= 2;
}

void Schedule::beginFrame(int frame, Work stepCost) {
  frame_ = frame;
  done_ = 0;
  budget_ = std::max(budgetFloor_, 4 * baseSteps_ * stepCost);
  stepWork_ = std::max(stepWork_, stepCost);
}

int Schedule::stepTicksFor(int ticks) const {
  int step = kTicksPerStep;
  while (step > finestStep_ && (step * kLeastSteps > ticks || done_ % step != 0)) step /= 2;
  return step;
}

Work Schedule::workToFinish(int ticks) const {
  const int left = frameTicks_ - done_;
  const int step = std::clamp(ticks / kLeastSteps, finestStep_, kTicksPerStep);
  return (left + ticks - 1) / ticks * overheadWork_ + left / step * stepWork_;
}

// An impact is brief, so the first half of the budget is spent freely. The rest is spread over what remains.
bool Schedule::affords(int ticks, Work spent) const {
  return spent + workToFinish(spent < budget_ / 2 ? longestSpan_ : ticks) < budget_ * 3 / 4;
}

Span Schedule::nextSpan(Work spent) {
  const int left = frameTicks_ - done_;
  int ticks = wanted_;
  while (ticks < left && !affords(ticks, spent)) ticks *= 2;
  // Contacts are solved every second step, so a span takes pairs of steps, and leaves no short one behind.
  const int step = stepTicksFor(ticks);
  const int pair = ticks < 2 * step ? step : 2 * step;
  current_ = std::max(ticks / pair * pair, step);
  if (current_ + current_ / 4 >= left) current_ = left;
  currentSteps_ = current_ / step;

  const auto timeAt = [&](int tick) { return (frame_ + static_cast<double>(tick) / frameTicks_) / fps_; };
  const StepSize size{static_cast<float>(1 / (fps_ * baseSteps_)),
                      static_cast<float>(kTicksPerStep) / static_cast<float>(step)};
  return {timeAt(done_), timeAt(done_ + current_), currentSteps_, size};
}

Work Schedule::trialLimit(Work spent) const {
  return spent + std::max(std::min(budget_ / 5, (budget_ - spent) / 2), Work{0});
}

Work Schedule::finalLimit(Work spent) const {
  return done_ + current_ == frameTicks_ ? budget_ : spent + (budget_ - spent) / 2;
}

Work Schedule::contactAllowance(Work spent) const {
  const int left = (frameTicks_ - done_ + kTicksPerStep - 1) / kTicksPerStep;
  return std::max(budget_ - spent, budget_ / 8) / (2 * std::max(left, currentSteps_));
}

bool Schedule::shorten(Work spent, bool sharply) {
  const int shorter = std::max(current_ / (sharply ? 4 : 2), shortestSpan_);
  wanted_ = std::min(wanted_, shorter);
  return shorter < current_ && affords(shorter, spent);
}

void Schedule::accept(Work stepping, Work overhead, bool calm, bool busy) {
  done_ += current_;
  stepWork_ = stepping / currentSteps_;
  overheadWork_ = overhead;
  if (busy) wanted_ = std::max(wanted_ / 2, shortestSpan_);
  if (calm) wanted_ = std::min(2 * wanted_, longestSpan_);
}

}  // namespace pleat::realtime
