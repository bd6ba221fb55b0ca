#include "realtime/subscene.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "realtime/support/points.hpp"

namespace pleat::realtime {

Subscene::Subscene(const Model& scene, std::vector<int> parts) : scene_(scene), parts_(std::move(parts)) {
  if (parts_.size() == scene.bodies.size() + scene.obstacles.size()) {
    pins_.resize(scene.pins.size());
    std::iota(pins_.begin(), pins_.end(), 0);
    return;
  }
  Model& own = own_.emplace(Model{.duration = scene.duration,
                                  .fps = scene.fps,
                                  .gravity = scene.gravity,
                                  .thickness = scene.thickness,
                                  .friction = scene.friction,
                                  .restitution = scene.restitution,
                                  .substeps = scene.substeps,
                                  .tolerance = scene.tolerance,
                                  .wind = scene.wind});
  for (const int part : parts_) {
    if (part < countOf(scene.bodies)) {
      addBody(scene.bodies[part]);
    } else {
      own.obstacles.push_back(scene.obstacles[part - scene.bodies.size()]);
    }
  }
  for (int k = 0; k < countOf(scene.pins); ++k) {
    if (scene.pins[k].particles.empty() || !ownParticle(scene.pins[k].particles.front())) continue;
    pins_.push_back(k);
    for (int& i : own.pins.emplace_back(scene.pins[k]).particles) i = ownParticle(i).value_or(0);
  }
  for (const Join& join : scene.joins) {
    if (!ownParticle(join.ends[0].particles[0])) continue;
    for (SurfacePoint& end : own.joins.emplace_back(join).ends) {
      for (int& i : end.particles) i = ownParticle(i).value_or(0);
    }
  }
}

void Subscene::addBody(const Body& body) {
  if (!own_) return;
  Model& own = *own_;
  const int shift = countOf(own.positions) - body.firstParticle;
  const auto append = [&](auto& to, const auto& from) {
    to.insert(to.end(), from.begin() + body.firstParticle,
              from.begin() + body.firstParticle + body.particleCount);
  };
  append(own.positions, scene_.positions);
  append(own.velocities, scene_.velocities);
  append(own.masses, scene_.masses);
  append(own.radii, scene_.radii);

  Body& copy = own.bodies.emplace_back(body);
  const auto renumber = [shift](auto& particles) {
    for (int& i : particles) i += shift;
  };
  copy.firstParticle += shift;
  for (Triangle& triangle : copy.triangles) renumber(triangle);
  for (Edge& edge : copy.looseEdges) renumber(edge);
  for (Spring& spring : copy.springs) renumber(spring.ends);
  for (Tetrahedron& tetrahedron : copy.tetrahedra) renumber(tetrahedron.particles);
  for (SkinPoint& point : copy.skin) {
    point.particle += shift;
    renumber(point.nodes);
  }
  renumber(copy.particleOfVertex);
}

void Subscene::refresh() {
  if (!own_) return;
  for (int k = 0; k < countOf(pins_); ++k) own_->pins[k].keyframes = scene_.pins[pins_[k]].keyframes;
  for (int k = 0; k < countOf(own_->obstacles); ++k)
    own_->obstacles[k].keyframes = scene_.obstacles[obstacle(k)].keyframes;
  own_->events = scene_.events;
  for (Event& event : own_->events) {
    std::vector<std::optional<double>>& frictions = event.conditions.obstacleFrictions;
    for (int k = 0; k < countOf(own_->obstacles); ++k) frictions[k] = frictions[obstacle(k)];
  }
}

int Subscene::obstacle(int k) const { return parts_[model().bodies.size() + k] - countOf(scene_.bodies); }

std::optional<int> Subscene::ownPart(int part) const {
  const auto place = std::ranges::lower_bound(parts_, part);
  if (place == parts_.end() || *place != part) return std::nullopt;
  return static_cast<int>(place - parts_.begin());
}

std::optional<int> Subscene::ownParticle(int particle) const {
  const int body = bodyOf(scene_, particle);
  const std::optional<int> own = ownPart(body);
  if (!own) return std::nullopt;
  return particle - scene_.bodies[body].firstParticle + model().bodies[*own].firstParticle;
}

}  // namespace pleat::realtime
