// Every elastic force is a spring-damper on one number q, measured on a few particles:
//
//   energy = ½ k (q − rest)²      force on particle i = −(k (q − rest) + c dq/dt) ∇ᵢq
//
// With q a distance this is the spring of Zachmann's slides. Explicit integrators need q and its gradient,
// XPBD reads the same as a constraint of compliance 1/k, and implicit ones add the second derivative.
//
// Cloth is not quite such a spring: it buckles, and its parts share their loads. Its elements have the
// stiffness of taut cloth, which is an upper bound, and a rest that makes the force exactly that of the
// material.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "linalg/mat3.hpp"
#include "model/membrane.hpp"
#include "textbook/dynamics/dual.hpp"

namespace pleat {

/// The most that an element joins: a point in one triangle to a point in another.
constexpr int kElementParticles = 6;

template <class T>
using PerParticle = std::array<T, kElementParticles>;
using Weights = PerParticle<double>;

/// |Σ wᵢxᵢ|: a spring has the weights (1, −1).
struct Length {
  Weights weights{1, -1};
};

/// A component of a triangle's Green strain: ½ u·u, ½ v·v or u·v, where u = Σ uᵢxᵢ and v = Σ vᵢxᵢ are its two
/// threads (Baraff and Witkin 1998).
struct GreenStrain {
  enum class Component : std::uint8_t { Warp, Weft, Shear };
  struct Threads {
    std::array<double, 3> u{}, v{};
    MembraneTriangle law;  // With its warp along u.
  };

  std::shared_ptr<const Threads> threads;
  Component component = Component::Warp;

  /// The most that its stress grows per strain, over the triangle's modulus.
  [[nodiscard]] double relativeStiffness() const;
};

/// The fold of a hinge, m; see model/plate.hpp. The weights are those of its tips, particles 2 and 3.
struct HingeFold {
  double first = 0, second = 0;
};

/// Of a tetrahedron, with a sign.
struct Volume {};

/// The distance between a cable's unit tangents before and after particle 1. It is 2 sin(angle / 2).
struct Turn {};

/// direction · Σ wᵢxᵢ
struct Along {
  Weights weights{1};
  Vec3d direction;
};

struct Element {
  std::variant<Length, GreenStrain, HingeFold, Turn, Volume, Along> quantity;
  int count = 2;
  PerParticle<int> particles{};
  double rest = 0;
  double stiffness = 0;  // k
  double damping = 0;    // c

  /// Whether it holds lengths, as opposed to bending or a pull from outside.
  [[nodiscard]] bool holdsLength() const {
    return std::holds_alternative<Length>(quantity) || std::holds_alternative<GreenStrain>(quantity);
  }
};

/// The true derivative of a compressed or bent element is indefinite, which conjugate gradients cannot solve.
enum class Derivative : std::uint8_t { Exact, Definite };

struct Strain {
  double excess = 0;  // q − rest
  PerParticle<Vec3d> gradient{};
  std::optional<PerParticle<Vec3d>> excessGradient;  // Where the rest moves with q.

  [[nodiscard]] const PerParticle<Vec3d>& gradientOfExcess() const {
    return excessGradient ? *excessGradient : gradient;
  }
};

Strain measure(const Element& element, const Vectors& x);

/// J
double energyOf(const Element& element, const Vectors& x);

/// d(q − rest)/dt
double rate(const Element& element, const Strain& strain, const Vectors& v);

/// An element's force on particle i is −(elastic + viscous) ∇ᵢq.
struct Tension {
  double elastic = 0;  // k (q − rest)
  double viscous = 0;  // c d(q − rest)/dt
  PerParticle<Vec3d> gradient{};

  void addForce(const Element& element, Vectors& f) const {
    for (int i = 0; i < element.count; ++i) f[element.particles[i]] -= gradient[i] * (elastic + viscous);
  }
};

/// Finds the tensions of many elements at one state. A triangle's three elements follow each other, and share
/// one evaluation of its law.
class TensionGauge {
 public:
  TensionGauge(const Vectors& x, const Vectors& v) : x_(x), v_(v) {}

  /// The result is good until the next call.
  const Tension& of(const Element& element);

 private:
  void measureTriangle(const Element& element, const GreenStrain::Threads& threads);

  const Vectors& x_;
  const Vectors& v_;
  Tension tension_;
  // Of the last triangle:
  const GreenStrain::Threads* threads_ = nullptr;
  Vec3d alongU_, alongV_;
  std::array<Dual, 3> stresses_;  // By component, over the modulus, with their rates.
};

/// Whether the second derivative has more than the term k ∇ᵢq ∇ⱼqᵀ.
inline bool hasTurning(const Element& element, Derivative derivative) {
  if (std::holds_alternative<HingeFold>(element.quantity) || std::holds_alternative<Volume>(element.quantity))
    return derivative == Derivative::Exact;
  return !std::holds_alternative<Along>(element.quantity);
}

/// The part of the energy's second derivative that comes from the forces turning, Σ k (q − rest) ∇ᵢ∇ⱼq, for
/// elements on the same particles. The rest of it is Σ k ∇ᵢq ∇ⱼqᵀ.
struct GeometricStiffness {
  PerParticle<Weights> isotropic{};  // Times the identity, which is all that cloth has.
  PerParticle<PerParticle<Mat3>> blocks{};
  bool hasBlocks = false;

  /// `tension` is k (q − rest). `Definite` keeps only a part that is never negative.
  void add(const Element& element, double tension, const Vectors& x, Derivative derivative);
  /// After elements of `count` particles.
  void clear(int count) {
    for (int i = 0; i < count; ++i) isotropic[i] = {};
    for (int i = 0; i < count && hasBlocks; ++i) std::fill_n(blocks[i].begin(), count, Mat3{});
    hasBlocks = false;
  }
};

}  // namespace pleat
