// A 3 × 3 block: how the force on one particle depends on another.
#pragma once

#include <array>
#include <vector>

#include "base/vec3.hpp"

namespace pleat {

/// One vector per particle.
using Vectors = std::vector<Vec3d>;

struct Mat3 {
  std::array<Vec3d, 3> rows{};

  static constexpr Mat3 diagonal(double d) { return {{{{d, 0, 0}, {0, d, 0}, {0, 0, d}}}}; }
  /// a bᵀ
  static constexpr Mat3 outer(const Vec3d& a, const Vec3d& b) { return {{b * a.x, b * a.y, b * a.z}}; }

  friend constexpr Mat3 operator+(const Mat3& a, const Mat3& b) {
    return {{a.rows[0] + b.rows[0], a.rows[1] + b.rows[1], a.rows[2] + b.rows[2]}};
  }
  friend constexpr Mat3 operator*(const Mat3& a, double s) {
    return {{a.rows[0] * s, a.rows[1] * s, a.rows[2] * s}};
  }
  friend constexpr Mat3 operator-(const Mat3& a, const Mat3& b) { return a + b * -1.0; }
  friend constexpr Vec3d operator*(const Mat3& a, const Vec3d& v) {
    return {dot(a.rows[0], v), dot(a.rows[1], v), dot(a.rows[2], v)};
  }
  friend constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
    const Mat3 columns = b.transposed();
    return {{columns * a.rows[0], columns * a.rows[1], columns * a.rows[2]}};
  }
  constexpr Mat3& operator+=(const Mat3& b) { return *this = *this + b; }
  friend constexpr bool operator==(const Mat3&, const Mat3&) = default;

  [[nodiscard]] constexpr Mat3 transposed() const {
    const auto& [a, b, c] = rows;
    return {{{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}}};
  }
  [[nodiscard]] constexpr Mat3 inverse() const {
    const auto& [a, b, c] = rows;
    return Mat3{{cross(b, c), cross(c, a), cross(a, b)}}.transposed() * (1 / dot(a, cross(b, c)));
  }
};

/// a + b · scale
inline Vectors addScaled(Vectors a, const Vectors& b, double scale) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i] += b[i] * scale;
  }
  return a;
}

}  // namespace pleat
