#pragma once

#include <memory>
#include <span>

#include "model/solver.hpp"

namespace pleat {

/// The real-time solver. `model` must outlive it. `start`, if given, is where the particles start instead of
/// at rest; rigid bodies must be at rest in it.
std::unique_ptr<Solver> makeRealtimeSolver(const Model& model, std::span<const Vec3d> start = {});

/// A `solver.substeps` from which on every body shows the stiffness that it asks for.
int substepsForMaterial(const Model& model);

}  // namespace pleat
