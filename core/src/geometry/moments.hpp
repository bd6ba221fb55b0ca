// How volume or mass is spread in space.
#pragma once

#include <array>
#include <span>

#include "geometry/mesh.hpp"
#include "geometry/transform.hpp"

namespace pleat {

/// A 3 × 3 matrix.
using Columns = std::array<Vec3d, 3>;

/// The x for which Σ xᵢ · columnᵢ = `sum`, by Cramer's rule.
Vec3d solve(const Columns& columns, const Vec3d& sum);

struct Moments {
  double amount = 0;  // A volume or a mass.
  Vec3d centre;
  Columns spread;  // The mean of r rᵀ, with r measured from the centre.

  /// Adds `more` at one point.
  void add(const Vec3d& point, double more);

  /// About the centre, if `amount` is a mass.
  [[nodiscard]] Columns inertia() const;
};

/// Of the solid inside a closed mesh. The volume is negative if the mesh is inside out.
Moments solidMoments(const Mesh& mesh);

Moments ellipsoidMoments(const Vec3d& radii, const Transform& placement);

Moments pointMoments(std::span<const Vec3d> points, std::span<const double> masses);

}  // namespace pleat
