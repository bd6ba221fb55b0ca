// Everything that has a position, in floats: first the model's particles, then the obstacles' vertices, and
// last four spare ones on which empty lanes work.
#pragma once

#include <vector>

#include "model/model.hpp"
#include "realtime/points.hpp"

namespace pleat::realtime {

/// A body or an obstacle, as collisions see it.
struct Part {
  int first = 0;
  int count = 0;
  std::vector<Triangle> elements;  // (a, b, b) is an edge without a face, and (a, a, a) a point.
  bool collidesWithItself = false;
  float friction = 0;
  float meanEdge = 0;  // m, at rest.
  float longestEdge = 0;
  bool waiting = false;  // For the next frame, with its velocities, because this one's budget is spent.
};

struct Particles {
  explicit Particles(const Model& model);

  [[nodiscard]] bool isObstacle(int i) const { return i >= firstObstacle; }
  [[nodiscard]] int obstacleOf(int i) const { return partOf[i] - bodyCount; }
  [[nodiscard]] int obstacleCount() const { return countOf(parts) - bodyCount; }
  [[nodiscard]] const Part& obstacle(int k) const { return parts[bodyCount + k]; }
  [[nodiscard]] Point fromWorld(const Vec3d& p) const { return toPoint(p - origin); }

  Vec3d origin;           // Taken from every position, because floats are coarse far from zero.
  int firstObstacle = 0;  // A multiple of four; massless particles fill the gap before it.
  Quad spare{};
  int bodyCount = 0;
  std::vector<Part> parts;  // Bodies, then obstacles.
  float thickness = 0;      // m

  // One item per particle.
  Points rest;
  std::vector<int> partOf;
  std::vector<float> mass;
  std::vector<float> inverseMass;  // Zero while pinned or waiting.
  std::vector<float> grip;         // Times friction: 1, or 0 for a pin that has given way and must slide.
  std::vector<float> radius;       // Soft: contacts keep two surfaces the sum of their radii apart.
  std::vector<float> core;         // Hard: a sphere is a point with a core, and a capsule an edge with one.

 private:
  void add(const Vec3d& position, double particleMass, double softRadius, double hardRadius);
  void measureEdges(Part& part) const;
  void addObstacle(const Obstacle& obstacle, double friction);
};

/// Where the particles are, and how fast they go.
struct Motion {
  Points x;
  Points v;
};

}  // namespace pleat::realtime
