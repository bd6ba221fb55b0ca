#pragma once

#include <span>
#include <vector>

#include "realtime/colouring.hpp"
#include "realtime/dynamics/elastic_law.hpp"
#include "realtime/dynamics/network.hpp"
#include "realtime/particles.hpp"
#include "realtime/work.hpp"

namespace pleat::realtime {

/// Springs that are true at any length and never buckle, where Stretch saves time by being neither. It is
/// used as Stretch is.
class Links {
 public:
  using Memory = std::vector<Float4>;

  Links(const Particles& particles, std::span<const Link> links);

  void tune(StepSize step);
  void forget(const Points& x, std::span<const char> marked, Memory& memory) const;
  void solve(Motion& motion, float perSecond, Memory& memory) const;

  [[nodiscard]] Work sweepCost() const { return cost::kLinkBatch * countOf(batches_); }

 private:
  struct Batch {
    Quad a, b;
    Float4 length;
    Float4 shareOfA;
    ElasticLaw law;
  };

  const Particles& particles_;
  std::span<const Link> links_;
  Colouring colouring_;
  std::vector<Batch> batches_;
};

}  // namespace pleat::realtime
