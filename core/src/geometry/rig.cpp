// The interpolation and skinning of the glTF 2.0 specification (Khronos 2021, appendix C).
#include "geometry/rig.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/trig.hpp"
#include "geometry/quaternion.hpp"

namespace pleat {
namespace {

/// Moves `value` by `share` of the way to `goal`. A quaternion takes the shorter arc (Shoemake 1985).
void moveTowards(std::span<double> value, std::span<const double> goal, double share, bool isRotation) {
  double own = 1 - share;
  if (isRotation) {
    double cosine = 0;
    for (int k = 0; k < 4; ++k) cosine += value[k] * goal[k];
    // Between keys that are all but equal, the chord is the arc.
    if (const double squaredSine = 1 - cosine * cosine; squaredSine > 1e-12) {
      const double sine = std::sqrt(squaredSine);
      const double angle = atan2Degrees(sine, std::abs(cosine));
      own = sinCosDegrees(own * angle).sin / sine;
      share = sinCosDegrees(share * angle).sin / sine;
    }
    if (cosine < 0) share = -share;
  }
  for (size_t k = 0; k < value.size(); ++k) value[k] = value[k] * own + goal[k] * share;
}

void normalise(std::span<double> quaternion) {
  double square = 0;
  for (const double part : quaternion) square += part * part;
  if (square == 0) return;
  for (double& part : quaternion) part /= std::sqrt(square);
}

/// The first key holds before it, and the last after it.
void sample(const RigTrack& track, double time, std::vector<double>& value) {
  const bool isSpline = track.interpolation == Interpolation::CubicSpline;
  // `part` is -1 for a spline's tangent in, and 1 for its tangent out.
  const auto key = [&](std::ptrdiff_t number, int part = 0) {
    return std::span(track.keys)
        .subspan((isSpline ? 3 * number + 1 + part : number) * track.width, track.width);
  };
  const std::ptrdiff_t next = std::ranges::upper_bound(track.times, time) - track.times.begin();
  const std::ptrdiff_t last = std::max<std::ptrdiff_t>(next - 1, 0);
  value.assign(key(last).begin(), key(last).end());
  if (next == 0 || next == std::ssize(track.times) || track.interpolation == Interpolation::Step) return;

  const double interval = track.times[next] - track.times[last];
  const double s = (time - track.times[last]) / interval;
  if (!isSpline) return moveTowards(value, key(next), s, track.isRotation);
  const double rise = s * s * (3 - 2 * s);  // Hermite's cubic.
  for (int k = 0; k < track.width; ++k) {
    value[k] += rise * (key(next)[k] - value[k]) +
                interval * s * (1 - s) * ((1 - s) * key(last, 1)[k] - s * key(next, -1)[k]);
  }
  if (track.isRotation) normalise(value);
}

Transform localTransform(const RigNode& node, std::span<const double> values) {
  if (node.firstValue < 0) return node.local;
  const std::span<const double> v = values.subspan(node.firstValue);
  Transform local = fromQuaternion({v[3], v[4], v[5], v[6]}).value_or(Transform());
  for (int axis = 0; axis < 3; ++axis) local.axes[axis] = local.axes[axis] * v[7 + axis];
  local.translation = {v[0], v[1], v[2]};
  return local;
}

}  // namespace

double clipDuration(const Rig& rig) {
  double duration = 0;
  for (const RigTrack& track : rig.tracks) duration = std::max(duration, track.times.back());
  return duration;
}

std::vector<Vec3d> posedVertices(const Rig& rig, double time, double weight) {
  std::vector<double> values = rig.values;
  std::vector<double> sampled;
  for (const RigTrack& track : rig.tracks) {
    if (weight == 0) break;
    sample(track, time, sampled);
    const std::span<double> own = std::span(values).subspan(track.firstValue, track.width);
    if (weight < 1) moveTowards(own, sampled, weight, track.isRotation);
    if (weight == 1) std::ranges::copy(sampled, own.begin());
  }

  std::vector<Transform> worlds;
  for (const RigNode& node : rig.nodes)
    worlds.push_back((node.parent < 0 ? Transform() : worlds[node.parent]) * localTransform(node, values));
  std::vector<Transform> joints;
  for (const RigJoint& joint : rig.joints) joints.push_back(worlds[joint.node] * joint.fromMesh);

  std::vector<Vec3d> positions(rig.vertices.size());
  std::ranges::transform(rig.vertices, positions.begin(), &RigVertex::position);
  for (const MorphTarget& morph : rig.morphs) {
    for (size_t i = 0; i < morph.offsets.size() && values[morph.weight] != 0; ++i)
      positions[morph.firstVertex + i] += morph.offsets[i] * values[morph.weight];
  }
  for (size_t i = 0; i < positions.size(); ++i) {
    const RigVertex& vertex = rig.vertices[i];
    Vec3d sum = joints[vertex.joints[0]].apply(positions[i]) * vertex.weights[0];
    for (int k = 1; k < 4; ++k) {
      if (vertex.weights[k] != 0) sum += joints[vertex.joints[k]].apply(positions[i]) * vertex.weights[k];
    }
    positions[i] = sum;
  }
  return positions;
}

}  // namespace pleat
