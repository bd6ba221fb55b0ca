#include "model/keyframes.hpp"

#include <algorithm>

namespace pleat {

Pose Keyframes::at(double time) const {
  const auto next = std::upper_bound(keys.begin(), keys.end(), time,
                                     [](double t, const Keyframe& key) { return t < key.time; });
  const Keyframe last = next == keys.begin() ? Keyframe{} : *(next - 1);
  if (next == keys.end()) return last.pose;
  const double share = (time - last.time) / (next->time - last.time);
  return {last.pose.translation + (next->pose.translation - last.pose.translation) * share,
          last.pose.rotation + (next->pose.rotation - last.pose.rotation) * share};
}

Transform Keyframes::transform(const Pose& pose) const {
  Transform result = Transform::fromDegrees(pose.rotation);
  if (axes) {
    const Transform own = *axes * result;
    result = {};
    for (Vec3d& axis : result.axes) axis = own.turn(axes->turnBack(axis));
  }
  result.translation = pivot - result.turn(pivot) + pose.translation;
  return result;
}

}  // namespace pleat
