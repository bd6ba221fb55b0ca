// A strain limit gives way to pins, obstacles and contacts. The run must say so.
#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

namespace pleat::realtime {

/// Adds a warning for each body that has an edge beyond its limit at `x`.
inline void warnOfOverstrain(const Model& model, const std::vector<Vec3d>& x,
                             std::vector<std::string>& warnings) {
  for (const Body& body : model.bodies) {
    if (!body.material.strainLimit) continue;
    bool beyond = false;
    const auto check = [&](int a, int b) {
      const double longest =
          norm(model.positions[a] - model.positions[b]) * (1.001 + *body.material.strainLimit);
      beyond |= norm(x[a] - x[b]) > longest;
    };
    for (const auto [a, b] : body.looseEdges) check(a, b);
    for (const Triangle& face : body.triangles) {
      for (int k = 0; k < 3 && body.skin.empty(); ++k) check(face[k], face[(k + 1) % 3]);
    }
    if (beyond) warnings.push_back("body " + body.name + " was pulled beyond its strainLimit");
  }
}

}  // namespace pleat::realtime
