// The distance at which contacts hold four pairs, and their coefficient of friction. A pair's *gap* is the
// sum of its two radii. Spheres and capsules add their own radius, the *core*, which never gives.
#pragma once

#include "realtime/broad_phase/pair.hpp"
#include "realtime/support/particles.hpp"

namespace pleat::realtime {

struct Gaps {
  Float4 soft, core;  // m
  Float4 friction;
};

/// The gap that a pair of one body may keep, given how it lies at rest. Layers keep their distance.
/// Neighbours within one layer keep half of theirs, or a thick sheet with small cells could not bend.
template <PairKind Kind>
Float4 gapAllowedByRest(const Offsets<Float4>& p) {
  const Lanes separation = closestPoints<Kind>(p).separation;
  const Lanes normal =
      Kind == PairKind::EdgeEdge ? cross(p[0], p[2] - p[1]) : cross(p[1] - p[0], p[2] - p[0]);
  return max(abs(dot(separation, normalized(normal))), 0.5F * norm(separation));
}

/// Bodies that are joined count as one.
template <PairKind Kind>
Gaps gapsOf(const Particles& particles, const Quad* quads) {
  std::array<Float4, 4> perLane;
  for (int lane = 0; lane < 4; ++lane) {
    const int a = quads[lane][0];
    const int b = quads[lane][3];
    const Part& first = particles.parts[particles.partOf[std::min(a, b)]];
    const Part& last = particles.parts[particles.partOf[std::max(a, b)]];
    const float gap = particles.radius[a] + particles.radius[b];
    const Point apart = particles.rest[a] - particles.rest[b];
    const float within = gap + (first.longestEdge + last.longestEdge);
    const bool neighbours = first.group == last.group && dot3(apart, apart) < within * within;
    perLane[lane] = {gap, particles.core[a] + particles.core[b],
                     last.friction * particles.grip[a] * (last.deforms ? particles.grip[b] : 1),
                     neighbours ? 1.0F : 0.0F};
  }
  auto [gap, core, friction, neighbours] = transpose(perLane[0], perLane[1], perLane[2], perLane[3]);
  if ((neighbours > 0.0F).any()) {
    const Float4 allowed = gapAllowedByRest<Kind>(gatherOffsets(particles.rest.data(), quads));
    gap = select(neighbours > 0.0F, min(gap, allowed), gap);
  }
  return {gap, core, friction};
}

}  // namespace pleat::realtime
