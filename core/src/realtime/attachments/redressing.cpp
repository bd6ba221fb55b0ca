#include "realtime/attachments/redressing.hpp"

#include <algorithm>

#include "geometry/bounds.hpp"
#include "geometry/closest.hpp"
#include "model/deformation.hpp"
#include "realtime/attachments/spring_drive.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

double heightOf(std::span<const Vec3d> shape, const Vec3d& down) {
  const auto [top, bottom] = std::ranges::minmax(shape, {}, [&](const Vec3d& p) { return dot(p, down); });
  return dot(bottom - top, down);
}

bool passesThrough(const Vec3d& from, const Vec3d& to, std::span<const Triangle> faces,
                   std::span<const Vec3d> shape) {
  Bounds way;
  way.add(from);
  way.add(to);
  return std::ranges::any_of(faces, [&](const Triangle& face) {
    Bounds box;
    for (const int corner : face) box.add(shape[corner]);
    return box.overlaps(way) &&
           segmentThroughTriangle(from, to, shape[face[0]], shape[face[1]], shape[face[2]]);
  });
}

}  // namespace

std::optional<Redressing> Redressing::of(const Model& model, int body) {
  const auto isHeld = [&](const Pin& pin) {
    const std::optional<int> obstacle = obstacleNamed(model, pin.follow);
    return obstacle && model.obstacles[*obstacle].deformation && pin.until == Bounds::kFar &&
           bodyOf(model, pin.particles.front()) == body;
  };
  const auto first = std::ranges::find_if(model.pins, isHeld);
  if (model.bodies[body].kind != BodyKind::Cloth || first == model.pins.end()) return std::nullopt;
  Redressing own(model, obstacleNamed(model, first->follow).value_or(0));
  for (const Pin& pin : model.pins) {
    for (size_t k = 0; pin.follow == first->follow && isHeld(pin) && k < pin.particles.size(); ++k) {
      if (pin.bindings[k].maxDistance > 0) continue;
      own.pinned_.push_back(pin.particles[k]);
      own.bindings_.push_back(pin.bindings[k]);
    }
  }
  if (own.pinned_.empty()) return std::nullopt;

  const Obstacle& figure = model.obstacles[own.obstacle_];
  const Transform toWorld = figure.keyframes.transform(figure.keyframes.at(0)) * figure.placement;
  std::vector<Vec3d> shape;
  Bounds bounds;
  for (const Vec3d& p : figure.mesh.positions) bounds.add(shape.emplace_back(toWorld.apply(p)));
  own.size_ = bounds.longestSide();
  own.height_ = heightOf(shape, unitOrZero(model.gravity));
  own.starts_ = own.framesOfPins(shape);
  for (size_t k = 0; k < own.pinned_.size(); ++k) {
    // It was pinned later, in another pose.
    if (norm(own.starts_[k].apply(own.bindings_[k].offset) - model.positions[own.pinned_[k]]) >
        model.thickness)
      return std::nullopt;
  }
  const Body& cloth = model.bodies[body];
  for (int i = cloth.firstParticle; i < cloth.firstParticle + cloth.particleCount; ++i) {
    Place place{i, 0, Bounds::kFar};
    for (int k = 0; k < countOf(own.pinned_); ++k) {
      const double distance = norm(model.positions[i] - model.positions[own.pinned_[k]]);
      if (distance < place.distance) place = {i, k, distance};
    }
    if (place.distance == 0 || model.masses[i] == 0) continue;
    own.places_.push_back(place);
    own.length_ = std::max(own.length_, place.distance);
    own.mass_ += model.masses[i];
  }
  return own;
}

std::vector<Transform> Redressing::framesOfPins(std::span<const Vec3d> shape) const {
  const auto placesAt = [&](const Vec3d& offset) {
    std::vector<Binding> moved = bindings_;
    for (Binding& binding : moved) binding.offset = offset;
    return boundPlaces(moved, model_->obstacles[obstacle_], 0, shape);
  };
  std::vector<Transform> frames;
  for (const Vec3d& origin : placesAt({})) frames.push_back({.translation = origin});
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Vec3d> tips = placesAt(Transform().axes[axis]);
    for (size_t k = 0; k < frames.size(); ++k) frames[k].axes[axis] = tips[k] - frames[k].translation;
  }
  return frames;
}

