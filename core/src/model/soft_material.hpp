// What soft bodies are made of, for both solvers: a spring on each edge of the tetrahedra, and a stiffness
// against any change in each one's volume.
//
// Springs that are alike in all directions make a solid whose two Lamé constants are both
// μ = Σ stiffness × length² / (15 volume), which is a Poisson's ratio of 1/4. The volumes add what any other
// ratio lacks, λ − μ. With one stiffness for a tetrahedron's six edges, the body-centred lattices that boxes,
// spheres and cages are filled with are isotropic.
#pragma once

#include <array>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// Energy: ½ stiffness (volume − restVolume)². The volume has a sign, so one that is inside out turns back.
struct VolumeElement {
  std::array<int, 4> particles{};
  double restVolume = 0;  // m³
  double stiffness = 0;   // Pa/m³
};

/// In rising order of their ends.
std::vector<Spring> tetrahedronSpringsOf(const Model& model, const Body& body);

/// None at a Poisson's ratio of 1/4.
std::vector<VolumeElement> volumeElementsOf(const Model& model, const Body& body);

}  // namespace pleat
