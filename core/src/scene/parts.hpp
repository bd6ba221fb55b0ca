// The readers that `loadScene` is made of. All throw Fault.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "io/field.hpp"
#include "io/formats/mesh_file.hpp"
#include "scene/scene.hpp"

namespace pleat {

/// Counts vertices and triangles against their limits.
class MeshBudget {
 public:
  void spend(const Field& field, size_t vertices, size_t triangles);

 private:
  size_t vertices_ = 0;
  size_t triangles_ = 0;
};

/// The texture coordinates of a body's mesh, before any repair.
struct MappedInput {
  size_t body = 0;
  std::vector<Triangle> triangles;
  UvMap uvMap;
};

/// A scene on its way in.
struct Loading {
  const LoadOptions& options;
  std::vector<std::string>* hints;
  Scene scene;
  MeshBudget bodyBudget;
  MeshBudget obstacleBudget;
  double softCells = 0;
  std::vector<MappedInput> mappedInputs;
  std::vector<Vec3d> sewn;  // Per vertex of a pattern that is read again, and so need not be sewn again.
};

// scene.cpp

/// A few bytes of grid can ask for gigabytes, so all grids are counted before the first is built.
void inspectBody(const Field& field, MeshBudget& budget);
void addBody(const Field& field, Loading& loading);
/// Refuses a `thickness` that the real-time solver's floats cannot resolve.
void checkResolution(const Field& thickness, const Model& model);

// meshes.cpp

struct Grid {
  double sizeX = 0, sizeZ = 0;
  int countX = 0, countZ = 0;

  [[nodiscard]] size_t vertexCount() const { return static_cast<size_t>(countX) * countZ; }
};
Grid readGrid(const Field& field);
Mesh gridMesh(const Grid& grid);

enum class MeshUse : std::uint8_t { Body, RestShape, Obstacle };

/// The `mesh` of `owner`, or its `rest`, from a file or inline. Its warnings and hints go under `name`.
MeshFile readMesh(const Field& owner, MeshUse use, const std::string& name, Loading& loading,
                  const ClipChoice& clip = {});

/// Gives the scene the `uvMaps` that it lacks, once it has all its bodies.
void finishUvMaps(Loading& loading);

/// `position` and `rotation` of a body or an obstacle.
Transform readPlacement(const Field& owner);
Vec3d readScale(const Field& field);

/// Scales and places the vertices, welds them, mends slivers narrower than `sliverWidth` metres, and warns
/// under `name` of each kind of repair.
Welded placeAndWeld(const Mesh& mesh, const Vec3d& scale, const Transform& placement, const Field& owner,
                    const std::string& name, std::vector<std::string>& warnings, double sliverWidth = 0);

// bodies.cpp

constexpr double kSolidDensity = 500;  // kg/m³, of soft and rigid bodies by default: about that of pine.

constexpr double kSoftPoisson = 0.475;  // By default: nearly incompressible, as flesh and rubber are.

/// What `material.preset` may be.
Names fabricNames();

/// Reads what every kind of body has.
Body beginBody(const Field& field, BodyKind kind, const Model& model);
/// Adds a particle for each vertex, as yet without mass or velocity, and the triangles. Returns the particles
/// that are in one, and warns of the rest.
std::vector<int> addSurface(const Welded& welded, Body& body, Scene& scene);
/// Reads the `points` and pins of a body whose particles are in the model, and adds it.
void finishBody(const Field& field, Body body, Scene& scene);

// cloth.cpp and lines.cpp

void addCloth(const Field& field, Loading& loading);
void addCable(const Field& field, Loading& loading);
void addSprings(const Field& field, Loading& loading);

// soft.cpp and rigid.cpp

void addSoft(const Field& field, Loading& loading);
void addRigid(const Field& field, Loading& loading);

/// Which of `box`, `sphere` and `mesh` the body has.
Shape readSolidShape(const Field& body);
/// `size` times the body's `scale`, without signs.
Vec3d scaledSize(Vec3d size, const Field& body);
/// The body's `mesh`, as it is given.
MeshFile readSolidMesh(const Field& field, const Body& body, Loading& loading);
/// That mesh, placed, welded and facing outwards. It also sets the body's `faces`.
Welded closedSurface(const Mesh& input, const Field& field, Body& body, Loading& loading);

// solver.cpp, joins.cpp and events.cpp

void readSolver(const Field& field, Model& model);
void addJoins(const Field& field, Model& model);
Wind readWind(const Field& field);
/// Reads `value` into the field of this path. Returns false if it is not one that an event can set.
bool setCondition(const std::string& path, const Field& value, Conditions& conditions);
void readEvents(const Field& list, Model& model);

// drivers.cpp

/// The particles of a list of vertices, without those that nothing uses.
std::vector<int> listedParticles(const Field& field, const Body& body, const Model& model);

/// The pins of `body`, whose particles are already in the model.
void addPins(const Field& list, const Body& body, Scene& scene);
void addObstacle(const Field& field, Loading& loading);

// mesh_obstacle.cpp and following.cpp

void readMeshObstacle(const Field& field, Obstacle& obstacle, Loading& loading);
/// Reads `follow` and `maxDistance` of a pin that has its particles.
void readFollow(const Field& field, const Body& body, const Model& model, Pin& pin);
/// Once bodies have been moved to a clean start.
void bindPinsAnew(Model& model);

}  // namespace pleat
