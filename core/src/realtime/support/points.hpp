// The two ways in which a Float4 holds geometry, and the conversions between them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "base/float4.hpp"
#include "base/vec3.hpp"

namespace pleat::realtime {

/// One point or vector as (x, y, z, 0). Particles are stored so, because constraints pick them at random.
using Point = Float4;
using Points = std::vector<Point>;

/// Four points, one per lane. Arithmetic is done so, because no lane is wasted.
using Lanes = Vec3<Float4>;

/// Four particles: a vertex and a triangle, two edges, or a hinge.
using Quad = std::array<int, 4>;

/// Added to a squared length before dividing by it or by its root, m².
constexpr float kTiny = 1e-30F;

inline Point toPoint(const Vec3d& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}
inline Vec3d toVec3d(const Point& p) { return {p[0], p[1], p[2]}; }
inline float dot3(const Point& a, const Point& b) {
  const Float4 products = a * b;
  return products[0] + products[1] + products[2];
}
inline double sumOfLanes(const Float4& lanes) {
  return (double{lanes[0]} + lanes[1]) + (double{lanes[2]} + lanes[3]);
}
inline float length(const Point& p) { return std::sqrt(dot3(p, p)); }

inline Lanes toLanes(Point a, Point b, Point c, Point d) {
  const auto [x, y, z, unused] = transpose(a, b, c, d);
  return {x, y, z};
}
inline Lanes toLanes(const std::array<Point, 4>& p) { return toLanes(p[0], p[1], p[2], p[3]); }
inline std::array<Point, 4> toPoints(const Lanes& v) { return transpose(v.x, v.y, v.z, Float4()); }
inline Lanes inEveryLane(const Point& p) { return {p[0], p[1], p[2]}; }
inline Point inLane(const Lanes& v, int lane) { return {v.x[lane], v.y[lane], v.z[lane], 0}; }

inline Lanes gather(const Point* x, const Quad& i) { return toLanes(x[i[0]], x[i[1]], x[i[2]], x[i[3]]); }

inline Float4 gather(const std::vector<float>& values, const Quad& i) {
  return {values[i[0]], values[i[1]], values[i[2]], values[i[3]]};
}

/// A particle's number times the size of a Point. In WebAssembly that multiplication is not free, so the
/// hottest loops keep their particles in this form.
enum class Address : int {};
using Addresses = std::array<Address, 4>;

inline Address addressOf(int particle) { return Address{particle * static_cast<int>(sizeof(Point))}; }
inline int particleAt(Address address) { return static_cast<int>(address) / static_cast<int>(sizeof(Point)); }
/// A particle's entry in an array whose items are each a whole number of Points.
template <class Item>
Item& at(Item* items, Address address) {
  using Byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
  constexpr std::size_t kPoints = sizeof(Item) / sizeof(Point);  // NOLINT(bugprone-sizeof-expression)
  return *reinterpret_cast<Item*>(reinterpret_cast<Byte*>(items) +
                                  static_cast<std::uint32_t>(address) * kPoints);
}

/// For each lane's quad, its particles 1 to 3 as seen from its particle 0. Differences of neighbours keep
/// their precision however far from the origin they are.
inline std::array<Lanes, 3> gatherOffsets(const Point* x, const Quad* quads) {
  const auto offsets = [&](int k) {
    return toLanes(x[quads[0][k]] - x[quads[0][0]], x[quads[1][k]] - x[quads[1][0]],
                   x[quads[2][k]] - x[quads[2][0]], x[quads[3][k]] - x[quads[3][0]]);
  };
  return {offsets(1), offsets(2), offsets(3)};
}

inline Lanes normalized(const Lanes& v) { return v * (1.0F / sqrt(dot(v, v) + kTiny)); }

template <class Mask, class T>
Vec3<T> select(const Mask& mask, const Vec3<T>& a, const Vec3<T>& b) {
  using pleat::select;
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}
using pleat::select;

template <class Visit>
void forEachBit(unsigned bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Some unit vector at right angles to this one.
inline Vec3d perpendicularTo(const Vec3d& unit) {
  const Vec3d across = cross(unit, std::abs(unit.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  return across / norm(across);
}

template <class Container>
int countOf(const Container& items) {
  return static_cast<int>(items.size());
}

}  // namespace pleat::realtime
