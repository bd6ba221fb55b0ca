#pragma once

#include <span>
#include <vector>

#include "realtime/colouring.hpp"
#include "realtime/dynamics/elastic_law.hpp"
#include "realtime/dynamics/network.hpp"
#include "realtime/particles.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

/// Keeps every tetrahedron at its volume. The volume has a sign, so one that is pressed inside out turns
/// back. It is used as Stretch is.
class Volumes {
 public:
  using Memory = std::vector<Float4>;

  Volumes(const Particles& particles, std::span<const Cell> cells);

  void tune(StepSize step);
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;
  void solve(Motion& motion, float perSecond, Memory& memory) const;

  [[nodiscard]] Work sweepCost() const { return cost::kCellBatch * countOf(batches_); }

 private:
  struct Batch {
    std::array<Quad, 4> particles;      // Per lane.
    std::array<Float4, 4> inverseMass;  // Per corner.
    Float4 restSize, restMobility;
    ElasticLaw law;
  };
  /// Six times the volume, and its gradient at each corner.
  struct Shape {
    Float4 size;
    std::array<Lanes, 4> gradients;

    Shape(const Batch& batch, const Point* x);
    [[nodiscard]] Float4 mobility(const Batch& batch) const;
  };

  const Particles& particles_;
  std::span<const Cell> cells_;
  Colouring colouring_;
  std::vector<Batch> batches_;
};

}  // namespace pleat::realtime
