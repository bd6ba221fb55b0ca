// For each quantity, `strainOf` gives its value and gradient, and `addTurning` adds tension · ∇∇q: the
// stiffness that comes from the force turning as the particles move.
#include "pipeline/element.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "pipeline/dual.hpp"

namespace pleat {
namespace {

template <class T>
using Corners = PerParticle<Vec3<T>>;
using Points = Corners<double>;

Points gather(const Element& element, const Vectors& x) {
  const auto at = [&](int i) { return i < element.count ? x[element.particles[i]] : Vec3d{}; };
  return {at(0), at(1), at(2), at(3), at(4), at(5)};
}

template <size_t Count>
Vec3d combine(const std::array<double, Count>& weights, const Points& p) {
  Vec3d sum;
  for (size_t i = 0; i < weights.size(); ++i) sum += p[i] * weights[i];
  return sum;
}

Points spread(const Weights& weights, const Vec3d& v) {
  return {v * weights[0], v * weights[1], v * weights[2], v * weights[3], v * weights[4], v * weights[5]};
}

/// Removes the part along a unit vector: I − rrᵀ.
Mat3 across(const Vec3d& r) { return Mat3::diagonal(1) - Mat3::outer(r, r); }

struct Turning {
  int count;
  double tension;  // k (q − rest)
  Derivative derivative;
  Blocks& blocks;

  [[nodiscard]] bool exact() const { return derivative == Derivative::Exact; }
  /// A compressed spring would rather buckle, which is a negative stiffness.
  [[nodiscard]] double keptTension() const { return exact() ? tension : std::max(tension, 0.0); }

  template <class Block>
  void add(const Block& block) const {
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) blocks[i][j] += block(i, j);
    }
  }

  /// Differentiates `gradient` exactly, one coordinate at a time.
  void addDerivativeOf(Corners<Dual> (*gradient)(const Corners<Dual>&), const Points& p) const {
    for (int column = 0; column < 3 * count; ++column) {
      Corners<Dual> moved;
      for (int k = 0; k < 3 * count; ++k) moved[k / 3][k % 3] = {p[k / 3][k % 3], k == column ? tension : 0};
      const Corners<Dual> result = gradient(moved);
      for (int k = 0; k < 3 * count; ++k) {
        blocks[k / 3][column / 3].rows[k % 3][column % 3] += result[k / 3][k % 3].slope;
      }
    }
  }
};

// Length

/// Two particles at one point have no direction between them, so any will do.
Vec3d spanOf(const Length& length, const Points& p) {
  constexpr double kTiny = 1e-100;
  const Vec3d d = combine(length.weights, p);
  return dot(d, d) < kTiny * kTiny ? Vec3d{kTiny, 0, 0} : d;
}

Strain strainOf(const Length& length, const Points& p, double rest) {
  const Vec3d d = spanOf(length, p);
  const double l = norm(d);
  return {l - rest, spread(length.weights, d / l)};
}

// With the k rrᵀ that every element has, a spring's block is k [rrᵀ + (1 − l₀/l)(I − rrᵀ)]. Zachmann's slides
// print it with a stray factor of 2 and the wrong sign.
void addTurning(const Length& length, const Points& p, const Turning& turning) {
  const Vec3d d = spanOf(length, p);
  const double l = norm(d);
  const Mat3 block = across(d / l) * (turning.keptTension() / l);
  turning.add([&](int i, int j) { return block * (length.weights[i] * length.weights[j]); });
}

// Shear

Strain strainOf(const Shear& shear, const Points& p, double rest) {
  const Vec3d u = combine(shear.u, p);
  const Vec3d v = combine(shear.v, p);
  Strain strain{dot(u, v) - rest};
  for (int i = 0; i < 3; ++i) strain.gradient[i] = v * shear.u[i] + u * shear.v[i];
  return strain;
}

// uvᵀ + vuᵀ = ½ (u + v)(u + v)ᵀ − ½ (u − v)(u − v)ᵀ: one diagonal is stretched and the other compressed.
void addTurning(const Shear& shear, const Points& /*p*/, const Turning& turning) {
  const double sign = turning.tension < 0 ? -1 : 1;
  const auto diagonal = [&](int i, double side) { return shear.u[i] + side * shear.v[i]; };
  turning.add([&](int i, int j) {
    const double compressed = turning.exact() ? diagonal(i, -sign) * diagonal(j, -sign) : 0;
    return Mat3::diagonal(std::abs(turning.tension) / 2 *
                          (diagonal(i, sign) * diagonal(j, sign) - compressed));
  });
}

// Dihedral (Grinspun et al. 2003)

template <class T>
Corners<T> dihedralGradient(const Corners<T>& p) {
  const Vec3<T> edge = p[1] - p[0];
  const Vec3<T> n2 = cross(edge, p[2] - p[0]);
  const Vec3<T> n3 = cross(p[3] - p[0], edge);
  // A wing turns the hinge by 1 / its height for each metre along its normal. The edge's ends take the
  // reaction, shared by where the wing stands along the edge.
  const Vec3<T> g2 = -n2 * (norm(edge) / dot(n2, n2));
  const Vec3<T> g3 = -n3 * (norm(edge) / dot(n3, n3));
  const Vec3<T> g1 = -(g2 * dot(p[2] - p[0], edge) + g3 * dot(p[3] - p[0], edge)) / dot(edge, edge);
  return {-(g1 + g2 + g3), g1, g2, g3};
}

