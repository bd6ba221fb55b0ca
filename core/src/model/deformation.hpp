// Obstacles that change their shape, and the pins that follow obstacles. Both solvers share these.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace pleat {

/// The `mesh.positions` of a mesh obstacle as they are at `time`, in its own space.
std::vector<Vec3d> ownShapeAt(const Obstacle& obstacle, double time);

/// The same in world space, with its placement and its keyframes.
std::vector<Vec3d> worldShapeAt(const Obstacle& obstacle, double time);

/// The first obstacle of this name.
std::optional<int> obstacleNamed(const Model& model, std::string_view name);

/// Binds each point to the obstacle as it starts: to the nearest point of its surface, if it deforms.
std::vector<Binding> bindTo(const Obstacle& obstacle, std::span<const Vec3d> points);

/// Where the bound points are at `time`. If the obstacle deforms, `shape` has its vertices in world space.
std::vector<Vec3d> boundPlaces(std::span<const Binding> bindings, const Obstacle& obstacle, double time,
                               std::span<const Vec3d> shape);

}  // namespace pleat
