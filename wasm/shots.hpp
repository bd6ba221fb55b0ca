// The recording of one frame's step, as the lab and the lessons read it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>

#include "base/trace.hpp"
#include "model/solver.hpp"

namespace pleat {

/// `{stage, iteration, residual, numbers}` for each. With `whole`, also all that it holds.
nlohmann::json describeShots(std::span<const trace::Shot> shots, bool whole);

/// The last of `shots`, with whatever it lacks taken from earlier ones of the same substep.
trace::Shot latestOf(std::span<const trace::Shot> shots);

/// `state` with its particles where the shot has them, if it has.
State stateAt(const Model& model, const trace::Shot& shot, const State& state);

}  // namespace pleat
