#include "realtime/attachments/pins.hpp"

#include <algorithm>
#include <utility>

#include "model/deformation.hpp"
#include "model/rest_shape.hpp"
#include "realtime/attachments/attachments.hpp"
#include "realtime/attachments/spring_drive.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// m, per particle of the body: the width of the cloth that hangs from it, or zero unless it is pinned and
/// has a free neighbour. Cells that are w wide and h deep give a particle on their border the area w h / 2,
/// and h is the distance to its nearest free neighbour.
std::vector<double> widthsHeld(const Model& model, const Body& body, std::span<const RestEdge> edges,
                               std::span<const char> isPinned) {
  std::vector<double> areas(body.particleCount);
  for (int t = 0; t < countOf(body.triangles); ++t) {
    const double area = areaOf(restShapeOf(model, body, t));
    for (const int i : body.triangles[t]) areas[i - body.firstParticle] += area / 3;
  }
  std::vector<double> widths(body.particleCount);
  for (const auto& [ends, rest] : edges) {
    if (isPinned[ends[0]] == isPinned[ends[1]]) continue;
    const int i = ends[isPinned[ends[0]] != 0 ? 0 : 1] - body.firstParticle;
    widths[i] = std::max(widths[i], 2 * areas[i] / rest);
  }
  return widths;
}

}  // namespace

Pins::Pins(const Model& model, Particles& particles, std::span<const Pose> poses, double time)
    : particles_(particles), heldAt_(particles.rest.size()) {
  std::vector<float> bodyMass(particles.parts.size());
  std::vector<float> pinCount(particles.parts.size());
  for (int i = 0; i < particles.firstObstacle; ++i) bodyMass[particles.partOf[i]] += particles.mass[i];
  for (const Pin& pin : model.pins) {
    for (const int i : pin.particles) ++pinCount[particles.partOf[i]];
  }
  for (const Pin& pin : model.pins) {
    Group& group = groups_.emplace_back(Group{&pin, {pin.keyframes, poses[groups_.size()], time}, {}});
    for (int k = 0; k < countOf(pin.particles); ++k) {
      const int i = pin.particles[k];
      if (isAttachment(pin, i, particles)) continue;
      const int body = particles.partOf[i];
      group.held.push_back(
          {i, false, 0, bodyMass[body] / pinCount[body], {}, {}, pleat::placeOf(pin, k, model)});
      group.held.back().loose = group.slack(group.held.back()) > 0;
      setFree(i, group.held.back().loose);
    }
  }
  indexHeld();
  particles.weighSkins();
  findThreads(model);
  for (int body = 0; body < countOf(model.bodies); ++body) {
    if (std::optional<Redressing> redressing = Redressing::of(model, body))
      redressings_.push_back(std::move(*redressing));
  }
}

void Pins::findThreads(const Model& model) {
  std::vector<char> followsSkin(heldAt_.size());
  for (const Group& group : groups_) {
    const std::optional<int> figure = obstacleNamed(model, group.pin->follow);
    if (!figure || !model.obstacles[*figure].deformation) continue;
    for (const Held& held : group.held) followsSkin[held.particle] = held.loose ? 0 : 1;
  }
  for (const Body& body : model.bodies) {
    const auto own = std::span(followsSkin).subspan(body.firstParticle, body.particleCount);
    if (body.kind != BodyKind::Cloth || std::ranges::find(own, 1) == own.end()) continue;
    const std::vector<RestEdge> edges = restEdgesOfTriangles(model, body);
    const std::vector<double> widths = widthsHeld(model, body, edges, followsSkin);
    for (const auto& [ends, rest] : edges) {
      for (int k = 0; k < 2; ++k) {
        const double width = widths[ends[k] - body.firstParticle];
        if (width == 0) continue;
        threads_.push_back({ends[k], ends[1 - k], static_cast<float>(rest * (1 + kTearingStrain))});
        heldAt_[ends[k]]->strength = static_cast<float>(kUnbearableStrain * body.material.stretch * width);
      }
    }
  }
}

void Pins::indexHeld() {
  std::ranges::fill(heldAt_, nullptr);
  for (Group& group : groups_) {
    for (Held& held : group.held) heldAt_[held.particle] = &held;
  }
}

Vec3d Pins::placeOf(const Held& held, const Transform& transform) const {
  return transform.apply(held.start) - particles_.origin;
}