Strain strainOf(const Dihedral& /*hinge*/, const Points& p, double rest) {
  const Vec3d edge = p[1] - p[0];
  const Vec3d n2 = cross(edge, p[2] - p[0]);
  const Vec3d n3 = cross(p[3] - p[0], edge);
  if (dot(n2, n2) == 0 || dot(n3, n3) == 0) return {};  // A triangle squashed to a line has no angle.
  const double angle = std::atan2(dot(cross(n2, n3), edge) / norm(edge), dot(n2, n3));
  const double turns = std::round((angle - rest) / (2 * std::numbers::pi));
  return {angle - rest - turns * 2 * std::numbers::pi, dihedralGradient(p)};
}

void addTurning(const Dihedral& /*hinge*/, const Points& p, const Turning& turning) {
  if (turning.exact() && turning.tension != 0) turning.addDerivativeOf(dihedralGradient<Dual>, p);
}

// Turn

template <class T>
Vec3<T> tangentChange(const Corners<T>& p) {
  return (p[2] - p[1]) / norm(p[2] - p[1]) - (p[1] - p[0]) / norm(p[1] - p[0]);
}

/// The gradient of r · tangentChange.
template <class T>
Corners<T> turnGradientAlong(const Corners<T>& p, const Vec3<T>& r) {
  const auto swing = [&](const Vec3<T>& edge) {
    return (r - edge * (dot(edge, r) / dot(edge, edge))) / norm(edge);
  };
  const Vec3<T> before = swing(p[1] - p[0]);
  const Vec3<T> after = swing(p[2] - p[1]);
  return {before, -(before + after), after};
}

Corners<Dual> turnGradient(const Corners<Dual>& p) {
  return turnGradientAlong(p, tangentChange(p) / norm(tangentChange(p)));
}

constexpr double kStraight = 1e-12;

/// A straight cable bends in no direction, so any across it will do.
Vec3d bendOf(const Points& p) {
  const Vec3d change = tangentChange(p);
  if (norm(change) >= kStraight) return change;
  const Vec3d edge = p[1] - p[0];
  const Vec3d side = cross(edge, std::abs(edge.x) < std::abs(edge.y) ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  return side * (1e-100 / norm(side));
}

bool isCollapsed(const Points& p) { return p[0] == p[1] || p[1] == p[2]; }

Strain strainOf(const Turn& /*turn*/, const Points& p, double rest) {
  if (isCollapsed(p)) return {};
  const Vec3d bend = bendOf(p);
  return {norm(bend) - rest, turnGradientAlong(p, bend / norm(bend))};
}

// The definite form treats the change of tangent as a spring, whose ends move as the edges swing.
void addTurning(const Turn& /*turn*/, const Points& p, const Turning& turning) {
  if (isCollapsed(p)) return;
  const Vec3d bend = bendOf(p);
  if (turning.exact() && norm(bend) >= kStraight) return turning.addDerivativeOf(turnGradient, p);
  const auto swing = [](const Vec3d& edge) { return across(edge / norm(edge)) * (1 / norm(edge)); };
  const Mat3 before = swing(p[1] - p[0]);
  const Mat3 after = swing(p[2] - p[1]);
  const std::array moves{before, (before + after) * -1.0, after};
  const Mat3 block = across(bend / norm(bend)) * (std::max(turning.tension, 0.0) / norm(bend));
  turning.add([&](int i, int j) { return moves[i] * block * moves[j]; });
}

// Along

Strain strainOf(const Along& along, const Points& p, double rest) {
  return {dot(along.direction, combine(along.weights, p)) - rest, spread(along.weights, along.direction)};
}

void addTurning(const Along& /*along*/, const Points& /*p*/, const Turning& /*turning*/) {}

}  // namespace

Strain measure(const Element& element, const Vectors& x) {
  const Points p = gather(element, x);
  return std::visit([&](const auto& quantity) { return strainOf(quantity, p, element.rest); },
                    element.quantity);
}

double rate(const Element& element, const Strain& strain, const Vectors& v) {
  double sum = 0;
  for (int i = 0; i < element.count; ++i) sum += dot(strain.gradient[i], v[element.particles[i]]);
  return sum;
}

void addStiffness(const Element& element, const Strain& strain, const Vectors& x, Derivative derivative,
                  Blocks& blocks) {
  for (int i = 0; i < element.count; ++i) {
    for (int j = 0; j < element.count; ++j) {
      blocks[i][j] += Mat3::outer(strain.gradient[i] * element.stiffness, strain.gradient[j]);
    }
  }
  const Points p = gather(element, x);
  const Turning turning{element.count, element.stiffness * strain.excess, derivative, blocks};
  std::visit([&](const auto& quantity) { addTurning(quantity, p, turning); }, element.quantity);
}

}  // namespace pleat
