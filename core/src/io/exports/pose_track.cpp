#include "io/exports/pose_track.hpp"

#include <algorithm>
#include <cmath>

#include "io/exports/drawing.hpp"

#include "geometry/quaternion.hpp"

namespace pleat {
namespace {

bool varies(const std::vector<double>& keys, int width) {
  return !std::equal(keys.begin() + width, keys.end(), keys.begin());
}

}  // namespace

void PoseTrack::add(const Transform& pose) {
  for (int axis = 0; axis < 3; ++axis) translations.push_back(pose.translation[axis]);
  const std::array<double, 4> q = quaternionOf(pose);
  // q and -q are one rotation. Players blend the short way round if neighbours have the same sign.
  double agreement = 0;
  for (size_t i = 0; i < 4 && !rotations.empty(); ++i)
    agreement += q[i] * rotations[rotations.size() - 4 + i];
  for (const double part : q) rotations.push_back(agreement < 0 ? -part : part);
}

bool PoseTrack::moves() const { return varies(translations, 3) || varies(rotations, 4); }

PoseFinder::PoseFinder(std::span<const Triangle> surface, std::span<const Vec3d> start, const Vec3d& centre) {
  const auto furthest = [&](const auto& distance) {
    int best = surface[0][0];
    for (const Triangle& triangle : surface) {
      for (const int particle : triangle) {
        if (distance(start[particle]) > distance(start[best])) best = particle;
      }
    }
    return best;
  };
  marks_[0] = furthest([&](const Vec3d& p) { return norm(p - centre); });
  const Vec3d first = start[marks_[0]];
  marks_[1] = furthest([&](const Vec3d& p) { return norm(p - first); });
  marks_[2] = furthest([&](const Vec3d& p) { return norm(cross(p - first, start[marks_[1]] - first)); });
  const Transform frame = frameAt(start);
  for (Vec3d& axis : ownToFrame_.axes) axis = frame.turnBack(axis);
  ownToFrame_.translation = frame.applyInverse(centre);
}

Transform PoseFinder::frameAt(std::span<const Vec3d> positions) const {
  const Vec3d origin = positions[marks_[0]];
  const Vec3d x = unitOr(positions[marks_[1]] - origin, {1, 0, 0});
  const Vec3d z = unitOr(cross(x, positions[marks_[2]] - origin), anyAcross(x));
  return {{x, cross(z, x), z}, origin};
}

Transform PoseFinder::at(std::span<const Vec3d> positions) const { return frameAt(positions) * ownToFrame_; }

}  // namespace pleat
