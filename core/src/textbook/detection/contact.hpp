// What every response works on.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "geometry/closest.hpp"
#include "textbook/dynamics/mobility.hpp"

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
  bool onPlane = false;

  /// Names the two features. The detector's answers are sorted by it.
  using Key = std::pair<Features, std::array<int, 4>>;
  [[nodiscard]] Key key() const { return {features, vertices}; }

  /// Moves the weights and the normal to the closest points at `x`. Returns their distance, which is negative
  /// behind a plane.
  double place(const Vectors& x);

  /// Of positions, the line from the second point to the first; of velocities, their relative velocity.
  [[nodiscard]] Vec3d relative(const Vectors& values) const {
    return combine(weights, pointsOf(vertices, values));
  }
  [[nodiscard]] double gap(const Vectors& x) const { return dot(normal, relative(x)); }
  [[nodiscard]] Vec3d sliding(const Vectors& v) const { return relative(v) - normal * gap(v); }

  /// The relative speed that a unit impulse along `direction` gives; zero if everything is held.
  [[nodiscard]] double inverseMass(const Mobility& mobility, const Vec3d& direction) const;

  /// Gives `impulse` to the first feature and its opposite to the second, shared by the weights.
  void apply(const Mobility& mobility, const Vec3d& impulse, Vectors& v) const;

  /// Shares a force in the same way, and adds it to `f`.
  void spread(const Vec3d& force, Vectors& f) const {
    for (int i = 0; i < 4; ++i) f[vertices[i]] += force * weights[i];
  }

  friend bool operator==(const Contact&, const Contact&) = default;
};

/// Of two sorted lists, each pair of features once.
std::vector<Contact> merged(const std::vector<Contact>& preferred, const std::vector<Contact>& others);

/// Without those that nothing can move along their normal.
std::vector<Contact> movable(std::vector<Contact> contacts, const Mobility& mobility);

/// The particles that can move the contact's vertices.
std::vector<int> particlesOf(const Contact& contact, const Mobility& mobility);

/// For each contact, the most contacts that share one of its particles. Corrections that are divided by it
/// can be made all at once without overshooting (Tonge, Benevolenski and Voroshilov 2012).
std::vector<int> crowding(std::span<const Contact> contacts, const Mobility& mobility);

}  // namespace pleat
