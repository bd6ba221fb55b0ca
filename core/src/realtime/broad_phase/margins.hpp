// The distances that the CCD pass works with. All are fractions of a pair's gap, which here is capped at a
// cell, or neighbours in a thick, fine sheet would count as near:
//
//   touching  <  defended (1/50)  <  repaired (1/8)  <  near (2/5)  <  the gap that contacts hold
#pragma once

#include <algorithm>
#include <vector>

#include "realtime/support/constants.hpp"
#include "realtime/support/particles.hpp"

namespace pleat::realtime {

class Margins {
 public:
  explicit Margins(const Particles& particles) : particles_(particles) {
    for (int i = 0; i < countOf(particles.rest); ++i) {
      const Part& part = particles.parts[particles.partOf[i]];
      radius_.push_back(std::min(particles.radius[i], part.meanEdge / 2));
      // Tests in floats are wrong by a few parts in 1e7 of the elements' size.
      const float rounding = 1e-6F * (part.longestEdge + particles.core[i]);
      reach_.push_back(particles.core[i] + kNearFraction * radius_.back() + rounding);
    }
  }

  /// m. A pair that stays the sum of its two reaches apart needs no closer look.
  [[nodiscard]] const std::vector<float>& reaches() const { return reach_; }

  /// m. Two particles, each of which goes from this far on one side of a point to this far on the other,
  /// cannot close in from `near` to `defended`.
  [[nodiscard]] float stray(int i) const { return (kNearFraction / 2 - kTouch) * radius_[i]; }

  /// m. Below this, the two surfaces have crossed.
  [[nodiscard]] double core(const Quad& q) const {
    return double{particles_.core[q[0]]} + particles_.core[q[3]];
  }

  // The rest are in metres beyond the core.
  /// A pair that ends nearer becomes a contact.
  [[nodiscard]] double near(const Quad& q) const { return kNearFraction * gap(q); }
  /// What a repair restores.
  [[nodiscard]] double repaired(const Quad& q) const { return kRepairedFraction * gap(q); }
  /// A pair that would come nearer is a hit.
  [[nodiscard]] double defended(const Quad& q) const { return kTouch * gap(q); }

 private:
  [[nodiscard]] double gap(const Quad& q) const { return double{radius_[q[0]]} + radius_[q[3]]; }

  const Particles& particles_;
  std::vector<float> radius_, reach_;
};

}  // namespace pleat::realtime
