#include "realtime/ccd/detector.hpp"

#include "realtime/ccd/conservative_advancement.hpp"

namespace pleat::realtime {
namespace {

constexpr double kTouching = 1e-6;  // m

}  // namespace

struct Detector::Query {
  const Points& start;
  const Points& end;
  std::vector<Hit>& hits;
  std::vector<Pair>& near;
  Work limit;
};

Detector::Detector(const Particles& particles, const Surface& surface, const Margins& margins,
                   const Obstacles& obstacles, const ExemptPairs& exempt)
    : particles_(particles),
      obstacles_(obstacles),
      exempt_(exempt),
      margins_(margins),
      candidates_(particles, surface, margins.reaches(), Candidates::Neighbours::Listed) {}

bool Detector::detect(const Points& start, const Points& end, std::vector<Hit>& hits, std::vector<Pair>& near,
                      Work limit) {
  Query query{start, end, hits, near, limit};
  if (!candidates_.find(start, end, limit)) return false;
  if (!testPairs<PairKind::VertexFace>(query) || !testPairs<PairKind::EdgeEdge>(query)) return false;
  for (const int plane : obstacles_.planes()) testPlane(plane, query);
  candidates_.clearMarks();
  return true;
}

template <PairKind Kind>
bool Detector::testPairs(Query& query) const {
  for (const Pair& pair : candidates_.pairs()) {
    if (pair.kind == Kind) testExactly<Kind>(pair.particles, query);
    if (workDone > query.limit) return false;
  }
  return true;
}

template <PairKind Kind>
void Detector::testExactly(const Quad& q, Query& query) const {
  if (exempt_.contains({Kind, q})) return;
  const Offsets<double> start = offsetsOf(query.start, q);
  const Offsets<double> end = offsetsOf(query.end, q);
  const double core = margins_.core(q);
  const std::optional<Approach> approach =
      start == end ? std::nullopt : advance<Kind>(start, end, core, margins_.defended(q));
  if (approach) {
    const auto weight = [&](int k) { return static_cast<float>(approach->weights[k]); };
    const double repaired = repairedDistance({Kind, q});
    query.hits.push_back({q,
                          {weight(0), weight(1), weight(2), weight(3)},
                          toPoint(approach->normal),
                          static_cast<float>(core + repaired),
                          static_cast<float>(repaired)});
  }
  workDone += cost::kAdvancement;
  if (approach || norm(closestPoints<Kind>(end).separation) < core + margins_.near(q))
    query.near.push_back({Kind, q});
}

// The two sides of a sliver are far nearer than the gap. To push them further apart than they are at rest
// would strain the sliver many times over.
double Detector::repairedDistance(const Pair& pair) const {
  const Quad& q = pair.particles;
  const double usual = margins_.repaired(q);
  if (particles_.partOf[q[0]] != particles_.partOf[q[3]]) return usual;
  const double atRest = distanceOf(pair, particles_.rest);
  return atRest > kTouching ? std::min(usual, atRest * (1 - kAllowedPenetration)) : usual;
}

// A half-space is convex, so it is enough to look at the particles, and at the end.
void Detector::testPlane(int obstacle, Query& query) const {
  const int own = particles_.obstacle(obstacle).first;
  const Vec3d normal = obstacles_.planeNormal(obstacle);
  const Point roughNormal = toPoint(normal);
  workDone += particles_.firstObstacle * cost::kParticleStep;
  for (int i = 0; i < particles_.firstObstacle; ++i) {
    const double core = particles_.core[i];
    if (dot3(query.end[i] - query.end[own], roughNormal) > particles_.core[i] + particles_.radius[i] / 2 ||
        particles_.collides[i] == 0)
      continue;
    const Quad q{i, own, own, own};
    const double from =
        dot(toVec3d(query.start[i]) - toVec3d(query.start[own]), obstacles_.planeNormalAtStart(obstacle)) -
        core;
    const double to = dot(toVec3d(query.end[i]) - toVec3d(query.end[own]), normal) - core;
    if (to >= std::min(from, margins_.defended(q))) continue;
    const double step = margins_.repaired(q);
    query.hits.push_back({q,
                          {1, -1, 0, 0},
                          roughNormal,
                          static_cast<float>(core + std::min(from, 0.0) + step),
                          static_cast<float>(step)});
  }
}

std::vector<Pair> Detector::touchingPairs(const Points& x, std::span<const int> parts) {
  std::vector<Hit> hits;
  std::vector<Pair> near;
  for (const int part : parts) markPart(part);
  detect(x, x, hits, near, kNoLimit);
  std::erase_if(near, [&](const Pair& pair) {
    return distanceOf(pair, x) > margins_.core(pair.particles) + kTouching;
  });
  return near;
}

bool Detector::hasParted(const Pair& pair, const Points& x) const {
  return distanceOf(pair, x) > margins_.core(pair.particles) + margins_.near(pair.particles);
}

}  // namespace pleat::realtime
