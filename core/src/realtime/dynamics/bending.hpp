#pragma once

#include <span>
#include <vector>

#include "realtime/colouring.hpp"
#include "realtime/dynamics/elastic_law.hpp"
#include "realtime/dynamics/fabric.hpp"
#include "realtime/particles.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

/// Keeps every hinge at its angle. It is used as Stretch is, but soft fabric needs it only every `period`
/// steps.
class Bending {
 public:
  using Memory = std::vector<Float4>;

  Bending(const Particles& particles, std::span<const Hinge> hinges);

  void tune(StepSize step, int period);
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;
  void solve(Points& x, Memory& memory) const;

  [[nodiscard]] Work sweepCost() const { return cost::kHingeBatch * countOf(batches_); }

 private:
  struct Batch {
    std::array<Addresses, 4> particles;  // Per lane.
    Float4 leftWeight, rightWeight;      // Of the tips.
    std::array<Float4, 4> share;  // Per lane: how far each of its particles moves for a unit correction.
    Float4 restFold;
    ElasticLaw law;
  };
  /// A direction along the bisector, and the fold times that direction's length.
  struct Fold {
    Lanes bisector;
    Float4 squaredLength, scaledSize;

    [[nodiscard]] Float4 perLength() const { return 1.0F / sqrt(squaredLength + kTiny); }
    [[nodiscard]] Float4 size() const { return scaledSize * perLength(); }
  };

  static Fold measure(const Batch& batch, const Point* x);
  void solveRange(int from, int to, Point* x, Float4* memory) const;

  const Particles& particles_;
  std::span<const Hinge> hinges_;
  Colouring colouring_;
  std::vector<Batch> batches_;
};

}  // namespace pleat::realtime
