// Keeps the guarantee across an edit: what is added or moved must be clear of the rest.
#pragma once

#include <span>

#include "model/solver.hpp"

namespace pleat {

/// The cohort of all that is teleported together. Each higher one has a single part, which is tested against
/// itself too.
constexpr int kTeleported = 1;

/// Shifts new bodies off what they lie exactly on, as loading does. `state` has them at their start, and both
/// it and the model are changed.
void partNewBodies(Model& model, State& state, std::span<const PartChange> changes);

/// Throws Clash for the first two parts of different cohorts that cross or touch.
void requireClearance(const Model& model, const State& state, std::span<const PartChange> changes);

}  // namespace pleat
