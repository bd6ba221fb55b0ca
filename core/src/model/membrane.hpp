// How cloth resists stretching, for both solvers: constant-strain triangles with Hooke's law, which converge
// on any mesh.
//
// A triangle maps its flat rest shape (u, v) into space. With F = (∂x/∂u, ∂x/∂v), C = FᵀF has the eigenvalues
// λ₁² ≥ λ₂², and the principal strains are e = λ − 1. The energy per area is
//
//   W = ½ M (e₁² + 2 ν e₁ e₂ + e₂²),   M = stretch / (1 − ν²).
//
// Real cloth under compression buckles within a cell. A mesh cannot, and would lock like folded paper. So, as
// in tension field theory (Pipkin 1986), each direction may shorten by up to kSlack at the buckling stress.
//
// T is double for one triangle, or Float4 for four.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// The strain that buckling within a cell can take up. With less, a skirt of 4 cm cells has too few folds.
constexpr float kSlack = 0.03F;

/// A symmetric 2 × 2 tensor: uu = mean + skew, vv = mean − skew, uv = shear.
template <class T>
struct Tensor2 {
  T mean{}, skew{}, shear{};

  friend Tensor2 operator+(const Tensor2& a, const Tensor2& b) {
    return {a.mean + b.mean, a.skew + b.skew, a.shear + b.shear};
  }
  friend Tensor2 operator-(const Tensor2& a, const Tensor2& b) {
    return {a.mean - b.mean, a.skew - b.skew, a.shear - b.shear};
  }
  friend Tensor2 operator*(const Tensor2& a, const T& s) { return {a.mean * s, a.skew * s, a.shear * s}; }

  /// Of Mohr's circle: the eigenvalues are mean ± radius. It is never zero.
  [[nodiscard]] T radius() const {
    using std::sqrt;
    return sqrt(skew * skew + shear * shear + T(1e-20F));
  }
};

/// C, from the two columns of F.
template <class T>
Tensor2<T> metricOf(const Vec3<T>& u, const Vec3<T>& v) {
  const T uu = dot(u, u);
  const T vv = dot(v, v);
  return {(uu + vv) * T(0.5F), (uu - vv) * T(0.5F), dot(u, v)};
}

/// The strain of one direction, from its squared stretch λ². In compression it is Green's, (λ² − 1) / 2, so
/// that a crushed triangle keeps a finite stiffness.
template <class T>
struct LineStrain {
  T strain;
  T slope;  // Its derivative by Green's strain.

  explicit LineStrain(const T& squared) {
    using std::max, std::min, std::sqrt;
    const T stretch = sqrt(max(squared, T(1)));
    strain = (stretch - T(1)) + min(squared - T(1), T(0)) * T(0.5F);
    slope = T(1) / stretch;
  }

  /// The part that is elastic, if the direction buckles at the strain `buckling`.
  [[nodiscard]] T elastic(const T& buckling) const {
    using std::max, std::min;
    return min(max(strain, buckling), strain + T(kSlack));
  }
};

/// Both are over the modulus M. The stress is the second Piola–Kirchhoff one, ∂W/∂(C / 2).
template <class T>
struct MembraneResponse {
  Tensor2<T> stress;
  T energy;
};

/// The strains along the two eigenvectors of a metric.
template <class T>
struct PrincipalStrains {
  LineStrain<T> major, minor;
  T cosine, sine;  // Of twice the angle from u to the major direction.

  /// `radius` is the metric's.
  PrincipalStrains(const Tensor2<T>& metric, const T& radius)
      : major(metric.mean + radius),
        minor(metric.mean - radius),
        cosine(metric.skew / radius),
        sine(metric.shear / radius) {}

