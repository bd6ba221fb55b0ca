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

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "linalg/mat3.hpp"
#include "model/membrane.hpp"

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

  [[nodiscard]] const PerParticle<Vec3d>& gradientOfExcess(Derivative derivative) const {
    return derivative == Derivative::Exact && excessGradient ? *excessGradient : gradient;
  }
};

Strain measure(const Element& element, const Vectors& x);

/// J
double energyOf(const Element& element, const Vectors& x);

/// d(q − rest)/dt
double rate(const Element& element, const Strain& strain, const Vectors& v);

/// Whether the second derivative has more than the term k ∇ᵢq ∇ⱼqᵀ.
inline bool hasTurning(const Element& element, Derivative derivative) {
  if (std::holds_alternative<HingeFold>(element.quantity) || std::holds_alternative<Volume>(element.quantity))
    return derivative == Derivative::Exact;
  return !std::holds_alternative<Along>(element.quantity);
}

using Blocks = PerParticle<PerParticle<Mat3>>;

/// Adds to the first `count` rows and columns of `blocks` the energy's second derivative,
/// k ∇ᵢq ∇ⱼqᵀ + k (q − rest) ∇ᵢ∇ⱼq. `Definite` keeps only a part of the last term that is never negative.
void addStiffness(const Element& element, const Strain& strain, const Vectors& x, Derivative derivative,
                  Blocks& blocks);

}  // namespace pleat
