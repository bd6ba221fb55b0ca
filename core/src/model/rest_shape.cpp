#include "model/rest_shape.hpp"

#include <algorithm>
#include <tuple>

#include "geometry/bounds.hpp"

namespace pleat {

TriangleShape restShapeOf(const Model& model, const Body& body, int triangle) {
  if (!body.restShapes.empty()) return body.restShapes[triangle];
  const auto [a, b, c] = body.triangles[triangle];
  return {model.positions[a], model.positions[b], model.positions[c]};
}

std::vector<RestEdge> restEdgesOfTriangles(const Model& model, const Body& body) {
  std::vector<RestEdge> edges;
  for (int t = 0; t < std::ssize(body.triangles); ++t) {
    const TriangleShape shape = restShapeOf(model, body, t);
    for (int k = 0; k < 3; ++k) {
      const auto [a, b] = std::minmax(body.triangles[t][k], body.triangles[t][(k + 1) % 3]);
      edges.push_back({{a, b}, norm(shape[(k + 1) % 3] - shape[k])});
    }
  }
  std::ranges::sort(edges, [](const RestEdge& a, const RestEdge& b) {
    return std::tie(a.ends, b.length) < std::tie(b.ends, a.length);
  });
  const auto repeats = std::ranges::unique(edges, {}, &RestEdge::ends);
  edges.erase(repeats.begin(), repeats.end());
  return edges;
}

double sizeOf(const Model& model, const Body& body) {
  Bounds bounds;
  for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
    if (model.masses[i] > 0) bounds.add(model.positions[i]);
  }
  // A single point has no size of its own.
  return std::max(bounds.longestSide(), model.thickness);
}

}  // namespace pleat
