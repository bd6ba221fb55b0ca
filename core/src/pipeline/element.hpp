// Every elastic force is a spring-damper on one number q, measured on a few particles:
//
//   energy = ½ k (q − rest)²      force on particle i = −(k (q − rest) + c dq/dt) ∇ᵢq
//
// With q a distance this is the spring of Zachmann's slides. Explicit integrators need q and its gradient,
// XPBD reads the same as a constraint of compliance 1/k, and implicit ones add the second derivative.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "linalg/mat3.hpp"

namespace pleat {

/// The most that an element joins: a point in one triangle to a point in another.
constexpr int kElementParticles = 6;

template <class T>
using PerParticle = std::array<T, kElementParticles>;
using Weights = PerParticle<double>;

/// |Σ wᵢxᵢ|: a spring with weights (1, −1), or a triangle's stretch along one thread.
struct Length {
  Weights weights{1, -1};
};

/// (Σ uᵢxᵢ) · (Σ vᵢxᵢ): how far a triangle's two threads are from square (Baraff and Witkin 1998).
struct Shear {
  std::array<double, 3> u{}, v{};
};

/// The angle in radians at the edge from particle 0 to 1, between the triangles that reach 2 and 3.
struct Dihedral {};

/// The distance between a cable's unit tangents before and after particle 1. It is 2 sin(angle / 2).
struct Turn {};

/// direction · Σ wᵢxᵢ
struct Along {
  Weights weights{1};
  Vec3d direction;
};

struct Element {
  std::variant<Length, Shear, Dihedral, Turn, Along> quantity;
  int count = 2;
  PerParticle<int> particles{};
  double rest = 0;
  double stiffness = 0;  // k
  double damping = 0;    // c

  /// Whether it holds lengths, as opposed to bending or a pull from outside.
  [[nodiscard]] bool holdsLength() const {
    return std::holds_alternative<Length>(quantity) || std::holds_alternative<Shear>(quantity);
  }
};

struct Strain {
  double excess = 0;  // q − rest
  PerParticle<Vec3d> gradient{};
};

Strain measure(const Element& element, const Vectors& x);

/// dq/dt
double rate(const Element& element, const Strain& strain, const Vectors& v);

/// The true derivative of a compressed or bent element is indefinite, which conjugate gradients cannot solve.
enum class Derivative : std::uint8_t { Exact, Definite };

/// Whether the second derivative has more than the term k ∇ᵢq ∇ⱼqᵀ.
inline bool hasTurning(const Element& element, Derivative derivative) {
  if (std::holds_alternative<Dihedral>(element.quantity)) return derivative == Derivative::Exact;
  return !std::holds_alternative<Along>(element.quantity);
}

using Blocks = PerParticle<PerParticle<Mat3>>;

/// Adds to the first `count` rows and columns of `blocks` the energy's second derivative,
/// k ∇ᵢq ∇ⱼqᵀ + k (q − rest) ∇ᵢ∇ⱼq. `Definite` keeps only a part of the last term that is never negative.
void addStiffness(const Element& element, const Strain& strain, const Vectors& x, Derivative derivative,
                  Blocks& blocks);

}  // namespace pleat
