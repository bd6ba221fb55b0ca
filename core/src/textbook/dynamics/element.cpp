// For each quantity, `strainOf` gives its value and gradient, and `addGeometricStiffness` adds tension · ∇∇q:
// the stiffness that comes from the force turning as the particles move.
#include "textbook/dynamics/element.hpp"

#include <algorithm>
#include <cmath>

#include "model/plate.hpp"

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
  GeometricStiffness& sum;

  [[nodiscard]] bool exact() const { return derivative == Derivative::Exact; }
  /// A compressed spring would rather buckle, which is a negative stiffness.
  [[nodiscard]] double keptTension() const { return exact() ? tension : std::max(tension, 0.0); }

  template <class Block>
  void add(const Block& block) const {
    sum.hasBlocks = true;
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) sum.blocks[i][j] += block(i, j);
    }
  }

  /// Differentiates `gradient` exactly, one coordinate at a time.
  template <class Gradient>
  void addDerivativeOf(const Gradient& gradient, const Points& p) const {
    sum.hasBlocks = true;
    for (int column = 0; column < 3 * count; ++column) {
      Corners<Dual> moved;
      for (int k = 0; k < 3 * count; ++k) moved[k / 3][k % 3] = {p[k / 3][k % 3], k == column ? tension : 0};
      const Corners<Dual> result = gradient(moved);
      for (int k = 0; k < 3 * count; ++k) {
        sum.blocks[k / 3][column / 3].rows[k % 3][column % 3] += result[k / 3][k % 3].slope;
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

/// By a corner that has these weights in the threads `u` and `v`.
Vec3d gradientOf(Component component, const Vec3d& u, const Vec3d& v, double inU, double inV) {
  if (component == Component::Shear) return v * inU + u * inV;
  return component == Component::Warp ? u * inU : v * inV;
}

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
    const auto gradient = [&](Component component) {
      return gradientOf(component, u, v, alongU[i], alongV[i]);
    };
    strain.gradient[i] = gradient(green.component);
    for (int k = 0; k < 3; ++k) ofExcess[i] += gradient(static_cast<Component>(k)) * parts[k].slope;
  }
  return strain;
}

// uvᵀ + vuᵀ = ½ (u + v)(u + v)ᵀ − ½ (u − v)(u − v)ᵀ: shear stretches one diagonal and compresses the other.
void addGeometricStiffness(const GreenStrain& green, const Points& /*p*/, const Turning& turning) {
  const auto addSquareOf = [&](const std::array<double, 3>& weights, double tension) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) turning.sum.isotropic[i][j] += tension * weights[i] * weights[j];
    }
  };
  const std::array<double, 3>& u = green.threads->u;
  const std::array<double, 3>& v = green.threads->v;
  if (green.component != Component::Shear)
    return addSquareOf(green.component == Component::Warp ? u : v, turning.keptTension());
  const double sign = std::copysign(1.0, turning.tension);
  const auto diagonal = [&](double side) {
    return std::array{u[0] + side * v[0], u[1] + side * v[1], u[2] + side * v[2]};
  };
  addSquareOf(diagonal(sign), std::abs(turning.tension) / 2);
  if (turning.exact()) addSquareOf(diagonal(-sign), -std::abs(turning.tension) / 2);
}

// HingeFold

template <class T>
struct FoldGradient {
  T size;
  Corners<T> gradient;

  FoldGradient(const HingeFold& hinge, const Corners<T>& p) {
    const Vec3<T> edge = p[1] - p[0];
    const Vec3<T> first = (p[2] - p[0]) * T(hinge.first);
    const Vec3<T> second = (p[3] - p[0]) * T(hinge.second);
    const Fold fold(edge, first, second);
    size = fold.size;
    // The bisector turns too, which matters only where the two triangles are strained unequally.
    const Vec3<T> uneven = (first + second - fold.bisector * size) * fold.perNormal;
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
  static constexpr Weave<double> kUnwoven;
  const Weave<double>& weave = threads->law.weave ? *threads->law.weave : kUnwoven;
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
  const Points& gradient = strain.gradientOfExcess();
  double sum = 0;
  for (int i = 0; i < element.count; ++i) sum += dot(gradient[i], v[element.particles[i]]);
  return sum;
}

void TensionGauge::measureTriangle(const Element& element, const GreenStrain::Threads& threads) {
  const auto along = [&](const std::array<double, 3>& weights, const Vectors& of) {
    const PerParticle<int>& corners = element.particles;
    return of[corners[0]] * weights[0] + of[corners[1]] * weights[1] + of[corners[2]] * weights[2];
  };
  threads_ = &threads;
  alongU_ = along(threads.u, x_);
  alongV_ = along(threads.v, x_);
  const auto moving = [](const Vec3d& p, const Vec3d& speed) {
    return Vec3<Dual>{{p.x, speed.x}, {p.y, speed.y}, {p.z, speed.z}};
  };
  const auto [mean, skew, shear] =
      threads.law
          .response(metricOf(moving(alongU_, along(threads.u, v_)), moving(alongV_, along(threads.v, v_))))
          .stress;
  stresses_ = {mean + skew, mean - skew, shear};
}

const Tension& TensionGauge::of(const Element& element) {
  const auto* green = std::get_if<GreenStrain>(&element.quantity);
  if (green == nullptr) {
    const Strain strain = measure(element, x_);
    return tension_ = {element.stiffness * strain.excess, element.damping * rate(element, strain, v_),
                       strain.gradient};
  }
  if (green->threads.get() != threads_) measureTriangle(element, *green->threads);
  const Dual excess = stresses_[static_cast<int>(green->component)] * Dual(1 / green->relativeStiffness());
  tension_.elastic = element.stiffness * excess.value;
  tension_.viscous = element.damping * excess.slope;
  for (int i = 0; i < 3; ++i)
    tension_.gradient[i] = gradientOf(green->component, alongU_, alongV_, threads_->u[i], threads_->v[i]);
  return tension_;
}

void GeometricStiffness::add(const Element& element, double tension, const Vectors& x,
                             Derivative derivative) {
  const Turning turning{element.count, tension, derivative, *this};
  std::visit([&](const auto& quantity) { addGeometricStiffness(quantity, gather(element, x), turning); },
             element.quantity);
}

}  // namespace pleat
