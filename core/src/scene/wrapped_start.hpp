// Cloth that is wrapped round something, such as a sleeve as wide as its arm, cannot be shifted off it. It is
// let out along its normals instead. Its rest shape stays as it was given, so it fits tightly.
#pragma once

#include <span>

#include "model/model.hpp"

namespace pleat {

/// Each of the `pairs` is a body, and a later body or an obstacle, that touch. Moves cloth only if one side
/// of it is open and the other is not, and only that from `firstNew` on.
void letOutWrappedCloth(std::span<const Edge> pairs, Model& model, int firstNew);

}  // namespace pleat
