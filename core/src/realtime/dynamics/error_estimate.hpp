// How many substeps a second keep a material's error within the tolerance.
//
// A substep of length h can only show so much stiffness: an element that is true from the rate R on is, at a
// lower rate r = 1/h, softer by (r/R)². Under the same load its strain t then shows as t (R/r)². Summed over
// the elements that are too soft, each with its weight V (an area or a volume), the strain that a body shows
// in excess is
//
//   Σ V t · t ((R/r)² − 1) / √(Σ V t² · Σ V),
//
// which is the root mean square where all are alike. It is Castigliano's work over load, so a sliver counts
// for the little that it lets the body move. Times the body's size, it bounds the error in position.
//
// Cloth errs a little beyond R too, by up to `residual` × t (R/r)² in some directions. That is held to the
// same allowance, until r is 2 R.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/float4.hpp"

namespace pleat::realtime {

/// The least rate of the ladder 2^(k/8) that is at least `rate`. Rates keep to it, so that they change
/// seldom.
double roundRateUp(double rate);

class ErrorEstimate {
 public:
  /// What the sum above is divided by.
  enum class Scale : bool {
    Strain,  // As above.
    Energy,  // Σ V t², so that it is a fraction of what the body stores.
  };

  /// Starts a body, whose sum may come to `allowed`. `trueRates` are its elements' R, and `weight` is Σ V.
  /// Returns a bin for each element.
  std::vector<int> addBody(std::span<const double> trueRates, double weight, double allowed, Scale scale,
                           double residual = 0);

  /// `work` is V t², for four elements of these bins.
  void add(const std::array<int, 4>& bins, Float4 work) {
    for (int lane = 0; lane < 4; ++lane) work_[bins[lane]][lane] += work[lane];
  }

  /// 1/s: the least rate at which every body is within its allowance, given what was added since the last
  /// call.
  double takeRate();

  /// The largest root mean square of t in any body, as of that call.
  [[nodiscard]] double largestStrain() const { return largestStrain_; }
  /// 1/s: the rate from which every element is true.
  [[nodiscard]] double trueRate() const { return trueRate_; }

  void archive(auto& archive) { archive(largestStrain_); }

 private:
  struct Body {
    int firstBin, endBin;
    double weight, allowed, residual;
    Scale scale;
  };

  [[nodiscard]] double workIn(int bin) const {
    return (work_[bin][0] + work_[bin][1]) + (work_[bin][2] + work_[bin][3]);
  }
  [[nodiscard]] double rateOf(const Body& body);

  std::vector<Body> bodies_;
  std::vector<double> rates_;                // Per bin, rising within a body.
  std::vector<std::array<double, 4>> work_;  // Per bin and lane, so that no sum waits for another.
  double trueRate_ = 0, largestStrain_ = 0;
};

}  // namespace pleat::realtime
