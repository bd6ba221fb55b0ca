#include "realtime/drivers/obstacles.hpp"

#include <algorithm>

namespace pleat::realtime {
namespace {

constexpr double kCatchUpTime = 0.15;     // s; a lag shrinks by e in this time,
constexpr double kLeastCatchUp = 0.25;    // m/s, but never more slowly than this,
constexpr double kMostCatchUp = 5;        // m/s, and never faster than this.
constexpr double kDegreesPerMetre = 180;  // The same limits, for turning.
constexpr float kFirstAllowance = 0.05F;  // Of the thickness, once a stop is no longer felt.
constexpr float kLastAllowance = 20;
constexpr std::size_t kMostRemembered = 64;

/// From `from` towards `to`, by no more than `ownMove` and what catching up allows.
Vec3d approach(const Vec3d& from, const Vec3d& to, double ownMove, double duration, double unit) {
  const double distance = norm(to - from);
  const double reach =
      ownMove + duration * std::clamp(distance / kCatchUpTime, kLeastCatchUp * unit, kMostCatchUp * unit);
  return distance <= reach ? to : from + (to - from) * (reach / distance);
}

Pose between(const Pose& from, const Pose& to, double share) {
  return {from.translation + (to.translation - from.translation) * share,
          from.rotation + (to.rotation - from.rotation) * share};
}

}  // namespace

Obstacles::Obstacles(const Model& model, const Particles& particles) : model_(model), particles_(particles) {
  for (const Obstacle& obstacle : model.obstacles) {
    if (obstacle.shape == Shape::Plane) planes_.push_back(countOf(items_));
    Item& item = items_.emplace_back();
    item.from = item.to = obstacle.keyframes.at(0);
    item.atStart = item.placed = obstacle.keyframes.transform(item.from);
    item.moving = item.from != Pose{};  // So that `predict` places it.
  }
}

bool Obstacles::anyIsMoving() const { return std::ranges::any_of(items_, &Item::moving); }

bool Obstacles::anyHasEverMoved() const { return std::ranges::any_of(items_, &Item::everMoved); }

Vec3d Obstacles::normalFor(int k, const Transform& transform) const {
  return transform.turn(model_.obstacles[k].placement.turn(model_.obstacles[k].normal));
}

void Obstacles::plan(double time, double duration) {
  time_ = time;
  duration_ = duration;
  for (int k = 0; k < countOf(items_); ++k) {
    Item& item = items_[k];
    const Keyframes& keyframes = model_.obstacles[k].keyframes;
    item.diverted = item.lagging;
    item.to = item.lagging ? catchUp(k) : keyframes.at(time + duration);
    item.moving = item.to != item.from;
    item.everMoved |= item.moving;
    item.placed = item.atStart;
  }
}

Pose Obstacles::catchUp(int k) const {
  const Pose asked = model_.obstacles[k].keyframes.at(time_);
  const Pose next = model_.obstacles[k].keyframes.at(time_ + duration_);
  const Pose& from = items_[k].from;
  return {
      approach(from.translation, next.translation, norm(next.translation - asked.translation), duration_, 1),
      approach(from.rotation, next.rotation, norm(next.rotation - asked.rotation), duration_,
               kDegreesPerMetre)};
}

void Obstacles::restrict(std::span<const Stop> stops) {
  std::vector<Stop> own;
  for (int k = 0; k < countOf(items_); ++k) {
    Item& item = items_[k];
    if (!item.moving) continue;
    own.clear();
    std::ranges::copy_if(stops, std::back_inserter(own),
                         [&](const Stop& stop) { return stop.obstacle == k; });
    if (!own.empty()) item.remembered.clear();
    restrictOne(k, own.empty() ? item.remembered : own);
    for (const Stop& stop : own) noteStop(k, stop.point, stop.normal);
  }
}

// The turn is cut short to what the stops allow. The shift loses its parts along them, and so slides.
void Obstacles::restrictOne(int k, std::span<const Stop> stops) {
  Item& item = items_[k];
  const Transform turned = model_.obstacles[k].keyframes.transform({item.from.translation, item.to.rotation});
  const auto turnAdvance = [&](const Stop& stop) {
    const Vec3d p = toVec3d(stop.point) + particles_.origin;
    return dot(turned.apply(item.atStart.applyInverse(p)) - p, toVec3d(stop.normal));
  };
  double turnShare = 1;
  for (const Stop& stop : stops) {
    const double advance = turnAdvance(stop);
    const double allowed = std::max<double>(stop.allowance, 0) + 1e-3 * particles_.thickness;
    if (advance > allowed) turnShare = std::min(turnShare, allowed / advance);
  }

  const Vec3d wanted = item.to.translation - item.from.translation;
  Vec3d shift = wanted;
  for (int sweep = 0; sweep < 8; ++sweep) {
    for (const Stop& stop : stops) {
      const double excess = dot(shift, toVec3d(stop.normal)) - stop.allowance;
      if (excess > 0) shift -= toVec3d(stop.normal) * excess;
    }
  }
  // Stops that face one another may leave no room even for that.
  double shiftShare = 1;
  for (const Stop& stop : stops) {
    const double advance = dot(shift, toVec3d(stop.normal));
    const double allowed = std::max<double>(stop.allowance, 0) + kFirstAllowance * particles_.thickness;
    if (advance > allowed) shiftShare = std::min(shiftShare, allowed / advance);
  }

  if (turnShare == 1 && shift == wanted) return;
  item.diverted = true;
  item.to = {item.from.translation + shift * shiftShare, between(item.from, item.to, turnShare).rotation};
}

void Obstacles::placeVertices(int k, const Transform& transform, Points& x) const {
  const Part& part = particles_.obstacle(k);
  for (int i = part.first; i < part.first + part.count; ++i) {
    x[i] = particles_.fromWorld(transform.apply(toVec3d(particles_.rest[i]) + particles_.origin));
  }
}

void Obstacles::place(double time, Points& x, Points& left, Work& work) {
  for (int k = 0; k < countOf(items_); ++k) {
    Item& item = items_[k];
    if (!item.moving) continue;
    const Keyframes& keyframes = model_.obstacles[k].keyframes;
    const Transform last = item.placed;
    item.placed = keyframes.transform(item.diverted ? between(item.from, item.to, (time - time_) / duration_)
                                                    : keyframes.at(time));
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d unit;
      unit[axis] = 1;
      item.lastTurn[axis] = toPoint(unit - last.turn(item.placed.turnBack(unit)));
    }
    const Part& part = particles_.obstacle(k);
    std::copy_n(x.begin() + part.first, part.count, left.begin() + part.first);
    placeVertices(k, item.placed, x);
    work += part.count * cost::kObstacleVertex;
  }
}

