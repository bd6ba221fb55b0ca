#include "support/rough_ride.hpp"

#include <algorithm>

#include "scene/scene.hpp"
#include "support/random_scene.hpp"
#include "support/scenes.hpp"
#include "support/trial.hpp"

namespace pleat::test {

RoughRide ride(std::uint32_t seed, Cast cast) {
  const RandomScene scene = randomScene(seed, cast);
  Trial trial(modelFrom(scene.json));
  RoughRide result{static_cast<int>(trial.x().size()), frameCount(trial.model()), scene.driven};
  for (int frame = 0; frame < result.frames; ++frame) {
    double ms = 0;
    const FrameReport report = trial.step(scene.grabAt(trial.model(), trial.time()));
    result.stillHeld = !report.warnings.empty();
    for (const StageTime& stage : report.stages) ms += stage.ms;
    result.totalMs += ms;
    result.mostMs = std::max(result.mostMs, ms);
    result.faultyFrames += scene.hasFloor && trial.lowest() < 0 ? 1 : 0;
  }
  for (const Pin& pin : trial.model().pins) result.stillHeld |= pin.until > trial.time();
  result.faultyFrames += trial.faultyFrames;
  result.unresolvedFrames = trial.unresolvedFrames;
  result.finalStretch = trial.stretch();
  result.totalWork = trial.totalWork;
  result.mostWork = trial.mostWork;
  return result;
}

}  // namespace pleat::test
