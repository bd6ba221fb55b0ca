// Strain limiting (Provot 1995): an edge of cloth or of a soft body with |a − b| > (1 + strainLimit) × its
// rest length is shortened to that, by Gauss–Seidel sweeps. Unlike a material, it sweeps again until none is
// too long.
#pragma once

#include <vector>

#include "realtime/support/colouring.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// It is used as DistanceConstraints is.
class StrainLimits {
 public:
  StrainLimits(const Model& model, const Particles& particles);

  void tune();
  /// Adds to `workDone` the sweeps after the first.
  void solve(float seconds, Motion& motion) const;

  /// How far the sweeps are from coping: above 1, shorter substeps are needed.
  [[nodiscard]] double overload(const Motion& motion) const;

  [[nodiscard]] Work sweepCost() const { return cost::kSpringBatch * countOf(batches_); }

 private:
  struct Batch {
    Quad a, b;
    Float4 length;  // m. It is a little short of the limit, since contacts act later,
    Float4 spare;   // by this much.
    Float4 shareOfA, shareOfB;

    [[nodiscard]] Lanes edgeIn(const Motion& motion) const;
  };

  bool sweep(float perSecond, Motion& motion) const;

  const Particles& particles_;
  Colouring colouring_;
  std::vector<Batch> batches_;
};

}  // namespace pleat::realtime