Transform Redressing::motionOfPins(std::span<const Vec3d> shape) const {
  const std::vector<Transform> frames = framesOfPins(shape);
  const double fraction = 1.0 / countOf(frames);
  Transform mean{.axes = {}};
  Vec3d start;
  for (size_t k = 0; k < frames.size(); ++k) {
    for (int axis = 0; axis < 3; ++axis)
      mean.axes[axis] += frames[k].turn(starts_[k].turnBack(Transform().axes[axis])) * fraction;
    mean.translation += frames[k].apply(bindings_[k].offset) * fraction;
    start += model_->positions[pinned_[k]] * fraction;
  }
  mean.translation -= mean.turn(start);
  return mean;
}

Vec3d Redressing::outwardsAt(const Place& place, const Transform& motion) const {
  const Vec3d down = unitOrZero(model_->gravity);
  const Vec3d normal = motion.turn(starts_[place.anchor].axes[2]);
  return unitOrZero(normal - down * dot(normal, down));
}

double Redressing::depthOf(const Place& place, const Transform& motion, const Points& x) const {
  return dot(toVec3d(x[pinned_[place.anchor]] - x[place.particle]), outwardsAt(place, motion));
}

// Much of it lies well behind the skin that it is pinned to, with the figure between it and its home; or its
// hem is bunched up at the pins, though the figure stands. While that bends, sits or rolls, gravity may
// rightly do either.
bool Redressing::isAstray(std::span<const Vec3d> shape, const Particles& particles, const Points& x) const {
  const Transform motion = motionOfPins(shape);
  const Vec3d down = unitOrZero(model_->gravity);
  if (dot(motion.turn(down), down) < kUprightCosine) return false;
  std::vector<int> behind;
  int bunched = 0;
  for (const Place& place : places_) {
    if (2 * place.distance > length_ &&
        2 * length(x[place.particle] - x[pinned_[place.anchor]]) < place.distance)
      ++bunched;
    if (depthOf(place, motion, x) > kAstrayDepth * size_) behind.push_back(place.particle);
  }
  workDone += countOf(places_) * cost::kPosedVertex;
  if (bunched > kAstrayFraction * countOf(places_) && heightOf(shape, down) > kStandingHeight * height_)
    return true;
  if (countOf(behind) <= kAstrayFraction * countOf(places_)) return false;
  const std::vector<Triangle>& faces = model_->obstacles[obstacle_].mesh.triangles;
  workDone += countOf(faces) * cost::kPrismTest;
  const int sample = behind[behind.size() / 2];
  return passesThrough(toVec3d(x[sample]) + particles.origin, motion.apply(model_->positions[sample]), faces,
                       shape);
}

void Redressing::plan(std::span<const Vec3d> shape, bool isGrabbed, const Particles& particles,
                      const Points& x) {
  tugs_.clear();
  const double band = kSmoothingBand * length_;
  if (isGrabbed || front_ > length_ + band) front_.reset();
  if (!front_) {
    astray_ = !isGrabbed && isAstray(shape, particles, x) ? astray_ + 1 / model_->fps : 0;
    if (astray_ == 0) patience_ = 1;
    if (astray_ < patience_ * kSwingTime) return;
    astray_ = 0;
    patience_ *= 2;
  }
  const double front = front_.value_or(0) + length_ / (kSwingTime * model_->fps);
  front_ = front;
  const Transform motion = motionOfPins(shape);
  double mass = kTiny;
  for (const Place& place : places_) {
    if (place.distance > front || place.distance < front - band) continue;
    const Vec3d& start = model_->positions[place.particle];
    // From behind its pin, the straight way home leads into the figure. It goes up and over instead.
    const Vec3d over = (outwardsAt(place, motion) - unitOrZero(model_->gravity)) * (kAstrayDepth * size_);
    tugs_.push_back({place.particle, depthOf(place, motion, x) > model_->thickness
                                         ? x[place.particle] + toPoint(over)
                                         : particles.fromWorld(motion.apply(start))});
    mass += model_->masses[place.particle];
  }
  acceleration_ = static_cast<float>(kDriveAcceleration * mass_ / std::max(mass, kSmoothingBand * mass_ / 2));
}

void Redressing::pull(float seconds, const Particles& particles, Motion& motion) const {
  for (const Tug& tug : tugs_) {
    const int i = tug.particle;
    if (particles.inverseMass[i] == 0) continue;
    const SpringDrive drive{Point{}, acceleration_ * seconds * seconds, kDriveAcceleration};
    motion.nudge(i, drive.shift(tug.target - motion.x[i], motion.v[i] * seconds, seconds), 1 / seconds);
  }
}

}  // namespace pleat::realtime
