#include "realtime/dynamics/error_estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pleat::realtime {

double roundRateUp(double rate) {
  constexpr std::array kRungs{0.5, 0.5453, 0.5946, 0.6484, 0.7071, 0.7711, 0.8409, 0.9170, 1.0};
  int octave = 0;
  const double within = std::frexp(std::clamp(rate, 1.0, 1e12), &octave);
  return std::ldexp(*std::ranges::lower_bound(kRungs, within), octave);
}

std::vector<int> ErrorEstimate::addBody(std::span<const double> trueRates, double weight, double allowed,
                                        Scale scale, double residual) {
  std::vector<double> rungs;
  for (const double rate : trueRates) rungs.push_back(roundRateUp(rate));
  std::vector<double> distinct = rungs;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());

  const auto first = static_cast<int>(rates_.size());
  rates_.insert(rates_.end(), distinct.begin(), distinct.end());
  work_.resize(rates_.size());
  if (!distinct.empty()) {
    bodies_.push_back({first, static_cast<int>(rates_.size()), weight, allowed, residual, scale});
    trueRate_ = std::max(trueRate_, distinct.back() * (residual > 0 ? 2 : 1));
  }
  std::vector<int> bins;
  for (const double rung : rungs)
    bins.push_back(first + static_cast<int>(std::ranges::lower_bound(distinct, rung) - distinct.begin()));
  return bins;
}

double ErrorEstimate::takeRate() {
  double rate = largestStrain_ = 0;
  for (const Body& body : bodies_) rate = std::max(rate, rateOf(body));
  std::ranges::fill(work_, std::array<double, 4>{});
  return rate;
}

// Lowers the rate from the top, taking in the bins that it leaves too soft, until the allowance is spent.
double ErrorEstimate::rateOf(const Body& body) {
  double total = 0;
  double stiff = 0;  // Σ V t² R²
  for (int bin = body.firstBin; bin < body.endBin; ++bin) {
    total += workIn(bin);
    stiff += workIn(bin) * rates_[bin] * rates_[bin];
  }
  if (total == 0) return 0;
  if (body.scale == Scale::Strain) largestStrain_ = std::max(largestStrain_, std::sqrt(total / body.weight));
  const double allowance =
      body.allowed * (body.scale == Scale::Strain ? std::sqrt(total * body.weight) : total);
  const double forResidual = std::sqrt(stiff * std::min(body.residual / allowance, 4 / total));
  double tooSoft = 0;  // Σ V t² R², of the bins taken in.
  double due = 0;      // Σ V t²
  for (int bin = body.endBin - 1;; --bin) {
    tooSoft += workIn(bin) * rates_[bin] * rates_[bin];
    due += workIn(bin);
    const double rate = std::sqrt(tooSoft / (allowance + due));
    if (bin == body.firstBin || rate > rates_[bin - 1])
      return std::max(std::min(rate, rates_[bin]), forResidual);
  }
}

}  // namespace pleat::realtime
