#include "realtime/drivers/ties.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace pleat::realtime {
namespace {

constexpr double kClosingSpeed = 1;  // m/s
// m/s²: what a tie's force could do to the whole scene, while it holds and once it has been forced apart.
constexpr double kHoldingAcceleration = 1200;
constexpr double kTowingAcceleration = 60;
constexpr double kAway = 0.5;  // Of the thickness.

/// `unit`, and two more at right angles.
std::array<Vec3d, 3> frameAbout(const Vec3d& unit) {
  const Vec3d across = cross(unit, std::abs(unit.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  return {unit, across / norm(across), cross(unit, across) / norm(across)};
}

}  // namespace

Vec3d Ties::Tie::error(const Motion& motion) const {
  const Vec3d apart = from.position(motion) - to.position(motion) - target;
  Vec3d held;
  for (int k = 0; k < axisCount; ++k) held += axes[k] * dot(apart, axes[k]);
  return held;
}

Ties::Ties(const Model& model, const Particles& particles, const Pins& pins) : particles_(particles) {
  for (const Join& join : model.joins) {
    ties_.push_back({.from = Handle(model, particles, join.ends[0]),
                     .to = Handle(model, particles, join.ends[1]),
                     .compliance = join.stiffness ? 1 / (*join.stiffness + kTiny) : 0,
                     .axes = Transform().axes});
  }
  for (int k = 0; k < countOf(model.pins); ++k) {
    const Pin& pin = model.pins[k];
    for (const int i : pin.particles) {
      if (!isTied(pin, i, particles)) continue;
      ties_.push_back({.from = Handle(model, particles, {{i, i, i}, {1, 0, 0}}),
                       .pin = &pin,
                       .drive = &pins.drive(k),
                       .start = model.positions[i],
                       .axes = Transform().axes});
    }
  }
}

void Ties::begin(double time, const Motion& motion) {
  std::erase_if(ties_, [&](const Tie& tie) { return tie.pin != nullptr && time >= tie.pin->until; });
  follow(time, motion);
  for (Tie& tie : ties_) tie.slack = tie.compliance > 0 ? Vec3d{} : tie.error(motion);
}

void Ties::follow(double time, const Motion& motion) {
  const Pin* pin = nullptr;
  Transform transform;
  for (Tie& tie : ties_) {
    tie.from.follow(motion);
    tie.to.follow(motion);
    if (tie.pin == nullptr) continue;
    if (std::exchange(pin, tie.pin) != tie.pin) transform = tie.drive->transformAt(time);
    tie.target = transform.apply(tie.start) - particles_.origin;
    if (pin->plane) {
      tie.axes[0] = transform.turn(*pin->plane);
      tie.axisCount = 1;
    } else if (pin->line) {
      const auto [along, first, second] = frameAbout(transform.turn(*pin->line));
      tie.axes = {first, second};
      tie.axisCount = 2;
    }
  }
}

void Ties::close(const Tie& tie, double seconds, double mostShift, Motion& motion) const {
  const double acceleration =
      norm(tie.slack) < 10 * particles_.thickness ? kHoldingAcceleration : kTowingAcceleration;
  const double mostPush = acceleration * particles_.totalMass * seconds * seconds;
  for (int k = 0; k < tie.axisCount; ++k) {
    const Vec3d& axis = tie.axes[k];
    const double error =
        dot(tie.from.position(motion) - tie.to.position(motion) - tie.target - tie.slack, axis);
    const double mobility =
        tie.from.mobility(axis, particles_, motion) + tie.to.mobility(axis, particles_, motion);
    if (mobility == 0) continue;
    const double wanted =
        std::clamp(error, -mostShift, mostShift) / (mobility + tie.compliance / (seconds * seconds));
    const Vec3d push = axis * (tie.compliance > 0 ? wanted : std::clamp(wanted, -mostPush, mostPush));
    tie.from.push(-push, static_cast<float>(1 / seconds), particles_, motion);
    tie.to.push(push, static_cast<float>(1 / seconds), particles_, motion);
  }
}

void Ties::solve(float seconds, Motion& motion) {
  for (Tie& tie : ties_) {
    tie.slack = tie.slack * std::max(0.0, 1 - kClosingSpeed * seconds / (norm(tie.slack) + kTiny));
    close(tie, seconds, std::numeric_limits<double>::infinity(), motion);
  }
}

void Ties::tidy(float seconds, Motion& motion) {
  for (const Tie& tie : ties_) {
    if (tie.compliance == 0) close(tie, seconds, 0.1 * particles_.thickness, motion);
  }
}

double Ties::energy(const Motion& motion) const {
  double sum = 0;
  for (const Tie& tie : ties_) {
    if (tie.compliance > 0) sum += dot(tie.error(motion), tie.error(motion)) / (2 * tie.compliance);
  }
  return sum;
}

void Ties::warn(const Motion& motion, std::vector<std::string>& warnings) const {
  for (const Tie& tie : ties_) {
    if (tie.pin == nullptr || norm(tie.error(motion)) < kAway * particles_.thickness) continue;
    std::string warning =
        "pin " + tie.pin->name + " gave way: holding it would have forced a crossing, or torn its body";
    if (warnings.empty() || warnings.back() != warning) warnings.push_back(std::move(warning));
  }
}

}  // namespace pleat::realtime