void Obstacles::predict(Points& x) const {
  for (int k = 0; k < countOf(items_); ++k) {
    if (items_[k].moving) placeVertices(k, model_.obstacles[k].keyframes.transform(items_[k].to), x);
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
  Item& item = items_[k];
  item.diverted |= item.moving;
  item.to = item.from;
  item.placed = item.atStart;
}

void Obstacles::noteStop(int k, Point point, Point normal) {
  Item& item = items_[k];
  if (item.moving && item.remembered.size() < kMostRemembered) {
    item.remembered.push_back({k, point, normal, kFirstAllowance * particles_.thickness / 2});
  }
}

void Obstacles::commit() {
  for (int k = 0; k < countOf(items_); ++k) {
    Item& item = items_[k];
    item.lagging = item.diverted && item.to != model_.obstacles[k].keyframes.at(time_ + duration_);
    item.from = item.to;
    item.atStart = item.placed;
    for (Stop& stop : item.remembered) stop.allowance *= 2;
    std::erase_if(item.remembered, [&](const Stop& stop) {
      return !item.lagging || stop.allowance > kLastAllowance * particles_.thickness;
    });
  }
}

void Obstacles::warn(std::vector<std::string>& warnings) const {
  for (int k = 0; k < countOf(items_); ++k) {
    if (items_[k].lagging) {
      warnings.push_back("obstacle " + model_.obstacles[k].name +
                         " gave way: its keyframes would have forced a crossing");
    }
  }
}

}  // namespace pleat::realtime
