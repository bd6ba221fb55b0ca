// How cloth resists bending, for both solvers: Morley's triangle (Morley 1971), which converges on any mesh,
// written in the angles at its edges as by Grinspun, Gingold, Reisman and Zorin 2006.
//
// A *hinge* is an edge between two triangles, and its *fold* is its length times 2 sin(angle / 2), less that
// at rest. Each of the two takes a share g of the fold. A triangle's curvature is Σ gᵢ nᵢnᵢᵀ / area over its
// sides, whose normals are n, so ½ bend |curvature|² comes to
//
//   energy = bend / (2 area) Σᵢⱼ gᵢ gⱼ cos²(angle between sides i and j).
//
// The fold is shared so that this energy is least, which is when both triangles have the same moment
// ∂energy/∂g. A border has no moment.
#pragma once

#include <array>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// Two triangles on the edge (0, 1), with the tips 2 and 3. Σ weight × position points along their bisector,
/// and is as long as the fold (Bergou et al. 2006).
struct Hinge {
  std::array<int, 4> particles{};
  std::array<double, 4> weights{};
  double restFold = 0;         // m
  std::array<int, 2> sides{};  // For each tip: 3 × its facet + which side of that facet this is.
  double firstShare = 0;       // The fraction of a change in the fold that the first facet takes at once.
  /// N/m: how fast the two moments part as fold moves from one facet to the other, at most.
  double shiftStiffness = 0;
  /// N/m: hinges that were this stiff, each on its own, would be at least as stiff as the plate.
  double stiffnessBound = 0;
};

/// A triangle's energy is ½ gᵀ stiffness g, in N/m. The rows of its borders are zero.
struct Facet {
  std::array<std::array<double, 3>, 3> stiffness{};
  double area = 0;  // m²
};

struct Plate {
  std::vector<Hinge> hinges;
  std::vector<Facet> facets;
};

/// Empty unless the body is cloth that resists bending.
Plate plateOf(const Model& model, const Body& body);

/// A hinge's fold, and the unit vector along which its particles must move, times their weights, to add to
/// it. `edge`, `first` and `second` lead from particle 0 to the others; the last two are times their weights.
template <class T>
struct Fold {
  Vec3<T> bisector;
  T size;
  T perNormal;  // What made the bisector a unit vector.

  Fold(const Vec3<T>& edge, const Vec3<T>& first, const Vec3<T>& second) {
    using std::sqrt;
    // The tips' difference lies across the hinge at any angle, so this gives the fold a sign.
    const Vec3<T> normal = cross(edge, first - second);
    perNormal = T(1) / sqrt(dot(normal, normal) + T(1e-36F));
    bisector = normal * perNormal;
    size = dot(first + second, bisector);
  }
};

}  // namespace pleat
