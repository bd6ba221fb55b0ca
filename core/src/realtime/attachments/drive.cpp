#include "realtime/attachments/drive.hpp"

#include <algorithm>
#include <numbers>

#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// A turn catches up as fast as a point that is 1 m from its pivot may.
constexpr double kDegreesPerMetre = 180 / std::numbers::pi;

/// From `from` towards `to`, by no more than `ownMove` and what catching up allows.
Vec3d approach(const Vec3d& from, const Vec3d& to, double ownMove, double duration, double unit) {
  const double distance = norm(to - from);
  const double reach = ownMove + duration * std::clamp(distance / kCatchUpTime, kMinCatchUpSpeed * unit,
                                                       kMaxCatchUpSpeed * unit);
  return distance <= reach ? to : from + (to - from) * (reach / distance);
}

}  // namespace

void Drive::plan(double time, double duration) {
  time_ = time;
  duration_ = duration;
  diverted_ = lagging_;
  to_ = keyframes_->at(time + duration);
  if (!lagging_) return;
  const Pose asked = keyframes_->at(time);
  to_ = {approach(from_.translation, to_.translation, norm(to_.translation - asked.translation), duration, 1),
         approach(from_.rotation, to_.rotation, norm(to_.rotation - asked.rotation), duration,
                  kDegreesPerMetre)};
}

void Drive::commit() {
  lagging_ = diverted_ && to_ != keyframes_->at(time_ + duration_);
  from_ = to_;
}

bool Drive::staysStill(double from, double to) const {
  return keyframes_->at(to) == from_ && std::ranges::all_of(keyframes_->keys, [&](const Keyframe& key) {
           return key.time < from || key.time > to || key.pose == from_;
         });
}

Pose Drive::partWay(double fraction) const {
  return {from_.translation + (to_.translation - from_.translation) * fraction,
          from_.rotation + (to_.rotation - from_.rotation) * fraction};
}

Transform Drive::transformAt(double time) const {
  return transform(diverted_ ? partWay((time - time_) / duration_) : keyframes_->at(time));
}

}  // namespace pleat::realtime
