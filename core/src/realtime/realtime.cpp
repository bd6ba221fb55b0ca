// The real-time solver: start reading at `step`. docs/realtime.md explains the design.
#include "realtime/realtime.hpp"

#include <algorithm>
#include <cmath>

#include "realtime/guard/guard.hpp"
#include "realtime/overstrain.hpp"
#include "realtime/step_count.hpp"
#include "realtime/stepper.hpp"
#include "realtime/tracing.hpp"

namespace pleat {
namespace realtime {
namespace {

// Spans lengthen after one that needed no more repair than this,
constexpr int kCalmRounds = 3;
constexpr int kCalmHits = 20;
constexpr float kCalmPush = 0.2F;  // Leeways.
// and shorten after one with more hits than this.
constexpr int kBusyHits = 200;

constexpr float kFurthest = 1e9F;  // m

Snapshot startOf(const Model& model, const Particles& particles, const Obstacles& obstacles,
                 const Rigids& rigids) {
  Snapshot start;
  start.motion = {particles.rest, Points(particles.rest.size()), rigids.atStart()};
  start.squeeze.resize(particles.rest.size());
  std::ranges::transform(model.velocities, start.motion.v.begin(), toPoint);
  Work unused = 0;
  rigids.place(start.motion, unused);
  start.drift = start.motion.v;
  obstacles.predict(start.motion.x);
  return start;
}

Snapshot movedTo(std::span<const Vec3d> x, const Model& model, const Particles& particles, Snapshot start) {
  for (size_t i = 0; i < x.size(); ++i) {
    if (x[i] != model.positions[i]) start.motion.x[i] = particles.fromWorld(x[i]);
  }
  return start;
}

bool isFinite(const Points& x) {
  unsigned finite = kAllLanes;
  for (const Point& p : x) finite &= (abs(p) < kFurthest).bits();
  return finite == kAllLanes;
}

Schedule::Load loadOf(const Guard::Verdict& verdict) {
  if (verdict.hits > kBusyHits) return Schedule::Load::Busy;
  const bool calm = verdict.rounds <= kCalmRounds && verdict.hits <= kCalmHits && verdict.push <= kCalmPush &&
                    !verdict.stopped;
  return calm ? Schedule::Load::Calm : Schedule::Load::Fair;
}

class Realtime final : public Solver {
 public:
  Realtime(const Model& model, std::span<const Vec3d> start)
      : model_(model),
        particles_(model),
        surface_(particles_),
        fabric_(model),
        network_(model),
        stepCount_(model, fabric_.demand + network_.demand),
        schedule_(model),
        exempt_(joinedParticles(model)),
        pins_(model, particles_),
        obstacles_(model, particles_),
        rigids_(model, particles_),
        now_(movedTo(start, model, particles_, startOf(model, particles_, obstacles_, rigids_))),
        stepper_(model, particles_, surface_, fabric_, network_, exempt_, pins_, obstacles_, rigids_,
                 stepCount_.periods()),
        guard_(particles_, surface_, pins_, obstacles_, exempt_, now_.motion.x),
        state_{0, model.positions, model.velocities, {}} {
    for (int k = 0; k < countOf(model.obstacles); ++k) state_.obstaclePoses.push_back(obstacles_.pose(k));
  }

  FrameReport step(const std::optional<Grab>& grab) override {
    FrameReport report;
    Stopwatch stopwatch;
    guard_.reviewExemptions(now_.motion.x);
    const Event* event = latestEvent(model_.events, state_.frame, model_.fps);
    stepper_.setConditions(event != nullptr ? event->conditions : firstConditions_);
    stepper_.setGrab(grab, now_.motion.x);
    guard_.forgiveParts();
    const int steps = stepCount_.forFrame(state_.frame, stepper_.pace(now_), stepper_.landing(now_));
    schedule_.beginFrame(state_.frame, steps, stepper_.stepCost());
    while (!schedule_.frameIsDone() && report.divergence.empty()) {
      if (schedule_.isExhausted(report.work)) report.unresolved |= makeTroubledBodiesWait();
      trySpan(report, stopwatch);
    }
    for (int body = 0; body < particles_.bodyCount; ++body) pins_.setWaiting(body, false);
    if (report.divergence.empty()) publish(report);
    report.stages = stopwatch.times();
    return report;
  }

