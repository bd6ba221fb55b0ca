// The closest points of a vertex and a triangle, or of two edges (Raghupathi 2006, sections 4.2.1 and 4.2.5).
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/vec3.hpp"

namespace pleat {

/// How four points are read: a vertex and then a triangle, or one edge and then another.
enum class Features : std::uint8_t { VertexFace, EdgeEdge };
using FourPoints = std::array<Vec3d, 4>;

/// How many of the four points belong to the first feature.
constexpr int firstCount(Features features) { return features == Features::VertexFace ? 1 : 2; }

struct Closest {
  double distance = 0;
  /// Barycentric, and negative on the second feature: Σ wᵢpᵢ leads from the second point to the first.
  std::array<double, 4> weights{};
  /// The unit vector along that line. It may be zero where the features touch at their borders.
  Vec3d normal;
};

/// Edges may be parallel or without length, and the triangle without area.
Closest closest(Features features, const FourPoints& p);

/// Σ wᵢpᵢ
inline Vec3d combine(const std::array<double, 4>& w, const FourPoints& p) {
  return p[0] * w[0] + p[1] * w[1] + p[2] * w[2] + p[3] * w[3];
}

/// Zero stays zero.
inline Vec3d unitOrZero(const Vec3d& v) {
  const double length = norm(v);
  return length > 0 ? v / length : Vec3d{};
}

struct RayHit {
  double t = 0;  // 0 at `from` and 1 at `to`.
  double u = 0;  // The point is a + u (b − a) + v (c − a).
  double v = 0;
};

/// Where a segment passes through a triangle (Möller and Trumbore 1997). One in the triangle's plane never
/// does.
std::optional<RayHit> segmentThroughTriangle(const Vec3d& from, const Vec3d& to, const Vec3d& a,
                                             const Vec3d& b, const Vec3d& c);

/// A flat tetrahedron holds nothing.
bool insideTetrahedron(const Vec3d& point, const FourPoints& corners);

bool tetrahedraIntersect(const FourPoints& a, const FourPoints& b);

}  // namespace pleat
