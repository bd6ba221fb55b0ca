// The role of a narrow phase: whether two moving features collide during a step.
#pragma once

#include <optional>

#include "geometry/closest.hpp"

namespace pleat {

/// Four points that move in straight lines as time goes from 0 to 1.
struct Query {
  Features features = Features::VertexFace;
  FourPoints start{}, end{};
  /// m. Methods that look at distances, not at the moment of touching, count this near as a hit.
  double thickness = 0;

  [[nodiscard]] FourPoints at(double t) const;

  /// The same motion as seen from point 0, so that rounding depends on the features' size and not their
  /// place.
  [[nodiscard]] Query relative() const;

  /// The largest coordinate of `relative()`.
  [[nodiscard]] double size() const;
};

struct Impact {
  double time = 0;
  std::array<double, 4> weights{};  // As in Closest.
  Vec3d normal;                     // A unit vector, towards the side that the first feature came from.
};

class NarrowPhase {
 public:
  virtual ~NarrowPhase() = default;

  virtual std::optional<Impact> test(const Query& query) = 0;

  /// Whether it reports features that only come within their thickness.
  [[nodiscard]] virtual bool usesThickness() const { return false; }

  /// Distances measured, roots tried or triangles tested so far.
  long long operations = 0;
};

/// The impact between the points that are closest at `time`. `normal` replaces theirs unless it is zero.
/// Cloth has two sides, so the normal is taken at that time and then turned to where the contact came from.
Impact impactAt(const Query& query, double time, const Vec3d& normal = {});
/// The same, where those points are known.
Impact impactAt(const Query& query, double time, const Closest& nearest);

/// Four points lie in a plane where (p₁ − p₀) × (p₂ − p₀) · (p₃ − p₀) is zero. With p = a (1 − t) + b t, it
/// is Σ cᵢ tⁱ (1 − t)³⁻ⁱ C(3, i). These are the cᵢ, whose hull holds its values for t from 0 to 1.
std::array<double, 4> coplanarity(const FourPoints& a, const FourPoints& b);

}  // namespace pleat
