#include "realtime/partition.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/obstacle_bounds.hpp"
#include "realtime/support/points.hpp"

namespace pleat::realtime {
namespace {

// These three only weigh the cost of rebuilding islands against that of large ones.
constexpr double kLookAhead = 0.05;  // s
constexpr double kMargin = 0.04;     // m
constexpr std::size_t kMaxCopiedTriangles = 2000;

}  // namespace

Partition::Partition(const Model& scene)
    : scene_(scene),
      bodyCount_(countOf(scene.bodies)),
      boxes_(scene.bodies.size() + scene.obstacles.size()),
      order_(boxes_.size()),
      sets_(boxes_.size()),
      islandOf_(scene.bodies.size()),
      copies_(scene.obstacles.size()) {
  std::ranges::transform(scene.obstacles, std::back_inserter(startBounds_), startBoundsOf);
  std::iota(order_.begin(), order_.end(), 0);
}

bool Partition::isShared(int obstacle) const {
  const Obstacle& own = scene_.obstacles[obstacle];
  return own.keyframes.keys.empty() && !own.deformation && own.mesh.triangles.size() <= kMaxCopiedTriangles;
}

// A moving obstacle stays within a ball round its pivot, between where it is and where its keyframes lead.
Bounds Partition::boundsOf(int obstacle, const State& state, double seconds) const {
  const Obstacle& own = scene_.obstacles[obstacle];
  const Bounds& start = startBounds_[obstacle];
  if (own.deformation) return padded({{}, {}}, Bounds::kFar);  // A program may give it any shape.
  if (own.keyframes.keys.empty() || own.shape == Shape::Plane) return start;
  const double time = state.frame / scene_.fps;
  Bounds path;
  path.add(state.obstaclePoses[obstacle].translation);
  path.add(own.keyframes.at(time).translation);
  path.add(own.keyframes.at(time + seconds).translation);
  for (const Keyframe& key : own.keyframes.keys) {
    if (key.time > time && key.time < time + seconds) path.add(key.pose.translation);
  }
  const Vec3d& pivot = own.keyframes.pivot;
  // Where it gives way it slides sideways, by no more than it was to move.
  const double radius = norm(start.centre() - pivot) + norm(start.size()) / 2 + norm(path.size());
  return padded({path.low + pivot, path.high + pivot}, radius);
}

void Partition::predict(const State& state, double reach) {
  const double seconds = reach * std::max(kLookAhead, 1 / scene_.fps);
  for (int k = 0; k < bodyCount_; ++k) {
    const Body& body = scene_.bodies[k];
    Bounds bounds;
    double radius = 0;
    for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
      if (scene_.masses[i] == 0 && scene_.radii[i] == 0) continue;
      bounds.add(state.positions[i]);
      bounds.add(state.positions[i] + state.velocities[i] * seconds);
      radius = std::max(radius, scene_.radii[i]);
    }
    boxes_[k] = padded(bounds, radius + reach * kMargin);
  }
  for (int k = 0; k < countOf(startBounds_); ++k)
    boxes_[bodyCount_ + k] = padded(boundsOf(k, state, seconds), kMargin);
}

// Sweep and prune along x.
template <class Visit>
void Partition::forEachMeeting(const Visit& visit) {
  std::ranges::sort(order_, {}, [&](int part) { return std::pair(boxes_[part].low.x, part); });
  for (auto first = order_.begin(); first != order_.end(); ++first) {
    const Bounds& box = boxes_[*first];
    for (auto second = first + 1; second != order_.end() && boxes_[*second].low.x <= box.high.x; ++second) {
      const auto [body, other] = std::minmax(*first, *second);
      if (body < bodyCount_ && box.overlaps(boxes_[*second])) visit(body, other);
    }
  }
}

bool Partition::isSound() {
  bool sound = !present_.empty();
  for (int k = 0; k < countOf(copies_); ++k) sound &= copies_[k] <= 1 || isShared(k);
  if (sound) {
    forEachMeeting(
        [&](int body, int other) { sound &= std::ranges::binary_search(present_[islandOf_[body]], other); });
  }
  return sound;
}

void Partition::unite() {
  sets_.reset();
  for (const Join& join : scene_.joins)
    sets_.unite(bodyOf(scene_, join.ends[0].particles[0]), bodyOf(scene_, join.ends[1].particles[0]));
  forEachMeeting([&](int body, int other) {
    if (other < bodyCount_ || !isShared(other - bodyCount_)) sets_.unite(body, other);
  });
}

int Partition::countIslands() {
  unite();
  int count = 0;
  for (int body = 0; body < bodyCount_; ++body) count += sets_.find(body) == body ? 1 : 0;
  return count;
}

std::vector<std::vector<int>> Partition::islands() {
  unite();
  std::vector<std::vector<int>> all(bodyCount_);
  for (int body = 0; body < bodyCount_; ++body) all[sets_.find(body)].push_back(body);
  forEachMeeting([&](int body, int other) {
    if (other >= bodyCount_) all[sets_.find(body)].push_back(other);
  });
  std::erase(all, std::vector<int>{});
  for (std::vector<int>& parts : all) {
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  }
  return all;
}

void Partition::adopt(const std::vector<std::vector<int>>& islands) {
  present_ = islands;
  std::ranges::fill(copies_, 0);
  for (int island = 0; island < countOf(islands); ++island) {
    for (const int part : islands[island]) {
      if (part < bodyCount_) {
        islandOf_[part] = island;
      } else {
        ++copies_[part - bodyCount_];
      }
    }
  }
}

}  // namespace pleat::realtime
