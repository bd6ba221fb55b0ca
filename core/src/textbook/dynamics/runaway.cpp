#include "textbook/dynamics/runaway.hpp"

#include <algorithm>
#include <cmath>

namespace pleat {
namespace {

constexpr double kFastest = 1e7;  // m/s; above any speed that a scene can ask for.
constexpr int kMaxStretch = 30;

double longestEdge(const Body& body, const Vectors& x) {
  double square = 0;
  for (const auto& [a, b, c] : body.triangles) {
    for (const Vec3d& edge : {x[b] - x[a], x[c] - x[b], x[a] - x[c]})
      square = std::max(square, dot(edge, edge));
  }
  return std::sqrt(square);
}

}  // namespace

Runaway::Runaway(const Model& model) : model_(model) {
  for (const Body& body : model.bodies) longestEdges_.push_back(longestEdge(body, model.positions));
}

std::string Runaway::cause(const Motion& motion) const {
  for (size_t b = 0; b < model_.bodies.size(); ++b) {
    const Body& body = model_.bodies[b];
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
      const double speed = norm(motion.v1[i]);
      if (!std::isfinite(speed + norm(motion.x1[i])))
        return body.name + " no longer has finite positions and speeds";
      if (speed > kFastest) return body.name + " moves faster than 10,000 km/s";
    }
    if (longestEdge(body, motion.x1) > kMaxStretch * longestEdges_[b]) {
      return body.name + " has an edge over " + std::to_string(kMaxStretch) + " times its longest at rest";
    }
  }
  return {};
}

}  // namespace pleat
