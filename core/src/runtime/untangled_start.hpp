// `solver.untangle` for the real-time solver. That solver lets no feature pass another, so it neither makes
// crossings nor removes them. The untangler therefore runs once, in the first frame, and it starts from
// there.
#pragma once

#include <memory>

#include "model/solver.hpp"
#include "textbook/pipeline.hpp"

namespace pleat {

/// The start shape stays the rest shape. `model` must outlive the result.
std::unique_ptr<Solver> makeUntangledRealtimeSolver(const Model& model, const PipelineMethods& methods);

}  // namespace pleat
