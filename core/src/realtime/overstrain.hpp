// A strain limit gives way to pins, obstacles and contacts. The run must say so.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/rest_shape.hpp"

namespace pleat::realtime {

class Overstrain {
 public:
  explicit Overstrain(const Model& model) {
    for (const Body& body : model.bodies) {
      if (!body.material.strainLimit || !body.skin.empty()) continue;
      Limited& limited = bodies_.emplace_back(Limited{body.name, restEdgesOfTriangles(model, body)});
      for (const auto [a, b] : body.looseEdges)
        limited.longest.push_back({{a, b}, norm(model.positions[a] - model.positions[b])});
      for (RestEdge& edge : limited.longest) edge.length *= 1.001 + *body.material.strainLimit;
    }
  }

  /// Adds a warning for each body that has an edge beyond its limit at `x`.
  void warn(const std::vector<Vec3d>& x, std::vector<std::string>& warnings) const {
    const auto isBeyond = [&](const RestEdge& edge) {
      return norm(x[edge.ends[0]] - x[edge.ends[1]]) > edge.length;
    };
    for (const auto& [name, longest] : bodies_) {
      if (std::ranges::any_of(longest, isBeyond))
        warnings.push_back("body " + name + " was pulled beyond its strainLimit");
    }
  }

 private:
  struct Limited {
    std::string name;
    std::vector<RestEdge> longest;
  };

  std::vector<Limited> bodies_;
};

}  // namespace pleat::realtime