Vec3d Pins::Group::boundPlace(int k, double time) const {
  return places[0][k] + (places[1][k] - places[0][k]) * ((time - times[0]) / (times[1] - times[0]));
}

void Pins::Group::followTo(double time) {
  for (int k = 0; k < countOf(held) && !places[0].empty(); ++k) held[k].start = boundPlace(k, time);
}

void Pins::follow(int pin, std::array<std::vector<Vec3d>, 2> places, std::array<double, 2> times) {
  Group& group = groups_[pin];
  group.places = std::move(places);
  group.times = times;
  group.followTo(times[0]);
}

void Pins::setFree(int particle, bool free) {
  const float mass = particles_.mass[particle];
  particles_.inverseMass[particle] = free && mass > 0 ? 1 / mass : 0;
  particles_.grip[particle] = free && heldAt_[particle] != nullptr ? 0 : 1;
  changed_ = true;
}

// A keyframe that is all but a jump would stretch cloth by its speed over that of sound in it, 100 m/s by
// default.
void Pins::easeJump(Group& group, double time, double duration, const Motion& motion) const {
  if (group.held.empty() || !group.drive.isMoving()) return;
  constexpr int kSamples = 16;
  double jerk = 0;  // m/s
  double allowed = 1;
  for (const Held* held : {&group.held.front(), &group.held.back()}) {
    const Vec3d velocity = toVec3d(motion.v[held->particle]);
    const Vec3d start = placeOf(*held, group.drive.transformAt(time));
    Vec3d place = start;
    for (int k = 1; k <= kSamples; ++k) {
      const Vec3d last =
          std::exchange(place, placeOf(*held, group.drive.transformAt(time + duration * k / kSamples)));
      jerk = std::max(jerk, norm((place - last) * (kSamples / duration)) - norm(velocity));
    }
    allowed =
        std::min(allowed, (norm(velocity) + kMaxCatchUpSpeed) * duration / (norm(place - start) + kTiny));
  }
  if (jerk > kJumpSpeed) group.drive.divert(group.drive.partWay(std::min(allowed, 0.99)));
}

void Pins::plan(double time, double duration, const Motion& motion) {
  const Points& x = motion.x;
  plannedEnd_ = time + duration;
  for (Group& group : groups_) {
    group.followTo(time);
    const bool over = time >= group.pin->until;
    group.drive.plan(time, duration);
    easeJump(group, time, duration, motion);
    const Transform transform = group.drive.transformAt(time);
    for (Held& held : group.held) {
      held.target = placeOf(held, transform);
      if (over) {
        heldAt_[held.particle] = nullptr;
        setFree(held.particle, true);
      } else if (held.looseSteps > 1 && group.slack(held) == 0 &&
                 length(toPoint(held.target) - x[held.particle]) < kTouch * particles_.thickness) {
        held.loose = false;
        held.looseSteps = 0;
        setFree(held.particle, false);
      }
    }
    if (over) group.held.clear();
  }
  if (changed_) particles_.weighSkins();
  for (const auto& [pinned, neighbour, tearingLength] : threads_) {
    if (length(x[pinned] - x[neighbour]) > tearingLength) loosen(pinned);
  }
}

// A node under an embedded surface is still in its place when it comes loose, so it takes one more collision
// step to tell whether it is free.
void Pins::commit() {
  for (Group& group : groups_) {
    group.drive.commit();
    for (Held& held : group.held) held.looseSteps = held.loose ? std::min(held.looseSteps + 1, 2) : 0;
  }
}

double Pins::probe(int pin, double distance, Motion& motion) const {
  const Drive& drive = groups_[pin].drive;
  const std::vector<Held>& all = groups_[pin].held;
  const Transform from = drive.transform(drive.from());
  const Transform to = drive.transform(drive.to());
  double furthest = 0;
  for (const Held& held : all) {
    if (!held.loose) furthest = std::max(furthest, norm(placeOf(held, to) - placeOf(held, from)));
  }
  if (furthest == 0) return 0;
  const Transform probed = drive.transform(drive.partWay(distance / furthest));
  for (const Held& held : all) {
    if (!held.loose) motion.setPosition(held.particle, placeOf(held, probed));
  }
  return std::abs(distance);
}

void Pins::loosenStrays(const Points& x) {
  for (const Group& group : groups_) {
    const Transform transform = group.drive.transform(group.drive.from());
    for (const Held& held : group.held) {
      if (length(toPoint(placeOf(held, transform)) - x[held.particle]) >= kTouch * particles_.thickness)
        loosen(held.particle);
    }
  }
}

