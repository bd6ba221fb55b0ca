#include "realtime/attachments/obstacles.hpp"

#include <algorithm>

#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

constexpr std::size_t kMaxRemembered = 64;
constexpr int kStopSweeps = 8;  // Gauss–Seidel sweeps over an obstacle's stops.

}  // namespace

Obstacles::Obstacles(const Model& model, const Particles& particles, std::span<const Pose> poses, double time)
    : model_(model), particles_(particles) {
  for (const Obstacle& obstacle : model.obstacles) {
    if (obstacle.shape == Shape::Plane) planes_.push_back(countOf(items_));
    if (obstacle.deformation)
      copies_.try_emplace(countOf(items_), particles, particles.obstacle(countOf(items_)));
    Item& item = items_.emplace_back(Item{{obstacle.keyframes, poses[items_.size()], time}});
    item.atStart = item.placed = item.drive.transform(item.drive.from());
  }
}

void Obstacles::followOrigin(Point shift, Points& x) {
  for (int k = 0; k < countOf(items_); ++k) {
    Item& item = items_[k];
    const Obstacle& obstacle = model_.obstacles[k];
    const Vec3d origin = obstacle.placement.applyInverse(item.atStart.applyInverse(particles_.origin));
    item.anchor = obstacle.placement.apply(origin - obstacle.normal * dot(origin, obstacle.normal));
    const Part& part = particles_.obstacle(k);
    for (int i = part.first; i < part.first + part.count && part.deforms; ++i) x[i] -= shift;
    if (!part.deforms) placeVertices(k, item.atStart, x);
    for (Stop& stop : item.remembered) stop.point -= shift;
  }
  originHasMoved_ = true;
}

bool Obstacles::anyIsMoving() const { return std::ranges::any_of(items_, &Item::moving); }

bool Obstacles::stayStill(double from, double to) const {
  return copies_.empty() &&
         std::ranges::all_of(items_, [&](const Item& item) { return item.drive.staysStill(from, to); });
}

bool Obstacles::anyHasMoved() const { return std::ranges::any_of(items_, &Item::everMoved); }

bool Obstacles::moveAsOne(int a, int b) const {
  const Transform first = items_[a].drive.transform(items_[a].drive.to());
  const Transform second = items_[b].drive.transform(items_[b].drive.to());
  return first.axes == second.axes && first.translation == second.translation;
}

Vec3d Obstacles::normalFor(int k, const Transform& transform) const {
  return transform.turn(model_.obstacles[k].placement.turn(model_.obstacles[k].normal));
}

void Obstacles::plan(double time, double duration) {
  duration_ = duration;
  for (Item& item : items_) {
    item.drive.plan(time, duration);
    item.moving = item.drive.isMoving();
    item.everMoved |= item.moving;
    item.placed = item.atStart;
  }
  for (auto& [k, copy] : copies_) {
    copy.plan(time, time + duration);
    items_[k].moving = false;
    items_[k].everMoved = true;
  }
}

void Obstacles::restrict(std::span<const Stop> stops) {
  std::vector<Stop> own;
  for (int k = 0; k < countOf(items_); ++k) {
    Item& item = items_[k];
    own.clear();
    std::ranges::copy_if(stops, std::back_inserter(own),
                         [&](const Stop& stop) { return stop.obstacle == k; });
    if (own.empty() && !item.moving) continue;
    if (!own.empty()) item.remembered.clear();
    restrictOne(k, own.empty() ? item.remembered : own);
    item.moving |= item.drive.isMoving();  // One that has come to rest too deep backs off.
    for (const Stop& stop : own) noteStop(k, stop.point, stop.normal);
  }
}

Vec3d Obstacles::moveTo(int k, const Pose& pose, Point point) const {
  const Vec3d p = toVec3d(point) + particles_.origin;
  return items_[k].drive.transform(pose).apply(items_[k].atStart.applyInverse(p)) - p;
}

