// What a scene is made of. No solver changes it. SI units, world space.
//
// A "vertex" has the number that the user's file gave it. A "particle" is what solvers move: the vertices of
// one body that share a position are one particle.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.hpp"
#include "geometry/rig.hpp"
#include "model/conditions.hpp"
#include "model/keyframes.hpp"
#include "model/solver_choice.hpp"

namespace pleat {

/// The units are for cloth. A cable has kg/m, N and N·m², and a soft body kg/m³.
struct Material {
  double density = 0.2;                   // kg/m²
  double stretch = 2000;                  // N/m
  double bend = 3e-6;                     // N·m
  double young = 1e5;                     // Pa; soft bodies only.
  double damping = 5e-3;                  // s; multiplies the stiffnesses
  double drag = 0;                        // 1/s
  std::optional<double> strainLimit;      // The most that an edge may lengthen, as a fraction of it.
  std::optional<double> springStiffness;  // N/m of a spring on each edge, in place of `stretch`.
  double poisson = 0;                     // Cloth and soft bodies only.
  std::optional<double> weft;             // N/m across the grain; `stretch` if absent.
  std::optional<double> shear;            // N/m; that of an isotropic sheet if absent.
};

enum class BodyKind : std::uint8_t { Cloth, Cable, Springs, Soft, Rigid };

struct Spring {
  Edge ends{};           // Particles.
  double stiffness = 0;  // N/m
  double damping = 0;    // N·s/m
  double length = 0;     // m, at rest.
};

struct Tetrahedron {
  std::array<int, 4> particles{};  // In the order that makes the volume positive.
  double fill = 1;  // The fraction of it that lies inside the body, and so has mass and stiffness.
};

/// A particle of a soft body's surface that has no mass, and follows the tetrahedron round it.
struct SkinPoint {
  int particle = 0;
  std::array<int, 4> nodes{};
  std::array<double, 4> weights{};  // Barycentric.
};

/// A rigid body as it starts. Its particles are its surface, and share its mass equally.
struct RigidMass {
  double mass = 0;               // kg
  Vec3d centre;                  // Of mass.
  std::array<Vec3d, 3> inertia;  // kg·m², about the centre.
  Vec3d velocity;
  Vec3d spin;                          // rad/s
  std::optional<double> sphereRadius;  // If it is a ball, on which its particles lie.
  Transform placement;                 // The scene's `position` and `rotation` of it.
};

/// The corners of a triangle, as points.
using TriangleShape = std::array<Vec3d, 3>;

struct Body {
  std::string name;
  BodyKind kind = BodyKind::Cloth;
  Material material;
  std::optional<int> color;  // 0xRRGGBB. Only for the page.
  bool selfCollision = true;
  bool hasPoints = false;  // Some masses or start velocities are not those of the material.
  int firstParticle = 0;
  int particleCount = 0;
  std::vector<Triangle> triangles;        // Of particles; none is without area.
  std::vector<TriangleShape> restShapes;  // Per triangle; empty where the start shape is the rest shape.
  std::vector<Vec3d> grain;  // Per triangle: along the warp, in its rest shape. Empty for isotropic cloth.
  std::vector<Edge> looseEdges;  // Of particles; in no triangle, but they collide. A cable's are in order.
  std::vector<Spring> springs;   // A soft body has one on each edge of its tetrahedra, then its struts.
  int strutCount = 0;
  std::vector<Tetrahedron> tetrahedra;
  std::vector<SkinPoint> skin;  // Empty where the surface's particles are corners of tetrahedra themselves.
  std::optional<RigidMass> rigid;

