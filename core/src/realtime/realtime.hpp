#pragma once

#include <memory>

#include "model/solver.hpp"

namespace pleat {

/// The real-time solver. `model` must outlive it.
std::unique_ptr<Solver> makeRealtimeSolver(const Model& model);

/// The least `solver.substeps` at which every body shows the stiffness that it asks for.
int substepsForMaterial(const Model& model);

}  // namespace pleat
