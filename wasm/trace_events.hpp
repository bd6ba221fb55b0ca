// The recording of one frame's step, as the lab and the lessons read it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>

#include "base/trace.hpp"
#include "model/solver.hpp"

namespace pleat {

/// `{stage, iteration, residual, numbers}` for each. With `whole`, also all that it holds.
nlohmann::json describeEvents(std::span<const trace::TraceEvent> events, bool whole);

/// The last of `events`, with whatever it lacks taken from earlier ones of the same substep.
trace::TraceEvent latestOf(std::span<const trace::TraceEvent> events);

/// `state` with its particles where the event has them, if it has.
State stateAt(const Model& model, const trace::TraceEvent& event, const State& state);

}  // namespace pleat
