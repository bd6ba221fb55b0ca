#include "model/solids.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pleat::exact {
namespace {

constexpr double kSkin = 1e-9;  // m

/// What is left of a triangle after cuts by planes.
struct Piece {
  std::array<Vec3d, 36>
      corners;  // Six cuts, each adding a corner, or half as many again if rounding dents it.
  int count = 0;

  [[nodiscard]] const Vec3d& after(int corner) const { return corners[(corner + 1) % count]; }
};

/// The part within `reach` of the origin along an axis.
Piece cutToSlab(Piece piece, int axis, double reach) {
  for (const double side : {-1.0, 1.0}) {
    Piece kept;
    for (int i = 0; i < piece.count; ++i) {
      const Vec3d& from = piece.corners[i];
      const Vec3d& to = piece.after(i);
      const double depthFrom = reach - side * from[axis];
      const double depthTo = reach - side * to[axis];
      if (depthFrom > 0) kept.corners[kept.count++] = from;
      if ((depthFrom > 0) != (depthTo > 0)) {
        kept.corners[kept.count++] = from + (to - from) * (depthFrom / (depthFrom - depthTo));
      }
    }
    piece = kept;
  }
  return piece;
}

bool segmentIsWithin(double radius, const Vec3d& a, const Vec3d& b) {
  const Vec3d along = b - a;
  const double squared = dot(along, along);
  const Vec3d nearest = squared > 0 ? a + along * std::clamp(-dot(a, along) / squared, 0.0, 1.0) : a;
  return dot(nearest, nearest) < radius * radius;
}

/// Whether the triangle comes within `radius` of the origin.
bool triangleIsWithin(double radius, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  if (segmentIsWithin(radius, a, b) || segmentIsWithin(radius, b, c) || segmentIsWithin(radius, c, a)) {
    return true;
  }
  const Vec3d normal = cross(b - a, c - a);
  // A sliver's normal is only rounding, and its sides have already answered for it.
  if (norm(normal) <= 1e-12 * (dot(a, a) + dot(b, b) + dot(c, c))) return false;
  const bool overFace =
      dot(normal, cross(a, b)) >= 0 && dot(normal, cross(b, c)) >= 0 && dot(normal, cross(c, a)) >= 0;
  return overFace && std::abs(dot(normal, a)) < radius * norm(normal);
}

bool reachesIntoCylinder(const Piece& triangle, double radius, double halfLength) {
  Piece shadow = cutToSlab(triangle, 1, halfLength);
  for (Vec3d& corner : shadow.corners) corner.y = 0;
  for (int i = 1; i + 1 < shadow.count; ++i) {
    if (triangleIsWithin(radius, shadow.corners[0], shadow.corners[i], shadow.corners[i + 1])) return true;
  }
  return false;
}

}  // namespace

double leastDistance(const Obstacle& solid, const Vec3d& point) {
  const double pastEnd = std::abs(point.y) - solid.length / 2;
  switch (solid.shape) {
    case Shape::Plane:
      return dot(solid.normal, point);
    case Shape::Sphere:
      return norm(point) - solid.radius;
    case Shape::Capsule:
      return norm(Vec3d{point.x, std::max(pastEnd, 0.0), point.z}) - solid.radius;
    case Shape::Cylinder:
      return std::max(pastEnd, norm(Vec3d{point.x, 0, point.z}) - solid.radius);
    case Shape::Box:
      return std::max({std::abs(point.x) - solid.size.x / 2, std::abs(point.y) - solid.size.y / 2,
                       std::abs(point.z) - solid.size.z / 2});
    case Shape::Mesh:
      break;
  }
  return 0;
}

bool reachesInto(const Obstacle& solid, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const double radius = solid.radius - kSkin;
  const auto ballAt = [&](double y) {
    const Vec3d centre{0, y, 0};
    return triangleIsWithin(radius, a - centre, b - centre, c - centre);
  };
  switch (solid.shape) {
    case Shape::Plane:
      return std::min({dot(solid.normal, a), dot(solid.normal, b), dot(solid.normal, c)}) < -kSkin;
    case Shape::Sphere:
      return ballAt(0);
    case Shape::Capsule:
      return ballAt(-solid.length / 2) || ballAt(solid.length / 2) ||
             reachesIntoCylinder({{a, b, c}, 3}, radius, solid.length / 2);
    case Shape::Cylinder:
      return reachesIntoCylinder({{a, b, c}, 3}, radius, solid.length / 2 - kSkin);
    case Shape::Box: {
      Piece piece{{a, b, c}, 3};
      for (int axis = 0; axis < 3 && piece.count > 0; ++axis) {
        piece = cutToSlab(piece, axis, solid.size[axis] / 2 - kSkin);
      }
      return piece.count > 0;
    }
    case Shape::Mesh:
      break;
  }
  return false;
}

}  // namespace pleat::exact
