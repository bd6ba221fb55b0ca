// The pose of a pin or an obstacle. It follows its keyframes exactly until it is held back, and from then on
// heads straight for them, until it has caught up.
#pragma once

#include "model/keyframes.hpp"

namespace pleat::realtime {

class Drive {
 public:
  /// It is at `pose` at `time`. `keyframes` must outlive it.
  Drive(const Keyframes& keyframes, const Pose& pose, double time)
      : keyframes_(&keyframes), from_(pose), to_(pose), lagging_(pose != keyframes.at(time)) {}

  /// Chooses its move over the collision step of time that comes next.
  void plan(double time, double duration);
  /// Makes that move go straight to `to` instead.
  void divert(const Pose& to) {
    diverted_ |= to != to_;
    to_ = to;
  }
  /// The collision step has been accepted.
  void commit();

  [[nodiscard]] const Pose& from() const { return from_; }
  [[nodiscard]] const Pose& to() const { return to_; }
  /// The pose `fraction` of the straight way from one to the other.
  [[nodiscard]] Pose partWay(double fraction) const;
  /// Takes a point from the start pose to where it is at a time within the collision step.
  [[nodiscard]] Transform transformAt(double time) const;
  [[nodiscard]] Transform transform(const Pose& pose) const { return keyframes_->transform(pose); }

  [[nodiscard]] bool isMoving() const { return to_ != from_; }
  /// Whether its keyframes keep it where it is between two times.
  [[nodiscard]] bool staysStill(double from, double to) const;
  /// Behind its keyframes, as of the last `commit`.
  [[nodiscard]] bool isLagging() const { return lagging_; }

  void archive(auto& archive) { archive(from_, to_, lagging_, diverted_, time_, duration_); }

 private:
  const Keyframes* keyframes_;
  Pose from_, to_;  // Of the collision step.
  bool lagging_;
  bool diverted_ = false;  // It goes straight, and not along its keyframes.
  double time_ = 0, duration_ = 0;
};

}  // namespace pleat::realtime
