#include "model/obstacle_bounds.hpp"

namespace pleat {

Bounds startBoundsOf(const Obstacle& obstacle) {
  if (obstacle.shape == Shape::Plane) return padded({{}, {}}, Bounds::kFar);
  Bounds bounds;
  for (const Vec3d& p : obstacle.mesh.positions) bounds.add(obstacle.placement.apply(p));
  if (obstacle.shape == Shape::Mesh) return bounds;
  const Vec3d half = obstacle.shape == Shape::Box ? obstacle.size / 2 : Vec3d{0, obstacle.length / 2, 0};
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [&](int axis) { return (corner >> axis & 1) != 0 ? half[axis] : -half[axis]; };
    bounds.add(obstacle.placement.apply({side(0), side(1), side(2)}));
  }
  return padded(bounds, 1.01 * obstacle.radius);  // A cylinder collides as a prism round it.
}

}  // namespace pleat
