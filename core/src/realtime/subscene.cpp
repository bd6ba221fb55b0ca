#include "realtime/subscene.hpp"

#include <algorithm>
#include <utility>

#include "base/capacity.hpp"
#include "model/editing.hpp"
#include "realtime/support/points.hpp"

namespace pleat::realtime {

Subscene::Subscene(const Model& scene, std::vector<int> parts)
    : scene_(&scene),
      parts_(std::move(parts)),
      own_{.duration = scene.duration,
           .fps = scene.fps,
           .gravity = scene.gravity,
           .thickness = scene.thickness,
           .friction = scene.friction,
           .restitution = scene.restitution,
           .substeps = scene.substeps,
           .tolerance = scene.tolerance,
           .wind = scene.wind} {
  for (const int part : parts_) {
    if (part < countOf(scene.bodies)) {
      addBody(scene.bodies[part]);
    } else {
      own_.obstacles.push_back(scene.obstacles[part - scene.bodies.size()]);
    }
  }
  shrinkToFit(own_.positions, own_.masses, own_.radii);
  findPins();
  for (const int pin : pins_) {
    for (int& i : own_.pins.emplace_back(scene.pins[pin]).particles) i = ownParticle(i).value_or(0);
  }
  for (const Join& join : scene.joins) {
    if (!ownParticle(join.ends[0].particles[0])) continue;
    for (SurfacePoint& end : own_.joins.emplace_back(join).ends) {
      for (int& i : end.particles) i = ownParticle(i).value_or(0);
    }
  }
}

void Subscene::addBody(const Body& body) {
  Body& own = own_.bodies.emplace_back(body);
  release(own.particleOfVertex, own.faces, own.lines, own.uvs, own.unsewn);
  shiftParticles(own, countOf(own_.positions) - body.firstParticle);
  const auto append = [&](auto& to, const auto& from) {
    to.insert(to.end(), from.begin() + body.firstParticle,
              from.begin() + body.firstParticle + body.particleCount);
  };
  append(own_.positions, scene_->positions);
  append(own_.masses, scene_->masses);
  append(own_.radii, scene_->radii);
}

void Subscene::findPins() {
  pins_.clear();
  for (int k = 0; k < countOf(scene_->pins); ++k) {
    const std::vector<int>& particles = scene_->pins[k].particles;
    if (!particles.empty() && ownParticle(particles.front())) pins_.push_back(k);
  }
}

void Subscene::rebase(const Model& scene, std::vector<int> parts) {
  scene_ = &scene;
  parts_ = std::move(parts);
  findPins();
}

void Subscene::refresh() {
  for (int k = 0; k < countOf(pins_); ++k) own_.pins[k].keyframes = scene_->pins[pins_[k]].keyframes;
  for (int k = 0; k < countOf(own_.obstacles); ++k)
    own_.obstacles[k].keyframes = scene_->obstacles[obstacle(k)].keyframes;
  own_.events = scene_->events;
  for (Event& event : own_.events) {
    std::vector<std::optional<double>>& frictions = event.conditions.obstacleFrictions;
    for (int k = 0; k < countOf(own_.obstacles); ++k) frictions[k] = frictions[obstacle(k)];
  }
}

int Subscene::obstacle(int k) const { return parts_[model().bodies.size() + k] - countOf(scene_->bodies); }

std::optional<int> Subscene::ownPart(int part) const {
  const auto place = std::ranges::lower_bound(parts_, part);
  if (place == parts_.end() || *place != part) return std::nullopt;
  return static_cast<int>(place - parts_.begin());
}

std::optional<int> Subscene::ownParticle(int particle) const {
  const int body = bodyOf(*scene_, particle);
  const std::optional<int> own = ownPart(body);
  if (!own) return std::nullopt;
  return particle - scene_->bodies[body].firstParticle + model().bodies[*own].firstParticle;
}

}  // namespace pleat::realtime
