// The way into the real-time solver. docs/realtime.md derives it; start reading at Island::step.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/solver.hpp"

namespace pleat {

/// The real-time solver. `model` must outlive it.
std::unique_ptr<Solver> makeRealtimeSolver(const Model& model);
/// The same from another `start` than the model's own, which stays the rest shape.
std::unique_ptr<Solver> makeRealtimeSolver(const Model& model, const State& start);

/// Names what starts too near for the guarantee to hold. A run says the same in its first frame.
std::vector<std::string> exemptionWarnings(const Model& model);

/// A `solver.substeps` from which on every body shows the stiffness that it asks for.
int substepsForMaterial(const Model& model);

}  // namespace pleat
