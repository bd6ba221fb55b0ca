#pragma once

#include "geometry/bounds.hpp"
#include "model/model.hpp"

namespace pleat {

/// A box round the obstacle as it is placed, before any keyframe.
Bounds startBoundsOf(const Obstacle& obstacle);

}  // namespace pleat
