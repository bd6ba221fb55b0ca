// What ordinary scenes have and rough handling lacks: starts in touch, slivers, fans, mesh floors,
// restitution, heavy bodies on light ones, and bodies far from the rest.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "support/portable_dice.hpp"
#include "support/random_scene.hpp"

namespace pleat::test {

/// A level mesh whose columns lie at `columns`, and whose rows are as many and evenly spaced.
nlohmann::json gridWithColumns(const std::vector<double>& columns);

/// Adds some of them to `scene`, which is `size` metres across and reaches up to `top`.
void addHazards(nlohmann::json& scene, double size, double top, Cast cast, PortableDice& dice,
                RandomScene& result);

}  // namespace pleat::test
