// Questions that a lesson puts to one method, outside a step. `web/src/engine/probes.ts` gives their types.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "model/solver.hpp"

namespace pleat {

/// Answers `question.probe` about the model in this state. Throws if the question is malformed.
nlohmann::json probe(const Model& model, const State& state, const nlohmann::json& question);

}  // namespace pleat
