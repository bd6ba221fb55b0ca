#include "geometry/nearest_face.hpp"

#include <utility>

namespace pleat {

NearestFace::NearestFace(const Mesh& mesh) : mesh_(mesh) {
  const auto boundsOf = [&](int face) {
    Bounds bounds;
    for (const int corner : mesh.triangles[face]) bounds.add(mesh.positions[corner]);
    return bounds;
  };
  std::vector<Vec3d> centres;
  for (int face = 0; face < std::ssize(mesh.triangles); ++face) centres.push_back(boundsOf(face).centre());
  tree_ = exact::Bvh(centres);
  tree_.refit(boundsOf);
}

NearestFace::Found NearestFace::to(const Vec3d& point) const {
  // The search widens until it has a face within its reach, so the result does not depend on the tree.
  Found best;
  for (double reach = tree_.bounds().longestSide() / 256 + 1e-9;; reach *= 2) {
    const Bounds near = padded({point, point}, reach);
    tree_.forItems([&](const Bounds& box) { return box.overlaps(near); },
                   [&](int face) {
                     const auto [a, b, c] = mesh_.triangles[face];
                     const std::vector<Vec3d>& x = mesh_.positions;
                     const Closest found = closest(Features::VertexFace, {point, x[a], x[b], x[c]});
                     if (std::pair(found.distance, face) < std::pair(best.distance, best.face))
                       best = {
                           face, {-found.weights[1], -found.weights[2], -found.weights[3]}, found.distance};
                   });
    if (best.distance <= reach) return best;
  }
}

}  // namespace pleat
