// What every response works on.
#pragma once

#include <array>

#include "geometry/closest.hpp"
#include "pipeline/mobility.hpp"

namespace pleat {

inline FourPoints pointsOf(const std::array<int, 4>& vertices, const Vectors& x) {
  return {x[vertices[0]], x[vertices[1]], x[vertices[2]], x[vertices[3]]};
}

/// Two features that touch or nearly do. Against a plane, the face is three points that span it.
struct Contact {
  Features features = Features::VertexFace;
  std::array<int, 4> vertices{};
  std::array<double, 4> weights{};  // Barycentric, and negative on the second feature.
  Vec3d normal;                     // From the second feature to the first.
  double thickness = 0;             // m: the gap to keep.
  double friction = 0;
  double restitution = 0;
  double time = 0;  // Of an impact, from 0 to 1 over the step.

  /// Of positions, the line from the second point to the first; of velocities, their relative velocity.
  [[nodiscard]] Vec3d relative(const Vectors& values) const;
  [[nodiscard]] double gap(const Vectors& x) const { return dot(normal, relative(x)); }

  /// The relative speed that a unit impulse along `direction` gives; zero if everything is held.
  [[nodiscard]] double inverseMass(const Mobility& mobility, const Vec3d& direction) const;

  /// Gives `impulse` to the first feature and its opposite to the second, shared by the weights.
  void apply(const Mobility& mobility, const Vec3d& impulse, Vectors& v) const;

  friend bool operator==(const Contact&, const Contact&) = default;
};

}  // namespace pleat
