// What a scene is made of. It does not change while the scene runs. SI units, world space.
//
// A "vertex" has the number that the user's file gave it. A "particle" is what solvers move: the vertices of
// one body that share a position are one particle.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.hpp"
#include "model/keyframes.hpp"

namespace pleat {

struct Material {
  double density = 0.2;   // kg/m²
  double stretch = 2000;  // N/m
  double bend = 3e-6;     // N·m
  double damping = 5e-3;  // s; multiplies the stiffnesses
  double drag = 0;        // 1/s
};

struct Body {
  std::string name;
  Material material;
  bool selfCollision = true;
  int firstParticle = 0;
  int particleCount = 0;
  std::vector<Triangle> triangles;  // Of particles; none is repeated or without area.
  std::vector<Edge> looseEdges;     // Of particles; edges that collide but belong to no triangle.

  std::vector<int> particleOfVertex;
  std::vector<Triangle> faces;             // `triangles` again, in the body's own vertex numbers.
  std::vector<std::array<double, 2>> uvs;  // Per vertex, or empty. Only for output.
};

struct Pin {
  std::string name;            // Never empty: the scene's name for it, or its JSON path.
  std::vector<int> particles;  // No particle is in two pins.
  Keyframes keyframes;
  double until = std::numeric_limits<double>::infinity();  // s
};

enum class Shape { Plane, Sphere, Box, Cylinder, Capsule, Mesh };

struct Obstacle {
  std::string name;  // Never empty: the scene's name for it, or its JSON path.
  Shape shape = Shape::Plane;
  Transform placement;    // From the shape's own space to the start pose.
  Vec3d normal{0, 1, 0};  // Plane: a unit vector in its own space.
  double radius = 0;      // Sphere, cylinder, capsule.
  double length = 0;      // Cylinder, capsule: along its own y, without caps.
  Vec3d size;             // Box: full lengths.
  Mesh mesh;              // Mesh: in its own space, scaled and welded, with no triangle without area.
  std::optional<double> friction;
  Keyframes keyframes;
};

struct Model {
  std::string name;
  std::string description;
  double duration = 4;  // s
  double fps = 60;
  Vec3d gravity{0, -9.81, 0};
  double thickness = 0.004;  // m
  double friction = 0.4;
  double restitution = 0;
  std::optional<int> substeps;  // Per frame; the solver chooses when absent.

  // One item per particle. The start shape is the rest shape.
  std::vector<Vec3d> positions;
  std::vector<Vec3d> velocities;
  std::vector<double> masses;  // Zero for a vertex that no element uses; it stays where it is.
  std::vector<double> radii;   // Two surfaces rest the sum of their radii apart; an obstacle's is zero.

  std::vector<Body> bodies;
  std::vector<Pin> pins;
  std::vector<Obstacle> obstacles;
};

}  // namespace pleat
