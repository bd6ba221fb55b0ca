// From materials in physical units to elements.
#pragma once

#include "model/model.hpp"
#include "textbook/dynamics/forces.hpp"

namespace pleat {

/// The forces on the model's particles as it starts.
Forces makeForces(const Model& model);

/// Sets the weights and the air.
void applyConditions(const Model& model, const Conditions& conditions, double time, Forces& forces);

/// The distance between a join's two points, with no stiffness yet.
Element joinElement(const Join& join);

}  // namespace pleat
