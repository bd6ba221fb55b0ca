#include "realtime/attachments/attachments.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <utility>

#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// Thicknesses, beyond which an attachment counts as open. Contacts under load can leave each of its ends
/// half that far off.
constexpr double kOpenDistance = 2 * kAllowedPenetration;

/// `unit`, and two more at right angles.
std::array<Vec3d, 3> frameAbout(const Vec3d& unit) {
  const Vec3d across = perpendicularTo(unit);
  return {unit, across, cross(unit, across)};
}

}  // namespace

Attachments::Attachments(const Model& model, const Particles& particles, const Pins& pins)
    : particles_(particles) {
  for (const Join& join : model.joins) {
    attachments_.push_back({.from = Handle(model, particles, join.ends[0]),
                            .to = Handle(model, particles, join.ends[1]),
                            .compliance = join.stiffness ? 1 / (*join.stiffness + kTiny) : 0,
                            .axes = Transform().axes,
                            .continuesSeam = &join != model.joins.data() && join.name == (&join - 1)->name});
  }
  for (int k = 0; k < countOf(model.pins); ++k) {
    const Pin& pin = model.pins[k];
    for (int j = 0; j < countOf(pin.particles); ++j) {
      const int i = pin.particles[j];
      if (!isAttachment(pin, i, particles)) continue;
      attachments_.push_back({.from = Handle(model, particles, {{i, i, i}, {1, 0, 0}}),
                              .pin = &pin,
                              .particle = i,
                              .drive = &pins.drive(k),
                              .start = placeOf(pin, j, model),
                              .axes = Transform().axes,
                              .axisCount = pin.plane ? 1 : (pin.line ? 2 : 3)});
    }
  }
}

void Attachments::releaseExpired() {
  for (Attachment& attachment : attachments_) {
    if (attachment.pin != nullptr && begun_ >= attachment.pin->until) attachment.axisCount = 0;
  }
}

void Attachments::begin(double time, const Motion& motion) {
  begun_ = time;
  releaseExpired();
  follow(time, motion);
  for (Attachment& attachment : attachments_)
    attachment.slack = attachment.compliance > 0 ? Vec3d{} : attachment.error(motion);
  // The pairs of one seam close in proportion. If each closed at full speed, those that meet at a corner
  // would contradict each other, and the seam would pucker.
  for (auto first = attachments_.begin(); first != attachments_.end();) {
    const std::span seam(
        first, std::find_if_not(first + 1, attachments_.end(), std::mem_fn(&Attachment::continuesSeam)));
    double widest = kTiny;
    for (const Attachment& attachment : seam) widest = std::max(widest, norm(attachment.slack));
    for (Attachment& attachment : seam)
      attachment.closingSpeed = kClosingSpeed * norm(attachment.slack) / widest;
    first += std::ssize(seam);
  }
}

void Attachments::follow(double time, const Motion& motion) {
  const Pin* pin = nullptr;
  Transform transform;
  for (Attachment& attachment : attachments_) {
    attachment.from.follow(motion);
    attachment.to.follow(motion);
    if (attachment.pin == nullptr) continue;
    if (std::exchange(pin, attachment.pin) != attachment.pin) transform = attachment.drive->transformAt(time);
    attachment.target = transform.apply(attachment.start) - particles_.origin;
    if (pin->plane) {
      attachment.axes[0] = transform.turn(*pin->plane);
    } else if (pin->line) {
      const auto [along, first, second] = frameAbout(transform.turn(*pin->line));
      attachment.axes = {first, second};
    }
  }
}

void Attachments::close(const Attachment& attachment, double seconds, double maxShift, Motion& motion) const {
  for (int k = 0; k < attachment.axisCount; ++k) {
    const Vec3d& axis = attachment.axes[k];
    const double error = dot(attachment.from.position(motion) - attachment.to.position(motion) -
                                 attachment.target - attachment.slack,
                             axis);
    const double mobility =
        attachment.from.mobility(axis, particles_, motion) + attachment.to.mobility(axis, particles_, motion);
    if (mobility == 0) continue;
    const double wanted =
        std::clamp(error, -maxShift, maxShift) / (mobility + attachment.compliance / (seconds * seconds));
    const Vec3d push =
        axis *
        (attachment.compliance > 0 ? wanted : std::clamp(wanted, -attachment.maxPush, attachment.maxPush));
    attachment.from.push(-push, static_cast<float>(1 / seconds), particles_, motion);
    attachment.to.push(push, static_cast<float>(1 / seconds), particles_, motion);
    if (attachment.pin != nullptr) motion.borne[attachment.particle] += toPoint(push / seconds);
  }
}

void Attachments::solve(float seconds, Motion& motion) {
  for (Attachment& attachment : attachments_) {
    attachment.slack = attachment.slack * std::max(0.0, 1 - attachment.closingSpeed * seconds /
                                                                (norm(attachment.slack) + kTiny));
    const double open = norm(attachment.slack) / particles_.thickness;
    attachment.maxPush = (open < kNearlyClosed ? kHoldingAcceleration : kDriveAcceleration) *
                         particles_.totalMass * seconds * seconds;
    attachment.isDriven =
        open > kOpenDistance || (attachment.drive != nullptr && attachment.drive->isMoving());
    close(attachment, seconds, std::numeric_limits<double>::infinity(), motion);
  }
}

void Attachments::tidy(float seconds, Motion& motion) {
  for (const Attachment& attachment : attachments_) {
    if (attachment.compliance == 0)
      close(attachment, seconds, kAllowedPenetration * particles_.thickness, motion);
  }
}

double Attachments::energy(const Motion& motion) const {
  double sum = 0;
  for (const Attachment& attachment : attachments_) {
    if (attachment.compliance > 0)
      sum += dot(attachment.error(motion), attachment.error(motion)) / (2 * attachment.compliance);
  }
  return sum;
}

void Attachments::warn(const Motion& motion, std::vector<std::string>& warnings) const {
  for (const Attachment& attachment : attachments_) {
    if (attachment.pin == nullptr || norm(attachment.error(motion)) < kOpenDistance * particles_.thickness)
      continue;
    std::string warning = "pin " + attachment.pin->name +
                          " gave way: holding it would have forced a crossing, or torn its body";
    if (warnings.empty() || warnings.back() != warning) warnings.push_back(std::move(warning));
  }
}

}  // namespace pleat::realtime
