// A model and its state in a saved run.
#pragma once

#include "base/archive.hpp"
#include "model/solver.hpp"

namespace pleat {

/// All but the choice of methods, which nothing changes.
void archiveFields(Archive& archive, Model& value);
void archiveFields(Archive& archive, State& value);
void archiveFields(Archive& archive, Grab& value);
void archiveFields(Archive& archive, Count& value);

}  // namespace pleat
