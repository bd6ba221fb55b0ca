#include "geometry/exact/edge_triangle.hpp"

#include <cmath>

#include "geometry/exact/orientation.hpp"

namespace pleat::exact {
namespace {

/// The edge pq and the triangle abc, seen along an axis.
struct Shadow {
  Vec3d p, q, a, b, c;  // With z = 0.
};

Shadow shadowAlong(int axis, const Vec3d& p, const Vec3d& q, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const auto flat = [axis](const Vec3d& v) { return Vec3d{axis == 0 ? v.z : v.x, axis == 1 ? v.z : v.y, 0}; };
  return {flat(p), flat(q), flat(a), flat(b), flat(c)};
}

int turn(const Vec3d& a, const Vec3d& b, const Vec3d& c) { return orientation(a, b, c, {a.x, a.y, 1}); }

/// `turn` where plain doubles settle it, and 0 where they do not.
int clearTurn(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const double left = (b.x - a.x) * (c.y - a.y);
  const double right = (b.y - a.y) * (c.x - a.x);
  const double doubt = kWorstRounding * (std::abs(left) + std::abs(right));
  return left - right > doubt ? 1 : left - right < -doubt ? -1 : 0;
}

/// In a plane, they are apart exactly when the line of the edge or of a side separates them.
template <auto Turn>
bool isSeparated(const Shadow& s) {
  const int inward = Turn(s.a, s.b, s.c);
  const auto outside = [&](const Vec3d& from, const Vec3d& to) {
    return Turn(from, to, s.p) * inward < 0 && Turn(from, to, s.q) * inward < 0;
  };
  if (outside(s.a, s.b) || outside(s.b, s.c) || outside(s.c, s.a)) return true;
  const int side = Turn(s.p, s.q, s.a);
  return side != 0 && side == Turn(s.p, s.q, s.b) && side == Turn(s.p, s.q, s.c);
}

int facingAxis(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const Vec3d n = cross(b - a, c - a);
  const Vec3d size{std::abs(n.x), std::abs(n.y), std::abs(n.z)};
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

bool overlapInPlane(const Vec3d& p, const Vec3d& q, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  for (int axis = 0; axis < 3; ++axis) {
    const Shadow shadow = shadowAlong(axis, p, q, a, b, c);
    if (turn(shadow.a, shadow.b, shadow.c) != 0) return !isSeparated<turn>(shadow);
  }
  return false;
}

}  // namespace

Meeting meet(const Vec3d& p, const Vec3d& q, const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  // Two ways out before any slow arithmetic. Flat cloth defeats the first, and takes the second.
  if (clearOrientation(a, b, c, p) * clearOrientation(a, b, c, q) > 0) return Meeting::Apart;
  if (isSeparated<clearTurn>(shadowAlong(facingAxis(a, b, c), p, q, a, b, c))) return Meeting::Apart;

  const int sideOfP = orientation(a, b, c, p);
  const int sideOfQ = orientation(a, b, c, q);
  if (sideOfP == sideOfQ) {
    return sideOfP == 0 && overlapInPlane(p, q, a, b, c) ? Meeting::Touching : Meeting::Apart;
  }
  // The line pq goes through the triangle unless it passes two sides on opposite hands.
  const int ab = orientation(p, q, a, b);
  const int bc = orientation(p, q, b, c);
  if (ab * bc < 0) return Meeting::Apart;
  const int ca = orientation(p, q, c, a);
  if (bc * ca < 0 || ca * ab < 0) return Meeting::Apart;
  return sideOfP == -sideOfQ ? Meeting::Crossing : Meeting::Touching;
}

}  // namespace pleat::exact
