// Conservative advancement, held to the standard of Wang et al. 2021: never a miss, and never late.
// It solves for no root. It moves time forward only as far as it can prove that nothing touches, by whichever
// of two proofs reaches further:
//
//   1. A plane lies between the features. Points move in straight lines, so their heights above it are linear
//      in time. Any direction gives a valid proof, so rounding in the closest points can cost only speed.
//   2. The four points are not coplanar. The cubic that measures this stays inside the hull of its four
//      Bernstein coefficients. This one follows features that turn while they slide past each other.
//
// Both proofs keep a margin larger than their own rounding. When neither makes progress, or after a fixed
// number of advances, it reports the time reached. So its errors are false alarms and early times.
#include <algorithm>
#include <cmath>

#include "textbook/detection/narrow_phase.hpp"
#include "textbook/method.hpp"

namespace pleat {
namespace {

// Coordinates relative to point 0 are at most `size`, and each carries under 6 roundings of 2⁻⁵³ · size, that
// of the time included. A height sums 6 of them with weights under 1, and rounds 4 times more itself: under
// 50 roundings. A coefficient sums 6 products of three: under 6 · (3 · 6 + 8) roundings of 2⁻⁵³ · size³.
constexpr double kHeightRounding = 64 * 0x1p-53;
constexpr double kVolumeRounding = 256 * 0x1p-53;

/// A line from `from` to `to` stays above `margin` for this fraction of the way.
double shareAbove(double from, double to, double margin) {
  if (from <= margin) {
    return 0;
  }
  return to > margin ? 2 : (from - margin) / (from - to);  // 2 stands for all of it, the end included.
}

double shareSeparated(Features features, const FourPoints& now, const FourPoints& end, double margin) {
  const Vec3d normal = closest(features, now).normal;
  double share = 2;
  for (int i = 0; i < firstCount(features); ++i) {
    for (int j = firstCount(features); j < 4; ++j) {
      share = std::min(share, shareAbove(dot(normal, now[i] - now[j]), dot(normal, end[i] - end[j]), margin));
    }
  }
  return share;
}

// Coefficient i stands at i / 3, and the hull first reaches the margin on a line between two of them.
double shareNotCoplanar(const FourPoints& now, const FourPoints& end, double margin) {
  const std::array<double, 4> c = coplanarity(now, end);
  const double sign = c[0] < 0 ? -1 : 1;
  double share = 2;
  for (int j = 1; j < 4; ++j) {
    for (int i = 0; i < j; ++i) {
      const double line = shareAbove(sign * c[i], sign * c[j], margin);
      if (line <= 1) share = std::min(share, (i + line * (j - i)) / 3);
    }
  }
  return share;
}

class Conservative final : public NarrowPhase {
 public:
  explicit Conservative(const Options& options) : maxAdvances_(options.count("maxAdvances")) {}

  std::optional<Impact> test(const Query& query) override {
    // Scaling by a power of two is exact, and keeps the cube of the size from overflowing or vanishing.
    int exponent = 0;
    const double unscaled = query.size();
    std::frexp(unscaled, &exponent);
    Query q = query.relative();
    const double scale = std::ldexp(1.0, std::min(-exponent, 1000));
    const double size = unscaled * scale;
    for (int i = 1; i < 4; ++i) {
      q.start[i] = q.start[i] * scale;
      q.end[i] = q.end[i] * scale;
    }

    double t = 0;
    for (int advance = 0; advance < maxAdvances_; ++advance) {
      ++operations;
      const FourPoints now = q.at(t);
      double share = shareNotCoplanar(now, q.end, kVolumeRounding * size * size * size);
      if (share <= 1) {
        share = std::max(share, shareSeparated(q.features, now, q.end, kHeightRounding * size));
      }
      if (share > 1) {
        return std::nullopt;
      }
      const double next = std::min(t + share * (1 - t), 1.0);
      if (next <= t) {
        break;
      }
      t = next;
    }
    return impactAt(query, t);
  }

 private:
  int maxAdvances_;
};

}  // namespace

Method conservativeMethod() {
  return {.id = "conservative",
          .source = "After Wang et al. 2021",
          .summary = "Advances only as far as it can prove safe. Never misses; may raise a false alarm.",
          .role = NarrowPhaseRole{construct<NarrowPhase, Conservative>},
          .parameters = {countParameter("maxAdvances", 1000, 1, 1000000,
                                        "After these, the time reached is reported as a hit.")},
          .claims = {Claim::NeverMisses}};
}

}  // namespace pleat
