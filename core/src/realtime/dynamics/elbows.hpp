#pragma once

#include <span>
#include <vector>

#include "realtime/colouring.hpp"
#include "realtime/dynamics/elastic_law.hpp"
#include "realtime/dynamics/network.hpp"
#include "realtime/particles.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

/// Keeps every cable at its curvature. It is used as Stretch is.
class Elbows {
 public:
  using Memory = std::vector<Float4>;

  Elbows(const Particles& particles, std::span<const Elbow> elbows);

  void tune(StepSize step);
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;
  void solve(Motion& motion, float perSecond, Memory& memory) const;

  [[nodiscard]] Work sweepCost() const { return cost::kCellBatch * countOf(batches_); }

 private:
  struct Batch {
    std::array<Quad, 3> particles;      // Per corner.
    std::array<Float4, 3> inverseMass;  // Likewise.
    Float4 restBend, restMobility;
    ElasticLaw law;
  };
  /// The distance between the two unit tangents, and its gradient at the two ends.
  struct Shape {
    Float4 bend;
    Lanes atFirst, atLast;
    Float4 perFirst, perSecond;  // 1/m

    Shape(const Batch& batch, const Point* x);
    /// As it is when straight, which is the most.
    [[nodiscard]] Float4 mobility(const Batch& batch) const;
  };

  const Particles& particles_;
  std::span<const Elbow> elbows_;
  Colouring colouring_;
  std::vector<Batch> batches_;
};

}  // namespace pleat::realtime