  std::vector<int> particleOfVertex;
  std::vector<Triangle> faces;             // `triangles` again, in the body's own vertex numbers.
  std::vector<Edge> lines;                 // `looseEdges` likewise.
  std::vector<std::array<double, 2>> uvs;  // Per vertex, or empty. Only for output.
  std::vector<Vec3d> unsewn;  // Per vertex of a pattern, where the file places it. Only for output.
};

/// The place of a pinned particle on the obstacle that it follows.
struct Binding {
  Triangle vertices{};  // Of an obstacle that deforms: those of the nearest face,
  Vec3d weights;        // and the nearest point in it.
  Vec3d offset;  // m. From that point in the face's own axes; or, on a rigid obstacle, in its own space.
  double maxDistance = 0;  // m; the particle is free within this of its place.
};

struct Pin {
  std::string name;            // Never empty: the scene's name for it, or its JSON path.
  std::vector<int> particles;  // No particle is in two pins.
  Keyframes keyframes;
  double until = std::numeric_limits<double>::infinity();  // s
  std::optional<Vec3d> line;      // A unit direction along which the particles may slide.
  std::optional<Vec3d> plane;     // Or the unit normal of a plane in which they may.
  std::string follow;             // The name of the obstacle that moves it, in place of keyframes; or empty.
  std::vector<Binding> bindings;  // With `follow`, one for each particle.
  std::vector<Vec3d> places;  // Read them by `placeOf`. Empty where they are the particles' start positions.
};

/// A point in a triangle. A vertex has the weights (1, 0, 0).
struct SurfacePoint {
  Triangle particles{};
  std::array<double, 3> weights{};
};

struct Join {
  std::array<SurfacePoint, 2> ends;
  std::optional<double> stiffness;  // N/m of an elastic without length; rigid if absent.
  std::string name;                 // Never empty. The pairs of one entry in the scene's `joins` share it.
  bool isCut =
      false;  // It holds nothing any more, but its ends still ignore each other until they are clear.
};

enum class Shape { Plane, Sphere, Box, Cylinder, Capsule, Mesh };

/// How a mesh obstacle changes its shape: by a clip, or else as a program says.
struct Deformation {
  Rig rig;  // Of the input's vertices. It has none if a program gives them.
  Vec3d scale{1, 1, 1};
  double start = 0;    // s; when the clip begins, or when the shape leaves `before` for `given`.
  double blend = 0.5;  // s; how long that takes.
  double speed = 1;
  bool loop = true;
  std::vector<Vec3d> before, given;  // Like the obstacle's `mesh.positions`.
};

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
  std::vector<int> vertexOfInput;          // Mesh: for each vertex of the input, its number in `mesh`.
  std::optional<Deformation> deformation;  // With one, `mesh` is the shape at the start.
};

/// The error in position that the real-time solver allows itself, as a fraction of a body's size.
constexpr double kDefaultTolerance = 0.003;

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
  double tolerance = kDefaultTolerance;
  SolverChoice solver;
  std::optional<Wind> wind;
  std::vector<Event> events;  // In order of time.

  // One item per particle, at the start.
  std::vector<Vec3d> positions;
  std::vector<Vec3d> velocities;
  std::vector<double> masses;  // Zero for skin, and for a vertex that no element uses, which stays still.
  std::vector<double> radii;   // Two surfaces rest the sum of their radii apart; an obstacle's is zero.

  std::vector<Body> bodies;
  std::vector<Pin> pins;
  std::vector<Obstacle> obstacles;
  std::vector<Join> joins;
};

/// Where the pin, at its start pose, holds the `k`th of its particles.
inline const Vec3d& placeOf(const Pin& pin, int k, const Model& model) {
  return pin.places.empty() ? model.positions[pin.particles[k]] : pin.places[k];
}

/// The body that a particle belongs to.
int bodyOf(const Model& model, int particle);

/// For each body, the lowest-numbered one that joins connect it to.
std::vector<int> joinedGroups(const Model& model);

/// Null if the particle is not of the body's skin.
const SkinPoint* skinPointOf(int particle, const Body& body);

/// False for a vertex that no element uses.
bool isUsed(int particle, const Body& body, const Model& model);

/// Gravity, friction and wind during the frame that starts after `frame` others.
Conditions conditionsAt(const Model& model, int frame);

/// The particles whose elements ignore each other because a join holds them together: sorted, in both orders.
std::vector<Edge> joinedParticles(const Model& model);

}  // namespace pleat
