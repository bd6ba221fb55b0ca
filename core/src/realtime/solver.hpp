#pragma once

#include <memory>

#include "model/solver.hpp"

namespace pleat {

/// The real-time solver. `model` must outlive it.
std::unique_ptr<Solver> makeRealtimeSolver(const Model& model);
/// The same from another `start` than the model's own, which stays the rest shape.
std::unique_ptr<Solver> makeRealtimeSolver(const Model& model, const State& start);

/// A `solver.substeps` from which on every body shows the stiffness that it asks for.
int substepsForMaterial(const Model& model);

}  // namespace pleat
