#include "geometry/exact/orientation.hpp"

#include <array>

namespace pleat::exact {
namespace {

/// A rounded result, and what the rounding lost.
struct Rounded {
  double value, error;
};

Rounded twoSum(double a, double b) {
  const double sum = a + b;
  const double fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

/// Into two numbers of at most 26 bits each, whose products are exact.
Rounded split(double a) {
  const double scaled = a * (0x1p27 + 1);
  const double high = scaled - (scaled - a);
  return {high, a - high};
}

// Dekker's product. A fused multiply-add would be shorter, but MinGW's rounds wrongly.
Rounded twoProduct(double a, double b) {
  const double product = a * b;
  const auto [aHigh, aLow] = split(a);
  const auto [bHigh, bLow] = split(b);
  return {product, aLow * bLow - (((product - aHigh * bHigh) - aLow * bHigh) - aHigh * bLow)};
}

/// A sum kept as doubles of rising size whose bits do not overlap, so that the last one has its sign.
class ExactSum {
 public:
  /// Adds a · (b × c).
  void addDeterminant(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3;
      const int k = (i + 2) % 3;
      addProduct(a[i], b[j], c[k]);
      addProduct(-a[i], b[k], c[j]);
    }
  }

  [[nodiscard]] int sign() const { return count_ == 0 ? 0 : parts_[count_ - 1] > 0 ? 1 : -1; }

 private:
  void addProduct(double a, double b, double c) {
    const Rounded ab = twoProduct(a, b);
    for (const double part : {ab.error, ab.value}) {
      const Rounded abc = twoProduct(part, c);
      add(abc.error);
      add(abc.value);
    }
  }

  void add(double carry) {
    if (carry == 0) return;
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      const Rounded sum = twoSum(carry, parts_[i]);
      if (sum.error != 0) parts_[kept++] = sum.error;
      carry = sum.value;
    }
    if (carry != 0) parts_[kept++] = carry;
    count_ = kept;
  }

  std::array<double, 96> parts_{};  // Four determinants of six products of four parts.
  int count_ = 0;
};

/// The usual ways in which a scene has four points in one plane: they share a coordinate, or two are the
/// same.
bool arePlainlyCoplanar(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& p) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a[axis] == p[axis] && b[axis] == p[axis] && c[axis] == p[axis]) return true;
  }
  return a == b || a == c || a == p || b == c || b == p || c == p;
}

}  // namespace

int orientation(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& p) {
  if (const int sign = clearOrientation(a, b, c, p)) return sign;
  if (arePlainlyCoplanar(a, b, c, p)) return 0;
  // Differences would round, so this is the 4 × 4 determinant of the points themselves.
  ExactSum sum;
  sum.addDeterminant(b, c, p);
  sum.addDeterminant(c, a, p);
  sum.addDeterminant(a, b, p);
  sum.addDeterminant(b, a, c);
  return sum.sign();
}

}  // namespace pleat::exact
