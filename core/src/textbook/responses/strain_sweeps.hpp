// Iterative limits on strain and strain rate (Bridson, Fedkiw and Anderson 2002, as told by Raghupathi 2006,
// sections 2.4.3 and 3.4). Each sweep corrects edges one by one and disturbs their neighbours, so what is
// left depends on the number of sweeps. A material's `strainLimit` is solved as a whole instead: see
// LengthLimits.
#pragma once

#include <vector>

#include "textbook/detection/collision_mesh.hpp"
#include "textbook/dynamics/integrator.hpp"

namespace pleat {

/// Each edge of the bodies' segments and triangles once, at its rest length.
std::vector<Element> bodyEdges(const CollisionMesh& mesh);

class StrainSweeps {
 public:
  /// Of the bodies' edges. `strain` bounds their length, and `rate` its change in a step, as shares of its
  /// rest.
  StrainSweeps(const CollisionMesh& mesh, double strain, double rate);

  /// Each sweep is a Jacobi pass for the strain, and then a Gauss-Seidel pass for the rate.
  void limit(const Step& step, int sweeps, Motion& motion) const;

 private:
  std::vector<Element> edges_;
  std::vector<int> valences_;  // Per vertex.
  double strain_, rate_;
};

}  // namespace pleat