// The turn is cut short to what the stops allow. The shift loses its parts along them, and so slides.
void Obstacles::restrictOne(int k, std::span<const Stop> stops) {
  Item& item = items_[k];
  const Pose from = item.drive.from();
  const auto turnAdvance = [&](const Stop& stop) {
    return dot(moveTo(k, {from.translation, item.drive.to().rotation}, stop.point), toVec3d(stop.normal));
  };
  double turnFraction = 1;
  for (const Stop& stop : stops) {
    const double advance = turnAdvance(stop);
    const double allowed = std::max<double>(stop.allowance, 0) + 1e-3 * particles_.thickness;
    if (advance > allowed) turnFraction = std::min(turnFraction, allowed / advance);
  }

  const auto leftForShift = [&](const Stop& stop) {
    return stop.allowance - turnAdvance(stop) * turnFraction;
  };
  const Vec3d wanted = item.drive.to().translation - from.translation;
  Vec3d shift = wanted;
  for (int sweep = 0; sweep < kStopSweeps; ++sweep) {
    for (const Stop& stop : stops) {
      const double excess = dot(shift, toVec3d(stop.normal)) - leftForShift(stop);
      if (excess > 0) shift -= toVec3d(stop.normal) * excess;
    }
  }
  // Stops that face one another may leave no room even for that.
  double shiftFraction = 1;
  for (const Stop& stop : stops) {
    const double advance = dot(shift, toVec3d(stop.normal));
    const double allowed = std::max(leftForShift(stop), 0.0) + kTouch * particles_.thickness;
    if (advance > allowed) shiftFraction = std::min(shiftFraction, allowed / advance);
  }

  if (turnFraction == 1 && shift == wanted) return;
  item.drive.divert({from.translation + shift * shiftFraction, item.drive.partWay(turnFraction).rotation});
}

void Obstacles::placeVertices(int k, const Transform& transform, Points& x) const {
  const Part& part = particles_.obstacle(k);
  const bool isPlane = model_.obstacles[k].shape == Shape::Plane;
  for (int i = part.first; i < part.first + part.count; ++i) {
    const Vec3d& start =
        isPlane ? items_[k].anchor : particles_.obstacleVertices[i - particles_.firstObstacle];
    x[i] = particles_.fromWorld(transform.apply(start));
  }
}

void Obstacles::place(double time, Points& x, Points& left) {
  for (auto& [k, copy] : copies_) copy.place(time, x, left);
  for (int k = 0; k < countOf(items_); ++k) {
    Item& item = items_[k];
    if (!item.moving) continue;
    const Transform last = item.placed;
    item.placed = item.drive.transformAt(time);
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d unit;
      unit[axis] = 1;
      item.lastTurn[axis] = toPoint(unit - last.turn(item.placed.turnBack(unit)));
    }
    const Part& part = particles_.obstacle(k);
    std::copy_n(x.begin() + part.first, part.count, left.begin() + part.first);
    placeVertices(k, item.placed, x);
    workDone += part.count * cost::kObstacleVertex;
  }
}

void Obstacles::predict(Points& x) const {
  for (const auto& [k, copy] : copies_) copy.predict(x);
  for (int k = 0; k < countOf(items_); ++k) {
    if (items_[k].moving) placeVertices(k, items_[k].drive.transform(items_[k].drive.to()), x);
  }
}

void Obstacles::setVelocities(const Points& start, Motion& end) const {
  for (int k = 0; k < countOf(items_); ++k) {
    const Part& part = particles_.obstacle(k);
    for (int i = part.first; i < part.first + part.count && items_[k].everMoved; ++i) {
      end.v[i] = (end.x[i] - start[i]) * static_cast<float>(1 / duration_);
    }
  }
}

void Obstacles::holdBack(int k) {
  if (particles_.obstacle(k).deforms) return;  // Its vertices are then behind, and catch up one by one.
  Item& item = items_[k];
  item.drive.divert(item.drive.from());
  item.placed = item.atStart;
}

void Obstacles::noteStop(int k, Point point, Point normal) {
  Item& item = items_[k];
  if (!item.moving) return;
  if (item.remembered.size() == kMaxRemembered) item.remembered.erase(item.remembered.begin());
  item.remembered.push_back({k, point, normal, kTouch * particles_.thickness / 2});
}

void Obstacles::commit() {
  originHasMoved_ = false;
  for (Item& item : items_) {
    item.drive.commit();
    item.atStart = item.placed;
    if (!item.drive.isLagging()) item.remembered.clear();
    // Once what stopped it is no longer felt, it may advance twice as far in each collision step, until that
    // is more than catching up allows anyway.
    for (Stop& stop : item.remembered) stop.allowance *= 2;
    std::erase_if(item.remembered,
                  [](const Stop& stop) { return stop.allowance > kMaxCatchUpSpeed * kMaxCollisionStep; });
  }
}

void Obstacles::warn(std::vector<std::string>& warnings) const {
  for (int k = 0; k < countOf(items_); ++k) {
    if (isLagging(k)) {
      warnings.push_back("obstacle " + model_.obstacles[k].name +
                         " gave way: its keyframes would have forced a crossing");
    }
  }
}

}  // namespace pleat::realtime
