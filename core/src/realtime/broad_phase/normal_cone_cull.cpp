#include "realtime/broad_phase/normal_cone_cull.hpp"

namespace pleat::realtime {

void NormalConeCull::fit(int leaf, const std::array<Lanes, 3>& start, const std::array<Lanes, 3>& end) {
  const std::array sideU{start[1] - start[0], end[1] - end[0]};
  const std::array sideV{start[2] - start[0], end[2] - end[0]};
  const Lanes first = cross(sideU[0], sideV[0]);
  const Lanes middle = (cross(sideU[0], sideV[1]) + cross(sideU[1], sideV[0])) * 0.5F;
  const Lanes last = cross(sideU[1], sideV[1]);
  const auto x = transpose(first.x + last.x, first.x, middle.x, last.x);
  const auto y = transpose(first.y + last.y, first.y, middle.y, last.y);
  const auto z = transpose(first.z + last.z, first.z, middle.z, last.z);
  for (int lane = 0; lane < 4; ++lane) normals_[4 * leaf + lane] = {x[lane], y[lane], z[lane]};
}

bool NormalConeCull::staysFlat(int particle, const Points& start, const Points& end) const {
  constexpr float kMinCosine = 0.1F;
  constexpr float kMinArea = 1e-3F;  // Of the fan's; no face may shrink to nothing either.
  if (surface_.smoothFan[particle] == 0) return false;
  Lanes sum;
  for (const int e : surface_.fan(particle)) sum += normals_[e];
  const Lanes total{sum.x[0], sum.y[0], sum.z[0]};
  const Float4 size = sqrt(dot(total, total) + kTiny);
  const Lanes axis = total * (1.0F / size);
  Mask4 turned;
  for (const int e : surface_.fan(particle)) {
    const Lanes& normal = normals_[e];
    const Float4 along = dot(normal, axis);
    turned = turned | (along <= size * kMinArea) |
             (along * along <= dot(normal, normal) * (kMinCosine * kMinCosine));
  }
  if (turned.any()) return false;
  return surface_.arcEnds[particle] == Surface::kNoArc ||
         arcStaysOpen(particle, toVec3d(inLane(axis, 0)), start, end);
}

// Seen along the axis, the first spoke stays to the right, the last to the left, and those between ahead.
bool NormalConeCull::arcStaysOpen(int particle, const Vec3d& axis, const Points& start,
                                  const Points& end) const {
  const auto [first, last] = surface_.arcEnds[particle];
  const Vec3d ahead = cross(toVec3d(start[last] - start[first]), axis);
  const Vec3d left = cross(axis, ahead);
  const double margin = 0.01 * dot(ahead, ahead);
  for (const int e : surface_.fan(particle)) {
    for (const int i : surface_.elements[e]) {
      if (i == particle) continue;
      const Vec3d side = i == first ? -left : left;
      const Point direction = toPoint(i == first || i == last ? side : ahead);
      if (std::min(dot3(start[i] - start[particle], direction), dot3(end[i] - end[particle], direction)) <=
          margin)
        return false;
    }
  }
  return true;
}

}  // namespace pleat::realtime