  [[nodiscard]] const State& state() const override { return state_; }

 private:
  bool makeTroubledBodiesWait() {
    bool any = false;
    for (int body = 0; body < particles_.bodyCount; ++body) {
      if (guard_.troubledParts()[body] == 0) continue;
      pins_.setWaiting(body, true);
      any = true;
    }
    return any;
  }

  /// Steps one span and has it guarded. If it is rejected, leaves everything as it was but the schedule.
  void trySpan(FrameReport& report, Stopwatch& stopwatch) {
    Work& work = report.work;
    const Work atStart = work;
    const Span span = schedule_.nextSpan(work, stepper_.pace(now_));
    trace::stage(trace::kStart, traced(particles_, now_.motion.x));
    const bool searched = stepper_.prepare(span, now_, guard_.stillness(), work, schedule_.trialLimit(work),
                                           schedule_.contactAllowance(work));
    stopwatch.lap(Stage::Search);
    if (!searched && schedule_.shorten(work, true)) return;

    safe_ = now_;
    const Work beforeSteps = work;
    stepper_.advance(span, now_, work, stopwatch);
    const Work stepping = work - beforeSteps;
    if (!isFinite(now_.motion.x)) {
      report.divergence = "a particle left the range that floats can hold";
      now_ = safe_;
      return;
    }
    obstacles_.setVelocities(safe_.motion.x, now_.motion);

    Guard::Verdict verdict = guard_.repair(safe_.motion, now_.motion, work, schedule_.trialLimit(work));
    if (!verdict.accepted && schedule_.shorten(work, verdict.crowded)) {
      trace::stage("span rejected, to be tried shorter", traced(particles_, now_.motion.x));
      std::swap(now_, safe_);
      stopwatch.lap(Stage::Guard);
      return;
    }
    if (!verdict.accepted) {
      verdict = guard_.insist(safe_.motion, now_.motion, work, schedule_.finalLimit(work));
    }

    trace::stage("span accepted", traced(particles_, now_.motion.x));
    now_.learn(guard_.near());
    stepper_.settle(span, guard_.moved(), now_, work);
    obstacles_.commit();
    schedule_.accept(stepping, work - atStart - stepping, loadOf(verdict));
    report.substeps += span.steps;
    report.unresolved |= verdict.stopped;
    stopwatch.lap(Stage::Guard);
  }

  void publish(FrameReport& report) {
    ++state_.frame;
    for (int i = 0; i < countOf(state_.positions); ++i) {
      state_.positions[i] = toVec3d(now_.motion.x[i]) + particles_.origin;
      state_.velocities[i] = toVec3d(now_.motion.v[i]);
    }
    rigids_.publishBalls(now_.motion, state_.positions, state_.velocities);
    for (int k = 0; k < countOf(state_.obstaclePoses); ++k) state_.obstaclePoses[k] = obstacles_.pose(k);
    report.contacts = stepper_.closedContacts();
    pins_.warn(state_.frame / model_.fps, now_.motion.x, report.warnings);
    obstacles_.warn(report.warnings);
    stepper_.warn(now_.motion, report.warnings);
    warnOfOverstrain(model_, state_.positions, report.warnings);
  }

  const Model& model_;
  Conditions firstConditions_ = conditionsAt(model_, 0);
  Particles particles_;
  Surface surface_;
  Fabric fabric_;
  Network network_;
  StepCount stepCount_;
  Schedule schedule_;
  ExemptPairs exempt_;
  Pins pins_;
  Obstacles obstacles_;
  Rigids rigids_;
  Snapshot now_;
  Snapshot safe_;  // Where the span began.
  Stepper stepper_;
  Guard guard_;
  State state_;
};

}  // namespace
}  // namespace realtime

std::unique_ptr<Solver> makeRealtimeSolver(const Model& model, std::span<const Vec3d> start) {
  return std::make_unique<realtime::Realtime>(model, start);
}

int substepsForMaterial(const Model& model) {
  return realtime::stepsForStiffness(realtime::Fabric(model).demand + realtime::Network(model).demand,
                                     model.fps);
}

}  // namespace pleat
