#pragma once

#include <span>
#include <vector>

#include "realtime/colouring.hpp"
#include "realtime/dynamics/network.hpp"
#include "realtime/particles.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

/// Keeps edges within their strain limit (Provot 1995). Unlike a material, it sweeps again until they are.
class Limits {
 public:
  Limits(const Particles& particles, std::span<const Limit> limits);

  /// Call before the first sweep, and whenever a mass has changed.
  void tune();
  /// Adds to `work` the sweeps after the first.
  void solve(Motion& motion, float perSecond, Work& work) const;

  [[nodiscard]] Work sweepCost() const { return cost::kLinkBatch * countOf(batches_); }

 private:
  struct Batch {
    Quad a, b;
    Float4 length, tolerance;  // m
    Float4 shareOfA, shareOfB;
  };

  bool sweep(Motion& motion, float perSecond) const;

  const Particles& particles_;
  Colouring colouring_;
  std::vector<Batch> batches_;
};

}  // namespace pleat::realtime
