// Moves the obstacles. Each follows its keyframes exactly until it would crush cloth against another; then it
// stops or slides along, and catches up once it is free. One that deforms is moved by its CollidingCopy.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "realtime/attachments/colliding_copy.hpp"
#include "realtime/attachments/drive.hpp"
#include "realtime/support/particles.hpp"
#include "realtime/support/work.hpp"

namespace pleat::realtime {

/// A limit on an obstacle's next move: its material at `point` may go `allowance` along `normal` and no more.
struct Stop {
  int obstacle = 0;
  Point point;
  Point normal;
  float allowance = 0;  // m; negative asks it to back off.

  void archive(auto& archive) { archive(obstacle, point, normal, allowance); }
};

class Obstacles {
 public:
  /// They are at `poses` at `time`.
  Obstacles(const Model& model, const Particles& particles, std::span<const Pose> poses, double time);

  /// Between collision steps, and before the first: places every vertex anew, once the origin has moved by
  /// `shift`.
  void followOrigin(Point shift, Points& x);

  /// Chooses every obstacle's move over the collision step of time that comes next.
  void plan(double time, double duration);
  /// Cuts the planned moves down to what `stops` allow.
  void restrict(std::span<const Stop> stops);

  /// Puts the vertices where the plan has them at `time`, and records in `left` where they were.
  void place(double time, Points& x, Points& left);
  /// The same for the end of the collision step, without changing what `planeNormal` and `lastTurn` say.
  void predict(Points& x) const;
  /// Gives the vertices their mean velocity over the collision step.
  void setVelocities(const Points& start, Motion& end) const;

  /// For the CCD pass: the obstacle is to stay where the collision step began, and why.
  void holdBack(int k);
  void noteStop(int k, Point point, Point normal);

  /// The collision step has been accepted.
  void commit();

  /// Of the obstacles that deform, by number.
  [[nodiscard]] std::map<int, CollidingCopy>& copies() { return copies_; }

  /// A copy can give way at any time, so it always counts as moving.
  [[nodiscard]] bool isMoving(int k) const { return items_[k].moving || particles_.obstacle(k).deforms; }
  /// Of those that are rigid.
  [[nodiscard]] bool anyIsMoving() const;
  /// Whether all are rigid, and stay where they are between two times.
  [[nodiscard]] bool stayStill(double from, double to) const;
  [[nodiscard]] bool hasMoved(int k) const { return items_[k].everMoved; }
  [[nodiscard]] bool anyHasMoved() const;
  /// Whether the plan leaves two obstacles as they were placed, relative to each other.
  [[nodiscard]] bool moveAsOne(int a, int b) const;
  /// m: how far the plan moves the obstacle's material at `point`.
  [[nodiscard]] Vec3d plannedMove(int k, Point point) const { return moveTo(k, items_[k].drive.to(), point); }
  /// Whether boxes that were fitted to it may be out of date.
  [[nodiscard]] bool needsRefit(int k) const { return items_[k].everMoved || originHasMoved_; }
  [[nodiscard]] bool isLagging(int k) const { return items_[k].drive.isLagging(); }
  [[nodiscard]] const Pose& pose(int k) const { return items_[k].drive.from(); }

  [[nodiscard]] const std::vector<int>& planes() const { return planes_; }
  [[nodiscard]] Vec3d planeNormal(int k) const { return normalFor(k, items_[k].placed); }
  [[nodiscard]] Vec3d planeNormalAtStart(int k) const { return normalFor(k, items_[k].atStart); }
  /// How the last `place` displaced a unit vector along x, y and z.
  [[nodiscard]] const std::array<Point, 3>& lastTurn(int k) const { return items_[k].lastTurn; }

  void warn(std::vector<std::string>& warnings) const;

  void archive(auto& archive) {
    for (Item& item : items_)
      archive(item.drive, item.moving, item.everMoved, item.anchor, item.atStart, item.placed, item.lastTurn,
              item.remembered);
    archive(originHasMoved_);
  }

 private:
  struct Item {
    Drive drive;
    bool moving = false;  // In this collision step.
    bool everMoved = false;
    Vec3d anchor;  // A plane's one vertex, at the start pose. It is near the origin.
    Transform atStart, placed;
    std::array<Point, 3> lastTurn;
    std::vector<Stop> remembered;  // What last held it. Their allowances grow until they are forgotten.
  };

  [[nodiscard]] Vec3d normalFor(int k, const Transform& transform) const;
  [[nodiscard]] Vec3d moveTo(int k, const Pose& pose, Point point) const;
  void restrictOne(int k, std::span<const Stop> stops);
  void placeVertices(int k, const Transform& transform, Points& x) const;

  const Model& model_;
  const Particles& particles_;
  std::vector<Item> items_;
  std::map<int, CollidingCopy> copies_;
  std::vector<int> planes_;
  bool originHasMoved_ = false;  // Since the last collision step.
  double duration_ = 0;
};

}  // namespace pleat::realtime