  /// `buckling` is the buckling stress over M.
  [[nodiscard]] MembraneResponse<T> isotropicResponse(const T& poisson, const T& buckling) const {
    // Each direction buckles until its stress e + ν e' is −buckling. The minor one does so first.
    const T floor = -buckling;
    const T first = major.elastic(floor - poisson * minor.elastic(floor / (T(1) + poisson)));
    const T second = minor.elastic(floor - poisson * first);
    const T along = first + poisson * second;
    const T across = second + poisson * first;

    const T mean = (along * major.slope + across * minor.slope) * T(0.5F);
    const T deviator = along * major.slope - mean;
    const T buckled = (first - major.strain) + (second - minor.strain);
    return {{mean, cosine * deviator, sine * deviator},
            (along * first + across * second) * T(0.5F) + buckling * buckled};
  }
};

/// What woven cloth has beyond the isotropic part: threads along the warp and the weft, and a resistance to
/// their scissoring. The stiffnesses are over M.
template <class T>
struct Weave {
  T warp{}, weft{}, coupling{}, shear{};
  T cosine{}, sine{};  // Of twice the angle from u to the warp.

  [[nodiscard]] MembraneResponse<T> response(const Tensor2<T>& metric, const T& buckling) const {
    const T along = metric.skew * cosine + metric.shear * sine;
    const T bias = metric.shear * cosine - metric.skew * sine;
    const LineStrain<T> onWarp(metric.mean + along);
    const LineStrain<T> onWeft(metric.mean - along);
    const T perWarp = T(1) / (warp + T(1e-12F));
    const T perWeft = T(1) / (weft + T(1e-12F));
    const auto warpGiven = [&](const T& other) {
      return onWarp.elastic((-buckling - coupling * other) * perWarp);
    };
    const T second = onWeft.elastic((-buckling - coupling * warpGiven(onWeft.elastic(T(0)))) * perWeft);
    const T first = warpGiven(second);
    const T warpStress = warp * first + coupling * second;
    const T weftStress = weft * second + coupling * first;
    // The angle between the threads is the difference in strain between the two diagonals.
    const LineStrain<T> rising(metric.mean + bias);
    const LineStrain<T> falling(metric.mean - bias);
    const T angle = rising.strain - falling.strain;
    const T shearStress = shear * angle;

    const T threadSkew = (warpStress * onWarp.slope - weftStress * onWeft.slope) * T(0.5F);
    const T biasSkew = shearStress * (rising.slope + falling.slope) * T(0.5F);
    const T mean =
        warpStress * onWarp.slope + weftStress * onWeft.slope + shearStress * (rising.slope - falling.slope);
    const T buckled = (first - onWarp.strain) + (second - onWeft.strain);
    return {{mean * T(0.5F), threadSkew * cosine - biasSkew * sine, threadSkew * sine + biasSkew * cosine},
            (warpStress * first + weftStress * second + shearStress * angle) * T(0.5F) + buckling * buckled};
  }
};

struct MembraneTriangle {
  Triangle particles{};
  /// 1/m: ∂x/∂u = p (x₁ − x₀), and ∂x/∂v = q (x₁ − x₀) + r (x₂ − x₀).
  double p = 0, q = 0, r = 0;
  double area = 0;     // m², at rest.
  double modulus = 0;  // M, N/m
  double poisson = 0;
  double buckling = 0;  // Euler's buckling stress for a strip as long as the cell, over M.
  std::optional<Weave<double>> weave;

  template <class T>
  [[nodiscard]] MembraneResponse<T> response(const Tensor2<T>& metric) const {
    const MembraneResponse<T> isotropic =
        PrincipalStrains<T>(metric, metric.radius()).isotropicResponse(T(poisson), T(buckling));
    if (!weave) return isotropic;
    const auto& [warp, weft, coupling, shear, cosine, sine] = *weave;
    const MembraneResponse<T> woven =
        Weave<T>{T(warp), T(weft), T(coupling), T(shear), T(cosine), T(sine)}.response(metric, T(buckling));
    return {isotropic.stress + woven.stress, isotropic.energy + woven.energy};
  }
};

/// None for cloth with a `springStiffness`.
std::vector<MembraneTriangle> membraneOf(const Model& model, const Body& body);

}  // namespace pleat
