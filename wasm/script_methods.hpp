// The pipeline's roles, played by a student's JavaScript. docs/exercises.md has the interface that it sees.
#pragma once

#include <memory>
#include <string_view>

#include "model/solver.hpp"

namespace pleat {

/// The model's textbook pipeline, in which the script plays the roles of `functions`: the names of those that
/// it defines, with a space after each. The model must outlive it.
std::unique_ptr<Solver> makeScriptedPipeline(const Model& model, std::string_view functions);

}  // namespace pleat
