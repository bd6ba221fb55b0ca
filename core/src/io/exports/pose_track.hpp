#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.hpp"
#include "geometry/transform.hpp"

namespace pleat {

/// The keys of a node that moves as a whole.
struct PoseTrack {
  std::vector<double> translations;  // xyz
  std::vector<double> rotations;     // Quaternions, xyzw.

  void add(const Transform& pose);
  [[nodiscard]] bool moves() const;
};

/// Finds the pose of a rigid body from three of its particles that lie far apart.
class PoseFinder {
 public:
  /// The body's own space has its origin at `centre`, and the axes of the world in which it starts.
  PoseFinder(std::span<const Triangle> surface, std::span<const Vec3d> start, const Vec3d& centre);

  [[nodiscard]] Transform at(std::span<const Vec3d> positions) const;

 private:
  [[nodiscard]] Transform frameAt(std::span<const Vec3d> positions) const;

  Triangle marks_{};
  Transform ownToFrame_;
};

}  // namespace pleat
