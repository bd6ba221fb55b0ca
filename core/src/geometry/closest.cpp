#include "geometry/closest.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pleat {
namespace {

/// Below this squared sine, the cross product of two directions is mostly rounding.
constexpr double kParallel = 1e-20;

bool spansPlane(const Vec3d& a, const Vec3d& b, const Vec3d& normal) {
  return dot(normal, normal) > kParallel * dot(a, a) * dot(b, b);
}

/// Point `i` against the edge from point `j` to point `k`.
struct Border {
  int i, j, k;
};

constexpr std::array<Border, 3> kFaceBorders{{{0, 1, 2}, {0, 2, 3}, {0, 3, 1}}};
constexpr std::array<Border, 4> kEdgeBorders{{{0, 2, 3}, {1, 2, 3}, {2, 0, 1}, {3, 0, 1}}};

/// The nearest of several borders. `first` is the number of points in the first feature.
template <size_t Count>
Closest nearestBorder(const FourPoints& p, int first, const std::array<Border, Count>& borders) {
  std::array<double, Count> along{}, squares{};
  size_t nearest = 0;
  for (size_t b = 0; b < Count; ++b) {
    const auto [i, j, k] = borders[b];
    const Vec3d edge = p[k] - p[j];
    const double length2 = std::max(dot(edge, edge), std::numeric_limits<double>::min());
    along[b] = std::min(std::max(dot(p[i] - p[j], edge) / length2, 0.0), 1.0);
    const Vec3d offset = p[i] - p[j] - edge * along[b];
    squares[b] = dot(offset, offset);
    nearest = squares[b] < squares[nearest] ? b : nearest;
  }
  const auto [i, j, k] = borders[nearest];
  const double t = along[nearest];
  const Vec3d edge = p[k] - p[j];
  Vec3d offset = p[i] - p[j] - edge * t;
  if (t > 0 && t < 1) {
    offset -= edge * (dot(offset, edge) / dot(edge, edge));  // Keeps a tiny offset square to the edge.
  }
  const double sign = i < first ? 1 : -1;
  const double distance = norm(offset);
  Closest best{.distance = distance, .normal = (distance > 0 ? offset / distance : Vec3d{}) * sign};
  best.weights[i] = sign;
  best.weights[j] = -sign * (1 - t);
  best.weights[k] = -sign * t;
  return best;
}

/// Both closest points lie inside their features, so the line between them is along `normal`.
Closest inside(const std::array<double, 4>& weights, const Vec3d& normal, const Vec3d& secondToFirst) {
  const Vec3d unit = normal / norm(normal);
  const double height = dot(secondToFirst, unit);
  return {std::abs(height), weights, height < 0 ? -unit : unit};
}

Closest vertexFace(const FourPoints& p) {
  const Vec3d ab = p[2] - p[1];
  const Vec3d ac = p[3] - p[1];
  const Vec3d ap = p[0] - p[1];
  if (const Vec3d n = cross(ab, ac); spansPlane(ab, ac, n)) {
    const double u = dot(cross(ap, ac), n) / dot(n, n);
    const double v = dot(cross(ab, ap), n) / dot(n, n);
    if (u >= 0 && v >= 0 && u + v <= 1) {
      return inside({1, u + v - 1, -u, -v}, n, ap);
    }
  }
  return nearestBorder(p, 1, kFaceBorders);
}

// The thesis's eq. 4.12 is for endless lines, so it needs the end points as well.
Closest edgeEdge(const FourPoints& p) {
  const Vec3d ab = p[1] - p[0];
  const Vec3d cd = p[3] - p[2];
  const Vec3d ac = p[2] - p[0];
  if (const Vec3d n = cross(ab, cd); spansPlane(ab, cd, n)) {
    const double u = dot(cross(ac, cd), n) / dot(n, n);
    const double v = dot(cross(ac, ab), n) / dot(n, n);
    if (u >= 0 && u <= 1 && v >= 0 && v <= 1) {
      return inside({1 - u, u, v - 1, -v}, n, -ac);
    }
  }
  return nearestBorder(p, 2, kEdgeBorders);
}

double volume(const FourPoints& p) { return dot(cross(p[1] - p[0], p[2] - p[0]), p[3] - p[0]); }

/// Whether a corner of `a` is inside `b`, or an edge of `a` passes through a face of `b`.
bool enters(const FourPoints& a, const FourPoints& b) {
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < i; ++j) {
      for (int face = 0; face < 4; ++face) {
        if (segmentThroughTriangle(a[i], a[j], b[face], b[(face + 1) % 4], b[(face + 2) % 4])) {
          return true;
        }
      }
    }
  }
  return insideTetrahedron(a[0], b);
}

}  // namespace

Closest closest(Features features, const FourPoints& p) {
  return features == Features::VertexFace ? vertexFace(p) : edgeEdge(p);
}

// The thesis normalises the direction (eq. 4.5) and misprints the middle column of eq. 4.7.
std::optional<RayHit> segmentThroughTriangle(const Vec3d& from, const Vec3d& to, const Vec3d& a,
                                             const Vec3d& b, const Vec3d& c) {
  const Vec3d d = to - from;
  const Vec3d e1 = b - a;
  const Vec3d e2 = c - a;
  const Vec3d e3 = from - a;
  const Vec3d p = cross(d, e2);
  const Vec3d q = cross(e3, e1);
  const double determinant = dot(p, e1);
  if (determinant * determinant <= kParallel * dot(d, d) * dot(e1, e1) * dot(e2, e2)) {
    return std::nullopt;
  }
  const RayHit hit{dot(q, e2) / determinant, dot(p, e3) / determinant, dot(q, d) / determinant};  // Eq. 4.9
  const bool within = hit.t >= 0 && hit.t <= 1 && hit.u >= 0 && hit.v >= 0 && hit.u + hit.v <= 1;
  return within ? std::optional(hit) : std::nullopt;
}

bool insideTetrahedron(const Vec3d& point, const FourPoints& corners) {
  const double whole = volume(corners);
  const double size =
      norm(corners[1] - corners[0]) * norm(corners[2] - corners[0]) * norm(corners[3] - corners[0]);
  if (whole * whole <= kParallel * size * size) {
    return false;
  }
  for (int i = 0; i < 4; ++i) {
    FourPoints part = corners;
    part[i] = point;
    // Rounding must not lose a point on the face between two tetrahedra.
    if (volume(part) / whole < -1e-12) {
      return false;
    }
  }
  return true;
}

bool tetrahedraIntersect(const FourPoints& a, const FourPoints& b) { return enters(a, b) || enters(b, a); }

}  // namespace pleat
