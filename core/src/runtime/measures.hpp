// What runs of any solver are compared by.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "textbook/detection/detector.hpp"
#include "textbook/dynamics/forces.hpp"
#include "textbook/registry.hpp"

namespace pleat {

/// 64-bit FNV-1a of the numbers' bits, lowest byte first.
std::string hashOf(std::span<const double> numbers);

Vec3d momentumOf(const Model& model, const State& state);

/// Kinetic and gravitational, in joules.
double mechanicalEnergyOf(const Model& model, const State& state);

/// Of each edge of the bodies, as a fraction of its rest length.
std::vector<double> stretchesOf(const Model& model, const State& state);

class GapGauge {
 public:
  /// `model` must outlive it.
  explicit GapGauge(const Model& model);
  GapGauge(const GapGauge&) = delete;
  GapGauge& operator=(const GapGauge&) = delete;

  /// The least distance between two features as a fraction of the gap that they should keep, negative behind
  /// a plane. Nothing if none are within one and a half gaps.
  std::optional<double> least(const State& state);

 private:
  const Model& model_;
  CollisionMesh mesh_;
  Detector detector_;
};

}  // namespace pleat
