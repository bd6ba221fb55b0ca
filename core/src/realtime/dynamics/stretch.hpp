#pragma once

#include <span>
#include <vector>

#include "realtime/colouring.hpp"
#include "realtime/dynamics/elastic_law.hpp"
#include "realtime/dynamics/fabric.hpp"
#include "realtime/particles.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

/// Keeps every edge at its length.
class Stretch {
 public:
  /// What damping carries from step to step, per batch.
  using Memory = std::vector<Float4>;

  Stretch(const Particles& particles, std::span<const Spring> springs);

  /// Call before the first sweep, and whenever the step or the pinned particles have changed.
  void tune(StepSize step);

  /// Scales the stiffness against any pull beyond the fabric's own weight, by a factor per particle. An empty
  /// list restores it all.
  void soften(std::span<const float> firmness);

  /// Makes damping overlook how the marked particles came to be at `x`.
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;

  void solve(Points& x, Memory& memory) const;

  /// The share of the edges that are stretched by more than `strain`.
  [[nodiscard]] double shareBeyond(float strain, const Points& x) const;

  [[nodiscard]] Work sweepCost() const { return cost::kEdgeBatch * countOf(batches_); }

 private:
  struct Batch {
    Addresses a, b;
    Float4 restSquared;  // m²
    Float4 bucklingStrain;
    Float4 shareOfA;
    ElasticLaw law;

    [[nodiscard]] Float4 strain(const Point* x) const;
    [[nodiscard]] Float4 buckled(Float4 strain) const;
  };
  struct Yield {
    Float4 limit;  // The strain that the fabric's own weight explains.
    Float4 firmness = 1;

    [[nodiscard]] Float4 elasticPart(Float4 strain) const {
      return min(strain, limit + (strain - limit) * firmness);
    }
  };

  template <bool Yielding>
  void solveRange(int from, int to, Point* x, Float4* memory) const;

  const Particles& particles_;
  std::span<const Spring> springs_;
  Colouring colouring_;
  std::vector<Batch> batches_;
  std::vector<Yield> yields_;
  bool yielding_ = false;
};

}  // namespace pleat::realtime
