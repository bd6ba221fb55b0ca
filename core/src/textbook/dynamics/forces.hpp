// Everything that pushes on the particles.
#pragma once

#include <optional>
#include <vector>

#include "geometry/mesh.hpp"
#include "textbook/dynamics/element.hpp"
#include "textbook/dynamics/mobility.hpp"
#include "textbook/dynamics/plate_hinges.hpp"

namespace pleat {

struct Forces {
  std::vector<Element> elements;
  Vectors weights;              // N per particle.
  std::vector<double> drag;     // N·s/m per particle.
  std::optional<Vec3d> air;     // m/s; absent in a vacuum.
  std::vector<Triangle> faces;  // That the air presses on.
  std::vector<PlateHinges> plates;

  /// Call before a step. `elements` then give the true forces at `x` and `v`, and close to those nearby.
  void setHingeRests(const Vectors& x, const Vectors& v);

  /// What does not come from `elements`.
  [[nodiscard]] Vectors external(const Vectors& x, const Vectors& v) const;
  /// The true forces, wherever the hinges' rests were last set.
  [[nodiscard]] Vectors total(const Vectors& x, const Vectors& v) const;

  /// J
  [[nodiscard]] double elasticEnergy(const Vectors& x) const;
  /// Elastic and gravitational, in joules.
  [[nodiscard]] double potentialEnergy(const Vectors& x) const;
};

/// Adds one element's force to `f`.
void addForce(const Element& element, const Vectors& x, const Vectors& v, Vectors& f);

/// Σ ∇ᵢqᵀ Mᵢ⁻¹ ∇ᵢq: how readily the element's quantity moves.
double inverseMass(const Element& element, const Strain& strain, const Mobility& mobility);

/// Moves the element's particles by M⁻¹ ∇q · amount, which keeps their centre of mass.
void displace(const Element& element, const Strain& strain, const Mobility& mobility, double amount,
              Vectors& x);

/// A step in seconds at which an explicit integrator is stable near `x`, if it can follow vibrations up to
/// ωΔt = `limit`. The fastest vibration and decay are bounded from above by Gershgorin's circles.
double explicitStep(double limit, const Forces& forces, const Mobility& mobility, const Vectors& x);

}  // namespace pleat
