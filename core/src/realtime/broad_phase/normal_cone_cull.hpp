// The normal-cone cull (Volino and Magnenat-Thalmann 1994), for the *fan* of faces round one particle. They
// cannot cross while their shadows on some plane do not overlap. That is so while there is an axis for which
// every normal n has n·axis > 0 and, on a border, the fan's two ends stay apart. Nearly every fan passes this
// test, which is far cheaper than testing its pairs.
#pragma once

#include <vector>

#include "realtime/broad_phase/surface.hpp"

namespace pleat::realtime {

class NormalConeCull {
 public:
  explicit NormalConeCull(const Surface& surface) : surface_(surface), normals_(surface.elements.size()) {}

  /// Takes note of the corners of a leaf's elements at the start and at the end of a straight motion.
  void fit(int leaf, const std::array<Lanes, 3>& start, const std::array<Lanes, 3>& end);

  [[nodiscard]] bool staysFlat(int particle, const Points& start, const Points& end) const;

 private:
  [[nodiscard]] bool arcStaysOpen(int particle, const Vec3d& axis, const Points& start,
                                  const Points& end) const;

  const Surface& surface_;
  /// Per element. Its normal is quadratic in time: lanes 1 to 3 hold that curve's control points, and lane 0
  /// the sum of its two ends.
  std::vector<Lanes> normals_;
};

}  // namespace pleat::realtime
