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
constexpr double kMostRateWhenTaut = 16 * kLeastRate;  // For light cloth or cable under a heavy load.

// Fast cloth takes more, because an impact strains it by about its travel per step.
constexpr double kEdgesPerStep = StepCount::kImpactStrain;
constexpr double kMostRateWhenFast = 1.6 * kLeastRate;
// Most landings are soft. Only once this share of the edges shows that strain does it take still more, until
// it has slowed down. A free swing strains it too, but has no contacts to spend what stiffening adds.
constexpr double kMostStrainedShare = 0.01;
constexpr double kLeastContactsPerParticle = 0.01;
constexpr double kMostRateWhenStrained = 2.5 * kLeastRate;

// Stiffening strained fabric adds energy, so the count starts high enough for the first fall, and changes
// slowly.
constexpr double kFirstFall = 0.25;  // s
constexpr double kRise = 8;          // 1/s
constexpr double kFall = 6;          // 1/s

int inFours(double steps) { return 4 * static_cast<int>(std::ceil(steps / 4 - 1e-9)); }

int stepsAtRest(const Model& model, const Demand& demand) {
  const double perParticle = std::min(1.0, 60 / model.fps) / demand.size;
  const double againstSag =
      std::min(std::sqrt(demand.sagPerStepSquared / kMostSag) / model.fps, kSpentAgainstSag * perParticle);
  const double affordable =
      std::min(std::max(kSpentOnStiffness * perParticle, againstSag), kMostRateWhenSmall / model.fps);
  const double forTautness =
      std::min(std::min(std::max(demand.tautRate, demand.loadRate), kMostRateWhenTaut) / model.fps,
               kSpentAgainstSag * perParticle);
  // A soft body needs more to keep its volume in a press than to show its stiffness.
  const double wanted =
      std::max<double>(stepsForStiffness(demand, model.fps), 2 * demand.cellFrequency / model.fps);
  return inFours(std::max({kLeastRate / model.fps, forTautness, std::min(wanted, affordable)}));
}

int stepsAtSpeed(const Model& model, const Demand& demand, double mostRate) {
  const int steps = inFours(std::min<double>(mostRate / model.fps, stepsForStiffness(demand, model.fps)));
  return std::max(steps, stepsAtRest(model, demand));
}

/// The longest period at which ElasticLaw shows a hinge's true stiffness, with room to spare at the longest.
int bendingPeriodFor(double radiansPerStep) {
  if (radiansPerStep < 0.05) return 8;
  if (radiansPerStep < 0.17) return 4;
  return radiansPerStep < 0.35 ? 2 : 1;
}

/// Left for two steps, a taut cable rings against what it is wrapped round and slips, and a pressed soft body
/// swells into its press.
int contactPeriodFor(const Demand& demand, double rate) {
  return 2 * demand.tautRate > rate || 4 * demand.cellFrequency > rate ? 1 : 2;
}

}  // namespace

int stepsForStiffness(const Demand& demand, double fps) {
  // ElasticLaw is true while the compliance, 1 / (frequency × step)², is at least ½.
  const double rate =
      std::max({demand.springFrequency, demand.hingeFrequency, demand.cellFrequency}) / std::sqrt(2.0);
  return static_cast<int>(std::clamp(std::ceil(rate / fps), 1.0, 1e9));
}

StepCount::StepCount(const Model& model, const Demand& demand)
    : fps_(model.fps),
      least_(model.substeps.value_or(stepsAtRest(model, demand))),
      most_(model.substeps.value_or(stepsAtSpeed(model, demand, kMostRateWhenFast))),
      mostWhenStrained_(model.substeps.value_or(stepsAtSpeed(model, demand, kMostRateWhenStrained))),
      periods_{bendingPeriodFor(demand.hingeFrequency / (fps_ * least_)),
               contactPeriodFor(demand, fps_ * least_)} {}

int StepCount::forFrame(int frame, const Pace& pace, const Landing& landing) {
  const double perPace = 1 / (kEdgesPerStep * fps_);
  const bool landsHard =
      landing.strainedShare > kMostStrainedShare && landing.contactsPerParticle > kLeastContactsPerParticle;
  const int most = landsHard || wanted_ > most_ ? mostWhenStrained_ : most_;
  if (frame == 0) {
    wanted_ = (pace.typical + pace.gravity * kFirstFall) * perPace;
  } else {
    const double fall = frame < kFirstFall * fps_ ? 0 : kFall;
    wanted_ = std::clamp(pace.typical * perPace, wanted_ / (1 + fall / fps_), wanted_ * (1 + kRise / fps_));
  }
  wanted_ = std::clamp<double>(wanted_, least_, most);
  return std::min(inFours(wanted_), most);
}

}  // namespace pleat::realtime
