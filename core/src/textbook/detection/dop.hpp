// Discrete oriented polytopes: an interval along each of a few fixed directions.
#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "base/vec3.hpp"

namespace pleat {

/// Starts empty.
template <class Axes>
struct Dop {
  static constexpr int kCount = Axes::kCount;
  struct Interval {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
  };
  std::array<Interval, kCount> intervals{};

  void include(const Vec3d& centre, double radius) {
    for (int i = 0; i < kCount; ++i) {
      const double along = Axes::project(centre, i);
      intervals[i] = {std::min(intervals[i].low, along - radius),
                      std::max(intervals[i].high, along + radius)};
    }
  }
  void include(const Dop& other) {
    for (int i = 0; i < kCount; ++i) {
      const auto [low, high] = other.intervals[i];
      intervals[i] = {std::min(intervals[i].low, low), std::max(intervals[i].high, high)};
    }
  }
  void inflate(double distance) {
    for (Interval& interval : intervals) {
      interval = {interval.low - distance, interval.high + distance};
    }
  }

  [[nodiscard]] bool overlaps(const Dop& other) const {
    // One branch, since which axis parts two volumes cannot be predicted.
    bool meet = true;
    for (int i = 0; i < kCount; ++i) {
      meet &= intervals[i].low <= other.intervals[i].high;
      meet &= other.intervals[i].low <= intervals[i].high;
    }
    return meet;
  }
  [[nodiscard]] bool encloses(const Dop& other) const {
    return std::ranges::equal(intervals, other.intervals, [](const Interval& a, const Interval& b) {
      return a.low <= b.low && b.high <= a.high;
    });
  }
  [[nodiscard]] double middle(int axis) const { return (intervals[axis].low + intervals[axis].high) / 2; }
  [[nodiscard]] double width(int axis) const { return intervals[axis].high - intervals[axis].low; }
  [[nodiscard]] int widestAxis() const {
    int widest = 0;
    for (int i = 1; i < kCount; ++i) {
      widest = width(i) > width(widest) ? i : widest;
    }
    return widest;
  }
  [[nodiscard]] double widest() const { return width(widestAxis()); }
};

struct CoordinateAxes {
  static constexpr int kCount = 3;
  static double project(const Vec3d& p, int axis) { return p[axis]; }
};

/// The normals of a dodecahedron's faces: (0, ±1, φ) and its rotations, as unit vectors.
struct DodecahedronAxes {
  static constexpr int kCount = 6;
  static double project(const Vec3d& p, int axis) {
    constexpr double kShort = 0.5257311121191336;
    constexpr double kLong = 0.8506508083520399;
    return (axis < 3 ? kShort : -kShort) * p[axis % 3] + kLong * p[(axis + 1) % 3];
  }
};

using AlignedBox = Dop<CoordinateAxes>;
using Dop12 = Dop<DodecahedronAxes>;

}  // namespace pleat
