// XPBD volume constraints, C = volume − restVolume, on the tetrahedra of soft bodies
// (model/soft_material.hpp).
#pragma once

#include "realtime/dynamics/distance_constraints.hpp"

namespace pleat::realtime {

/// It is used as DistanceConstraints is.
class VolumeConstraints {
 public:
  using Memory = std::vector<Float4>;

  VolumeConstraints(const Model& model, const Particles& particles, ErrorEstimate& errors);

  void tune(StepSize step);
  void forget(const Motion& motion, std::span<const char> marked, Memory& memory) const;
  void solve(Motion& motion, Memory& memory) const;
  void report(const Motion& motion, ErrorEstimate& errors) const;
  double energy(const Motion& motion, Motion& swept) const;

  [[nodiscard]] Work sweepCost() const { return cost::kCellBatch * countOf(batches_); }

 private:
  struct Batch {
    std::array<Quad, 4> particles;      // Per corner.
    std::array<Float4, 4> inverseMass;  // Likewise.
    Float4 restSize, restMobility;
    XpbdLaw law;
    bool hasPin = false;

    /// A correction over this is the amount to shrink by, for a cell that now has `mobility`.
    [[nodiscard]] Float4 divisor(Float4 mobility) const;
  };
  struct Constants {
    Float4 stiffness, damping, trueRate, shown = 1;
    std::array<Float4, 4> restGradients;  // Their squared lengths.
    std::array<int, 4> bins{};
  };
  /// Six times the volume, and its gradient at each corner.
  struct Shape {
    Float4 size;
    std::array<Lanes, 4> gradients;

    Shape(const Batch& batch, const Motion& motion);
    [[nodiscard]] Float4 mobility(const Batch& batch) const;
    /// Moves the corners down their gradients, by `amount` times their inverse masses.
    void shrink(const Batch& batch, Float4 amount, Point* fine) const;
  };

  const Particles& particles_;
  float perSecond_ = 0;  // 1 / the step.
  Colouring colouring_;
  std::vector<Batch> batches_;
  std::vector<Constants> constants_;
};

}  // namespace pleat::realtime
