#include "realtime/step_count.hpp"

#include <algorithm>
#include <cmath>

namespace pleat::realtime {
namespace {

constexpr double kLeastRate = 2400;  // Steps per second.

// Small scenes can afford more. The first two are the particle-steps that a frame may spend (or a 60th of a
// second, if that is longer).
constexpr double kSpentOnStiffness = 80'000;
constexpr double kSpentAgainstSag = 300'000;  // For very fine meshes, which their own weight would stretch
constexpr double kMostSag = 0.1;              // by more than this.
constexpr double kMostRateWhenSmall = 4 * kLeastRate;

// Fast cloth takes more, because an impact strains it by about its travel per step.
constexpr double kEdgesPerStep = 0.04;
constexpr double kMostRateWhenFast = 1.6 * kLeastRate;

// Stiffening strained fabric adds energy, so the count starts high enough for the first fall, and changes
// slowly.
constexpr double kFirstFall = 0.25;  // s
constexpr double kRise = 8;          // 1/s
constexpr double kFall = 6;          // 1/s

int inFours(double steps) { return 4 * static_cast<int>(std::ceil(steps / 4 - 1e-9)); }

int stepsAtRest(const Model& model, const Fabric& fabric) {
  const double perParticle = std::min(1.0, 60 / model.fps) / static_cast<double>(model.positions.size());
  const double againstSag =
      std::min(std::sqrt(fabric.sagPerStepSquared / kMostSag) / model.fps, kSpentAgainstSag * perParticle);
  const double affordable =
      std::min(std::max(kSpentOnStiffness * perParticle, againstSag), kMostRateWhenSmall / model.fps);
  return inFours(
      std::max(kLeastRate / model.fps, std::min<double>(stepsForFabric(fabric, model.fps), affordable)));
}

int stepsAtSpeed(const Model& model, const Fabric& fabric) {
  return inFours(std::min<double>(kMostRateWhenFast / model.fps, stepsForFabric(fabric, model.fps)));
}

/// The longest period at which ElasticLaw shows a hinge's true stiffness, with room to spare at the longest.
int periodFor(double radiansPerStep) {
  if (radiansPerStep < 0.05) return 8;
  if (radiansPerStep < 0.17) return 4;
  return radiansPerStep < 0.35 ? 2 : 1;
}

}  // namespace

int stepsForFabric(const Fabric& fabric, double fps) {
  // ElasticLaw is true while the compliance, 1 / (frequency × step)², is at least ½.
  const double rate = std::max(fabric.springFrequency, fabric.hingeFrequency) / std::sqrt(2.0);
  return static_cast<int>(std::clamp(std::ceil(rate / fps), 1.0, 1e9));
}

StepCount::StepCount(const Model& model, const Fabric& fabric)
    : fps_(model.fps),
      least_(model.substeps.value_or(stepsAtRest(model, fabric))),
      most_(model.substeps.value_or(std::max(least_, stepsAtSpeed(model, fabric)))),
      bendingPeriod_(periodFor(fabric.hingeFrequency / (fps_ * least_))) {}

int StepCount::forFrame(int frame, const Pace& pace) {
  const double perPace = 1 / (kEdgesPerStep * fps_);
  if (frame == 0) {
    wanted_ = (pace.typical + pace.gravity * kFirstFall) * perPace;
  } else {
    const double fall = frame < kFirstFall * fps_ ? 0 : kFall;
    wanted_ = std::clamp(pace.typical * perPace, wanted_ / (1 + fall / fps_), wanted_ * (1 + kRise / fps_));
  }
  wanted_ = std::clamp<double>(wanted_, least_, most_);
  return std::min(inFours(wanted_), most_);
}

}  // namespace pleat::realtime