void Pins::loosen(int particle) {
  for (const int node : particles_.carriersOf(particle)) loosen(node);
  Held* held = heldAt_[particle];
  if (held == nullptr || held->loose || particles_.mass[particle] == 0) return;
  held->loose = true;
  setFree(particle, true);
  particles_.weighSkins();
}

void Pins::bearImpulses(Motion& motion) const {
  for (const Group& group : groups_) {
    for (const Held& held : group.held) {
      if (!held.loose) motion.borne[held.particle] += motion.impulses[held.particle];
    }
  }
}

void Pins::place(double time, float seconds, Motion& motion) {
  for (Group& group : groups_) {
    group.followTo(time);
    const Transform transform = group.drive.transformAt(time);
    for (Held& held : group.held) {
      const Vec3d target = placeOf(held, transform);
      held.targetMove = toPoint(target - std::exchange(held.target, target));
      if (held.loose) continue;
      motion.setPosition(held.particle, target);
      // It bears the particle's own weight and inertia too.
      const Point velocity = held.targetMove * (1 / seconds);
      motion.borne[held.particle] +=
          (std::exchange(motion.v[held.particle], velocity) - velocity) * particles_.mass[held.particle];
    }
  }
}

float Pins::forceOn(const Held& held, float distance) const {
  const float least = kDriveAcceleration * held.pulledMass;
  const float most = static_cast<float>(kHoldingAcceleration) * held.pulledMass;
  if (held.strength > 0) return std::clamp(held.strength, least, most);
  return distance < kNearlyClosed * particles_.thickness ? most : least;
}

void Pins::pullLoose(float seconds, Motion& motion) const {
  for (const Redressing& redressing : redressings_) redressing.pull(seconds, particles_, motion);
  for (const Group& group : groups_) {
    for (const Held& held : group.held) {
      if (!held.loose) continue;
      const int i = held.particle;
      Point error = toPoint(held.target - motion.position(i));
      Point targetMove = held.targetMove;
      const Point move = motion.v[i] * seconds;
      // With slack it is drawn to the nearest point of its ball, and left to slide round that.
      const auto slack = static_cast<float>(group.slack(held));
      if (slack > 0) {
        if (length(error) <= slack) continue;
        const Point inwards = error * (1 / length(error));
        error -= inwards * slack;
        targetMove = move + inwards * dot3(targetMove - move, inwards);
      }
      const float force = forceOn(held, length(error));
      const SpringDrive drive{targetMove, force * seconds * seconds * particles_.inverseMass[i],
                              kDriveAcceleration};
      const Point shift = drive.shift(error, move, seconds);
      if (slack > 0 && dot3(shift, error) <= 0) continue;  // A leash cannot push.
      motion.nudge(i, shift, 1 / seconds);
      motion.borne[i] -= shift * (particles_.mass[i] / seconds);
    }
  }
}

void Pins::predict(Points& x) const {
  for (const Group& group : groups_) {
    const Transform transform = group.drive.transform(group.drive.to());
    for (int k = 0; k < countOf(group.held); ++k) {
      Held held = group.held[k];
      if (!group.places[0].empty()) held.start = group.boundPlace(k, plannedEnd_);
      if (!held.loose) x[held.particle] = toPoint(placeOf(held, transform));
    }
  }
}

void Pins::warn(const Points& x, std::vector<std::string>& warnings) const {
  for (const Group& group : groups_) {
    const Transform transform = group.drive.transform(group.drive.from());
    // Every real skin parts a little under a waistband, which is no cause for a warning.
    const auto isAway = [&](const Held& held) {
      return held.loose && group.slack(held) == 0 &&
             length(toPoint(placeOf(held, transform)) - x[held.particle]) >
                 (held.strength > 0 ? kNearlyClosed * particles_.thickness : 0);
    };
    const std::string& followed = group.pin->follow;
    if (std::ranges::any_of(group.held, isAway)) {
      warnings.push_back("pin " + group.pin->name + " gave way: " +
                         (followed.empty()
                              ? "its keyframes would have forced a crossing"
                              : "following " + followed + " would have forced a crossing or a tear"));
    }
    if (group.drive.isLagging() && !group.held.empty())
      warnings.push_back("pin " + group.pin->name +
                         " gave way: its keyframes pull harder than the body can bear");
  }
}

}  // namespace pleat::realtime
