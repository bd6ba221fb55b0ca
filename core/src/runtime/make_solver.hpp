#pragma once

#include <memory>

#include "model/solver.hpp"

namespace pleat {

/// The solver that the scene chooses. The model must have passed `validate`, and outlive the solver.
std::unique_ptr<Solver> makeSolver(const Model& model);

}  // namespace pleat
