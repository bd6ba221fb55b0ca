#include "model/rod.hpp"

namespace pleat {

std::vector<RodJoint> rodJointsOf(const Model& model, const Body& body) {
  std::vector<RodJoint> joints;
  if (body.kind != BodyKind::Cable || body.material.bend == 0) return joints;
  const std::vector<Edge>& edges = body.looseEdges;
  for (std::size_t k = 0; k < edges.size(); ++k) {
    const auto [a, b] = edges[k];
    const auto [next, c] = edges[(k + 1) % edges.size()];  // The last edge of a ring leads on to the first.
    if (next != b || c == a) continue;
    const Vec3d first = model.positions[b] - model.positions[a];
    const Vec3d second = model.positions[c] - model.positions[b];
    const double turn = norm(second / norm(second) - first / norm(first));
    // What is straight but for rounding must not rest on a cone of tiny angles.
    joints.push_back(
        {{a, b, c}, body.material.bend / ((norm(first) + norm(second)) / 2), turn < 1e-9 ? 0 : turn});
  }
  return joints;
}

}  // namespace pleat
