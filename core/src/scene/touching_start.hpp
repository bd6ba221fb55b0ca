// People write a scene with things exactly on one another. Floats cannot tell which side of a surface such a
// body is on, so before the real-time solver starts, whole bodies are shifted apart. Their shapes do not
// change, unless they are wrapped round what they touch; see wrapped_start.hpp.
#pragma once

#include "model/model.hpp"

namespace pleat {

/// Parts the bodies that touch another or an obstacle, or overlap it by less than the thickness, wherever
/// only one side is open to them. It leaves the model alone if that does not help.
/// The bodies before `firstNew` stay where they are.
void partTouchingBodies(Model& model, int firstNew);

}  // namespace pleat
