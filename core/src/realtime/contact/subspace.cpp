#include "realtime/contact/subspace.hpp"

#include <array>

namespace pleat::realtime {
namespace {

/// In four sums, so that no addition waits for the last.
double dot(std::span<const double> a, std::span<const double> b) {
  std::array<double, 4> sums{};
  for (std::size_t i = 0; i < a.size(); i += 4) {
    for (std::size_t j = 0; j < 4; ++j) sums[j] += a[i + j] * b[i + j];
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void addScaled(std::vector<double>& sum, std::span<const double> term, double factor) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += term[i] * factor;
}

}  // namespace

std::span<const double> Subspace::step(std::span<const double> change, std::span<const double> before,
                                       std::span<const double> after) {
  if (count_ == kMaxDirections) clear();
  Direction& next = directions_[count_];
  next.change.assign(change.begin(), change.end());
  next.effect.assign(before.begin(), before.end());
  addScaled(next.effect, after, -1);
  const double whole = dot(next.change, next.effect);
  for (const Direction& earlier : std::span(directions_).first(count_)) {
    const double overlap = dot(earlier.change, next.effect) / earlier.curvature;
    addScaled(next.change, earlier.change, -overlap);
    addScaled(next.effect, earlier.effect, -overlap);
  }
  next.curvature = dot(next.change, next.effect);
  // What is left may be only rounding, or a load that shifts among contacts without moving anything.
  count_ = whole > 0 && next.curvature > 1e-10 * whole ? count_ + 1 : 0;

  step_.assign(change.size(), 0);
  for (const Direction& direction : std::span(directions_).first(count_))
    addScaled(step_, direction.change, dot(direction.change, after) / direction.curvature);
  return step_;
}

}  // namespace pleat::realtime
