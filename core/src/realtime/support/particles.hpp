// Everything that has a position, in floats: first the model's particles, then the obstacles' vertices, and
// last four spare ones on which empty lanes work.
#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.hpp"
#include "model/model.hpp"
#include "realtime/support/motion.hpp"

namespace pleat::realtime {

/// The fewest particles that are worth a thread, in a loop that does little to each.
constexpr int kParticleGrain = 900;

/// A body or an obstacle, as collisions see it.
struct Part {
  int first = 0;
  int count = 0;
  std::vector<Triangle> elements;  // (a, b, b) is an edge without a face, and (a, a, a) a point.
  bool collidesWithItself = false;
  float friction = 0;
  float meanEdge = 0;  // m, at rest.
  float longestEdge = 0;
  float repairScale = 0;  // m; how far repair may move one particle is measured in this.
  float mass = 0;         // kg
  int group = 0;          // Bodies that are joined share one.
  int rigid = -1;         // Its place in Motion::rigids, if it is rigid.
  bool isBall = false;    // A rigid body that collides as its first particle, with a core.
  bool hasPrisms = true;  // ContactSearch finds its contacts, and not PairSearch.
  bool deforms = false;   // An obstacle whose vertices give way one by one; see CollidingCopy.
};

double massOf(const Model& model, const Body& body);
/// Whether much of its weight can come to bear on a few light particles. That of plain cloth is spread out.
inline bool isCompact(const Body& body) { return body.kind != BodyKind::Cloth || body.hasPoints; }

struct Particles {
  explicit Particles(const Model& model);

  [[nodiscard]] bool isObstacle(int i) const { return i >= firstObstacle; }
  [[nodiscard]] int obstacleOf(int i) const { return partOf[i] - bodyCount; }
  [[nodiscard]] int obstacleCount() const { return countOf(parts) - bodyCount; }
  [[nodiscard]] const Part& obstacle(int k) const { return parts[bodyCount + k]; }
  [[nodiscard]] bool isRigid(int i) const { return parts[partOf[i]].rigid >= 0; }
  [[nodiscard]] bool deforms(int i) const {
    return isObstacle(i) && i < spare[0] && parts[partOf[i]].deforms;
  }
  [[nodiscard]] bool hasRigid(const Quad& pair) const {
    return rigidCount > 0 && (isRigid(pair[0]) || isRigid(pair[3]));
  }
  /// 1, or 0 for an embedded surface. That is put back on its nodes in each substep, which would pass for an
  /// impact. Its body rebounds by its elasticity.
  [[nodiscard]] float rebounds(int i) const { return carried[i] != 0 && !isRigid(i) ? 0 : 1; }
  /// The nodes that carry a point of an embedded surface. Empty for any other particle.
  [[nodiscard]] std::span<const int> carriersOf(int i) const;
  /// Call once nodes have been pinned or freed.
  void weighSkins();
  /// A constraint has shortened the edge from a to b by `shrink`. If one end is pinned, that end bears what
  /// moved the other.
  void bear(int a, int b, Point shrink, float perSecond, Motion& motion) const {
    if (inverseMass[a] == 0 && inverseMass[b] > 0) motion.borne[a] += shrink * (mass[b] * perSecond);
    if (inverseMass[b] == 0 && inverseMass[a] > 0) motion.borne[b] -= shrink * (mass[a] * perSecond);
  }
  [[nodiscard]] Point fromWorld(const Vec3d& p) const { return toPoint(p - origin); }

  void archive(auto& archive) { archive(origin, mass, inverseMass, grip); }

  Vec3d origin;  // Taken from every position, because floats are coarse far from zero. It follows the bodies.
  int firstObstacle = 0;  // A multiple of four; massless particles fill the gap before it.
  Quad spare{};
  int bodyCount = 0;
  int rigidCount = 0;
  float totalMass = 0;      // kg
  std::vector<Part> parts;  // Bodies, then obstacles.
  float thickness = 0;      // m
  float restitution = 0;

  // One item per particle.
  Points rest;  // As it starts, from a point of its own group.
  std::vector<int> partOf;
  std::vector<char> collides;      // It is in an element.
  std::vector<char> carried;       // By a rigid body or by tetrahedra, so it is placed and not integrated.
  std::vector<float> mass;         // If it is carried, what it resists a push with.
  std::vector<float> inverseMass;  // Zero while pinned.
  std::vector<float> grip;         // Times friction: 1, or 0 for what has given way and must slide.
  std::vector<float> radius;       // Soft: contacts keep two surfaces the sum of their radii apart.
  std::vector<float> core;         // Hard: a sphere is a point with a core, and a capsule an edge with one.

  std::vector<Vec3d> obstacleVertices;  // In world space, at the start pose.

  // For the lab, which shows all islands at once.
  std::span<const Vec3d> scenePositions;
  std::vector<Edge> sceneRanges;  // Per body: its particles among those; from, to.

 private:
  struct Embedding {
    int particle;
    Quad nodes;
    std::array<double, 4> claims;  // The point's weight in each node, times the sum of all that it carries.
  };

  void add(const Vec3d& restPosition, double particleMass, double softRadius, double hardRadius);
  void addBody(const Model& model, const Body& body, int group);
  void addSkin(const Body& body);
  void measureEdges(Part& part) const;
  void addObstacle(const Obstacle& obstacle, double friction, const Vec3d& bodies);

  std::vector<Embedding> embeddings_;  // In the order of their particles.
};

/// An origin for what lies within `bounds`: their middle, rounded to a power of two so that round coordinates
/// stay exact.
Vec3d originFor(const Bounds& bounds);

}  // namespace pleat::realtime
