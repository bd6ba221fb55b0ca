#include "support/rough_ride.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "scene/scene.hpp"
#include "support/random_scene.hpp"
#include "support/scenes.hpp"
#include "support/trial.hpp"

namespace pleat::test {
namespace {

/// Follows what a run must conserve.
class Laws {
 public:
  Laws(const Trial& trial, const RandomScene& scene)
      : trial_(trial), scene_(scene), model_(trial.model()), startMomentum_(trial.momentum()) {
    std::tie(startEnergy_, leastPotential_) = energies();
    for (const double mass : model_.masses) mass_ += mass;
    if (scene.farBody) farStart_ = trial.centreOfMass(*scene.farBody);
  }

  /// After each frame.
  void watch(RoughRide& result) {
    const double time = trial_.time();
    const auto [energy, potential] = energies();
    mostEnergy_ = std::max(mostEnergy_, energy);
    leastPotential_ = std::min(leastPotential_, potential);
    if (!scene_.driven)
      result.energyGained = std::max(mostEnergy_ - startEnergy_, 0.0) / (startEnergy_ - leastPotential_);
    if (model_.obstacles.empty() && model_.pins.empty() && !scene_.grabbed) {
      const Vec3d gained = model_.gravity * (mass_ * time);
      const double lost = norm(trial_.momentum() - startMomentum_ - gained);
      result.momentumLost = std::max(result.momentumLost, lost / (norm(startMomentum_) + norm(gained)));
    }
    if (scene_.farBody) {
      const Vec3d fall = model_.gravity * (time * time / 2);
      result.fallError = norm(trial_.centreOfMass(*scene_.farBody) - farStart_ - fall) / norm(fall);
    }
  }

 private:
  /// J: the total, and the gravitational part. The far body's long fall is left out, or it would hide any
  /// gain.
  [[nodiscard]] std::pair<double, double> energies() const {
    std::pair result{trial_.totalEnergy(), trial_.potentialEnergy()};
    if (!scene_.farBody) return result;
    const Body& body = model_.bodies[*scene_.farBody];
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
      const Vec3d& v = trial_.state().velocities[i];
      const double potential = -model_.masses[i] * dot(model_.gravity, trial_.x()[i]);
      result.first -= potential + model_.masses[i] * dot(v, v) / 2;
      result.second -= potential;
    }
    return result;
  }

  const Trial& trial_;
  const RandomScene& scene_;
  const Model& model_;
  Vec3d startMomentum_, farStart_;
  double mass_ = 0;
  double startEnergy_ = 0, leastPotential_ = 0;
  double mostEnergy_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

RoughRide ride(std::uint32_t seed, Cast cast, Hazards hazards) {
  const RandomScene scene = randomScene(seed, cast, hazards);
  Trial trial(modelFrom(scene.json));
  RoughRide result{static_cast<int>(trial.x().size()), frameCount(trial.model()), scene.driven};
  Laws laws(trial, scene);
  for (int frame = 0; frame < result.frames; ++frame) {
    double ms = 0;
    const FrameReport report = trial.step(scene.grabAt(trial.model(), trial.time()));
    result.stillHeld = !report.warnings.empty();
    for (const StageTime& stage : report.stages) ms += stage.ms;
    laws.watch(result);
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
