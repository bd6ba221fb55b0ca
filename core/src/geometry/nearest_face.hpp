#pragma once

#include "geometry/closest.hpp"
#include "geometry/exact/bvh.hpp"
#include "geometry/mesh.hpp"

namespace pleat {

/// Finds the point of a mesh that is nearest to a given one.
class NearestFace {
 public:
  struct Found {
    int face = 0;
    Vec3d weights;  // Of its corners.
    double distance = Bounds::kFar;
  };

  /// `mesh` must have a face, and outlive it.
  explicit NearestFace(const Mesh& mesh);

  /// Of faces that are equally near, the first.
  [[nodiscard]] Found to(const Vec3d& point) const;

 private:
  const Mesh& mesh_;
  exact::Bvh tree_;
};

}  // namespace pleat
