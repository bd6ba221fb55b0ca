#include "model/editing.hpp"

#include <algorithm>

#include "model/deformation.hpp"

namespace pleat {
namespace {

void delayKeys(std::vector<Keyframe>& keys, double time) {
  if (keys.empty() || time == 0) return;
  if (keys.front().time > 0) keys.insert(keys.begin(), Keyframe{});
  for (Keyframe& key : keys) key.time += time;
  keys.insert(keys.begin(), {0, keys.front().pose});
}

void teleportKeyframes(const Transform& move, double time, Keyframes& keyframes, Pose& reached) {
  const bool isOnTime = reached == keyframes.at(time);
  keyframes.pivot = move.apply(keyframes.pivot);
  keyframes.axes = Transform{move.axes} * keyframes.axes.value_or(Transform());
  for (Keyframe& key : keyframes.keys) key.pose.translation = move.turn(key.pose.translation);
  reached = isOnTime ? keyframes.at(time) : Pose{move.turn(reached.translation), reached.rotation};
}

}  // namespace

void shiftParticles(Body& body, int shift) {
  const auto renumber = [shift](auto& particles) {
    for (int& i : particles) i += shift;
  };
  body.firstParticle += shift;
  for (Triangle& triangle : body.triangles) renumber(triangle);
  for (Edge& edge : body.looseEdges) renumber(edge);
  for (Spring& spring : body.springs) renumber(spring.ends);
  for (Tetrahedron& tetrahedron : body.tetrahedra) renumber(tetrahedron.particles);
  for (SkinPoint& point : body.skin) {
    point.particle += shift;
    renumber(point.nodes);
  }
  renumber(body.particleOfVertex);
}

void extendState(const Model& model, State& state) {
  const double time = state.frame / model.fps;
  const auto known = std::ssize(state.positions);
  state.positions.insert(state.positions.end(), model.positions.begin() + known, model.positions.end());
  state.velocities.insert(state.velocities.end(), model.velocities.begin() + known, model.velocities.end());
  for (std::size_t k = state.obstaclePoses.size(); k < model.obstacles.size(); ++k)
    state.obstaclePoses.push_back(model.obstacles[k].keyframes.at(time));
  for (std::size_t k = state.deformed.size(); k < model.obstacles.size(); ++k) {
    DeformedShape& shape = state.deformed.emplace_back();
    if (model.obstacles[k].deformation)
      shape.colliding = shape.eased = worldShapeAt(model.obstacles[k], time);
  }
  for (std::size_t k = state.pinPoses.size(); k < model.pins.size(); ++k)
    state.pinPoses.push_back(model.pins[k].keyframes.at(time));
  for (std::size_t k = state.rigids.size(); k < model.bodies.size(); ++k) {
    RigidState& rigid = state.rigids.emplace_back();
    if (const std::optional<RigidMass>& mass = model.bodies[k].rigid) {
      const auto& [x, y, z] = mass->inertia;
      rigid = {{.translation = mass->centre},
               mass->velocity,
               {dot(x, mass->spin), dot(y, mass->spin), dot(z, mass->spin)}};
    }
  }
}

void delay(Pin& pin, double time) {
  delayKeys(pin.keyframes.keys, time);
  pin.until += time;
}

void delay(Obstacle& obstacle, double time) {
  delayKeys(obstacle.keyframes.keys, time);
  if (obstacle.deformation) obstacle.deformation->start += time;
}

std::vector<Obstacle> obstaclesAsReached(const Model& model, const State& state) {
  std::vector<Obstacle> obstacles = model.obstacles;
  for (std::size_t k = 0; k < obstacles.size(); ++k) {
    Obstacle& obstacle = obstacles[k];
    obstacle.placement = obstacle.keyframes.transform(state.obstaclePoses[k]) * obstacle.placement;
    obstacle.keyframes = {.pivot = obstacle.placement.translation};
    std::ranges::transform(state.deformed[k].colliding, obstacle.mesh.positions.begin(),
                           [&](const Vec3d& p) { return obstacle.placement.applyInverse(p); });
  }
  return obstacles;
}

void eraseBody(int number, Model& model, State& state) {
  const int first = model.bodies[number].firstParticle;
  const int count = model.bodies[number].particleCount;
  for (int k = static_cast<int>(model.pins.size()) - 1; k >= 0; --k) {
    if (bodyOf(model, model.pins[k].particles.front()) == number) erasePin(k, model, state);
  }
  const auto renumber = [&](auto& particles) {
    for (int& i : particles) i -= i >= first ? count : 0;
  };
  for (Pin& pin : model.pins) renumber(pin.particles);
  for (Join& join : model.joins) {
    for (SurfacePoint& end : join.ends) renumber(end.particles);
  }
  const auto erase = [&](auto&... lists) {
    (lists.erase(lists.begin() + first, lists.begin() + first + count), ...);
  };
  erase(model.positions, model.velocities, model.masses, model.radii, state.positions, state.velocities);
  state.rigids.erase(state.rigids.begin() + number);
  for (auto later = model.bodies.erase(model.bodies.begin() + number); later != model.bodies.end(); ++later)
    shiftParticles(*later, -count);
}

void eraseObstacle(int number, Model& model, State& state) {
  const auto erase = [number](auto&... lists) { (lists.erase(lists.begin() + number), ...); };
  erase(model.obstacles, state.obstaclePoses, state.deformed);
  for (Event& event : model.events) erase(event.conditions.obstacleFrictions);
}

void erasePin(int number, Model& model, State& state) {
  model.pins.erase(model.pins.begin() + number);
  state.pinPoses.erase(state.pinPoses.begin() + number);
}

// The model's own positions stay, so that no rounding creeps into the rest shape.
void teleportBody(int number, const Transform& move, Model& model, State& state) {
  const Body& body = model.bodies[number];
  for (int i = body.firstParticle; i < body.firstParticle + body.particleCount; ++i) {
    state.positions[i] = move.apply(state.positions[i]);
    state.velocities[i] = move.turn(state.velocities[i]);
  }
  RigidState& rigid = state.rigids[number];
  if (body.rigid) rigid = {move * rigid.pose, move.turn(rigid.velocity), move.turn(rigid.angularMomentum)};
  for (std::size_t k = 0; k < model.pins.size(); ++k) {
    Pin& pin = model.pins[k];
    if (bodyOf(model, pin.particles.front()) != number) continue;
    std::vector<Vec3d> places;
    for (int j = 0; j < std::ssize(pin.particles); ++j) places.push_back(move.apply(placeOf(pin, j, model)));
    pin.places = std::move(places);
    if (pin.line) pin.line = move.turn(*pin.line);
    if (pin.plane) pin.plane = move.turn(*pin.plane);
    teleportKeyframes(move, state.frame / model.fps, pin.keyframes, state.pinPoses[k]);
  }
}

void teleportObstacle(int number, const Transform& move, Model& model, State& state) {
  Obstacle& obstacle = model.obstacles[number];
  obstacle.placement = move * obstacle.placement;
  teleportKeyframes(move, state.frame / model.fps, obstacle.keyframes, state.obstaclePoses[number]);
  DeformedShape& shape = state.deformed[number];
  for (Vec3d& p : shape.eased) p = move.apply(p);
  for (Vec3d& p : shape.colliding) p = move.apply(p);
  for (Vec3d& lag : shape.lag) lag = move.turn(lag);
}

}  // namespace pleat
