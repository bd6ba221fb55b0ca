// How pins and obstacles are asked to move.
#pragma once

#include <optional>
#include <vector>

#include "geometry/transform.hpp"

namespace pleat {

/// An offset from the start pose.
struct Pose {
  Vec3d translation;  // m
  Vec3d rotation;     // degrees, about the pivot

  friend bool operator==(const Pose&, const Pose&) = default;
};

struct Keyframe {
  double time = 0;  // s
  Pose pose;
};

struct Keyframes {
  std::vector<Keyframe> keys;     // Times rise strictly.
  Vec3d pivot;                    // m, in world space at the start pose.
  std::optional<Transform> axes;  // Those of the rotations, once a teleport has turned them from the world's.

  /// Linear between keys, from zero at time 0 unless a key says otherwise, and held after the last.
  [[nodiscard]] Pose at(double time) const;

  /// Takes a point from the start pose to `pose`.
  [[nodiscard]] Transform transform(const Pose& pose) const;
};

}  // namespace pleat
