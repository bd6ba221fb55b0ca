// For each quantity, `strainOf` gives its value and gradient, and `addGeometricStiffness` adds tension · ∇∇q:
// the stiffness that comes from the force turning as the particles move.
#include "textbook/dynamics/element.hpp"

#include <algorithm>
#include <cmath>

#include "model/plate.hpp"
#include "textbook/dynamics/dual.hpp"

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
  template <class Gradient>
  void addDerivativeOf(const Gradient& gradient, const Points& p) const {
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
void addGeometricStiffness(const Length& length, const Points& p, const Turning& turning) {
  const Vec3d d = spanOf(length, p);
  const double l = norm(d);
  const Mat3 block = across(d / l) * (turning.keptTension() / l);
  turning.add([&](int i, int j) { return block * (length.weights[i] * length.weights[j]); });
}

// GreenStrain

using Component = GreenStrain::Component;

Strain strainOf(const GreenStrain& green, const Points& p, double /*rest*/) {
  const auto& [alongU, alongV, law] = *green.threads;
  const Vec3d u = combine(alongU, p);
  const Vec3d v = combine(alongV, p);
  // The stress's derivative by the strain is symmetric, so straining this component alone gives its row.
  const auto is = [&](Component component) { return green.component == component ? 1.0 : 0.0; };
  const auto [mean, skew, shear] = metricOf(u, v);
  const Tensor2<Dual> stress = law.response(Tensor2<Dual>{{mean, is(Component::Warp) + is(Component::Weft)},
                                                          {skew, is(Component::Warp) - is(Component::Weft)},
                                                          {shear, is(Component::Shear)}})
                                   .stress *
                               Dual(1 / green.relativeStiffness());
  const std::array parts{stress.mean + stress.skew, stress.mean - stress.skew, stress.shear};
  Strain strain{parts[static_cast<int>(green.component)].value};
  Points& ofExcess = strain.excessGradient.emplace();
  for (int i = 0; i < 3; ++i) {
    const std::array gradients{u * alongU[i], v * alongV[i], v * alongU[i] + u * alongV[i]};
    strain.gradient[i] = gradients[static_cast<int>(green.component)];
    for (int k = 0; k < 3; ++k) ofExcess[i] += gradients[k] * parts[k].slope;
  }
  return strain;
}

// uvᵀ + vuᵀ = ½ (u + v)(u + v)ᵀ − ½ (u − v)(u − v)ᵀ: shear stretches one diagonal and compresses the other.
void addGeometricStiffness(const GreenStrain& green, const Points& /*p*/, const Turning& turning) {
  const std::array<double, 3>& u = green.threads->u;
  const std::array<double, 3>& v = green.threads->v;
  if (green.component != Component::Shear) {
    const std::array<double, 3>& thread = green.component == Component::Warp ? u : v;
    return turning.add(
        [&](int i, int j) { return Mat3::diagonal(turning.keptTension() * thread[i] * thread[j]); });
  }
  const double sign = turning.tension < 0 ? -1 : 1;
  const auto diagonal = [&](int i, double side) { return u[i] + side * v[i]; };
  turning.add([&](int i, int j) {
    const double compressed = turning.exact() ? diagonal(i, -sign) * diagonal(j, -sign) : 0;
    return Mat3::diagonal(std::abs(turning.tension) / 2 *
                          (diagonal(i, sign) * diagonal(j, sign) - compressed));
  });
}

// HingeFold

template <class T>
struct FoldGradient {
  T size;
  Corners<T> gradient;

  FoldGradient(const HingeFold& hinge, const Corners<T>& p) {
    using std::sqrt;
    const Vec3<T> edge = p[1] - p[0];
    const Vec3<T> first = (p[2] - p[0]) * T(hinge.first);
    const Vec3<T> second = (p[3] - p[0]) * T(hinge.second);
    const Fold fold(edge, first, second);
    size = fold.size;
    // The bisector turns too, which matters only where the two triangles are strained unequally.
    const Vec3<T> normal = cross(edge, first - second);
    const Vec3<T> uneven = (first + second - fold.bisector * size) / sqrt(dot(normal, normal) + T(1e-36));
    gradient[1] = cross(first - second, uneven);
    gradient[2] = (fold.bisector + cross(uneven, edge)) * T(hinge.first);
    gradient[3] = (fold.bisector - cross(uneven, edge)) * T(hinge.second);
    gradient[0] = -(gradient[1] + gradient[2] + gradient[3]);
  }
};

Strain strainOf(const HingeFold& hinge, const Points& p, double rest) {
  const FoldGradient fold(hinge, p);
  return {fold.size - rest, fold.gradient};
}

void addGeometricStiffness(const HingeFold& hinge, const Points& p, const Turning& turning) {
  if (turning.exact())
    turning.addDerivativeOf([&](const Corners<Dual>& moved) { return FoldGradient(hinge, moved).gradient; },
                            p);
}

// Volume

template <class T>
Corners<T> volumeGradient(const Corners<T>& p) {
  const auto facing = [&](int a, int b) { return cross(p[a] - p[0], p[b] - p[0]) / T(6); };
  return {-(facing(2, 3) + facing(3, 1) + facing(1, 2)), facing(2, 3), facing(3, 1), facing(1, 2)};
}

Strain strainOf(const Volume& /*volume*/, const Points& p, double rest) {
  const Points gradient = volumeGradient(p);
  return {dot(gradient[1], p[1] - p[0]) - rest, gradient};
}

void addGeometricStiffness(const Volume& /*volume*/, const Points& p, const Turning& turning) {
  if (turning.exact()) turning.addDerivativeOf(volumeGradient<Dual>, p);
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
void addGeometricStiffness(const Turn& /*turn*/, const Points& p, const Turning& turning) {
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

void addGeometricStiffness(const Along& /*along*/, const Points& /*p*/, const Turning& /*turning*/) {}

}  // namespace

Strain measure(const Element& element, const Vectors& x) {
  const Points p = gather(element, x);
  return std::visit([&](const auto& quantity) { return strainOf(quantity, p, element.rest); },
                    element.quantity);
}

double GreenStrain::relativeStiffness() const {
  const double poisson = threads->law.poisson;
  const Weave<double> weave = threads->law.weave.value_or(Weave<double>());
  if (component == Component::Shear) return (1 - poisson) / 2 + weave.shear;
  return 1 + poisson + (component == Component::Warp ? weave.warp : weave.weft) + weave.coupling;
}

double energyOf(const Element& element, const Vectors& x) {
  if (const auto* green = std::get_if<GreenStrain>(&element.quantity)) {
    const auto& [u, v, law] = *green->threads;
    const Points p = gather(element, x);
    return law.modulus * law.area * law.response(metricOf(combine(u, p), combine(v, p))).energy / 3;
  }
  const double excess = measure(element, x).excess;
  return 0.5 * element.stiffness * excess * excess;
}

double rate(const Element& element, const Strain& strain, const Vectors& v) {
  const Points& gradient = strain.gradientOfExcess(Derivative::Exact);
  double sum = 0;
  for (int i = 0; i < element.count; ++i) sum += dot(gradient[i], v[element.particles[i]]);
  return sum;
}

void addStiffness(const Element& element, const Strain& strain, const Vectors& x, Derivative derivative,
                  Blocks& blocks) {
  for (int i = 0; i < element.count; ++i) {
    for (int j = 0; j < element.count; ++j) {
      blocks[i][j] +=
          Mat3::outer(strain.gradient[i] * element.stiffness, strain.gradientOfExcess(derivative)[j]);
    }
  }
  const Points p = gather(element, x);
  const Turning turning{element.count, element.stiffness * strain.excess, derivative, blocks};
  std::visit([&](const auto& quantity) { addGeometricStiffness(quantity, p, turning); }, element.quantity);
}

}  // namespace pleat
