// The readers that `loadScene` is made of. All throw Fault.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/field.hpp"
#include "app/scene.hpp"
#include "geometry/weld.hpp"

namespace pleat {

/// Counts vertices and triangles against their limits.
class MeshBudget {
 public:
  void spend(const Field& field, size_t vertices, size_t triangles);

 private:
  size_t vertices_ = 0;
  size_t triangles_ = 0;
};

/// A scene on its way in.
struct Loading {
  const LoadOptions& options;
  Scene scene;
  MeshBudget bodyBudget;
  MeshBudget obstacleBudget;
};

// scene_meshes.cpp

struct Grid {
  double sizeX = 0, sizeZ = 0;
  int countX = 0, countZ = 0;

  [[nodiscard]] size_t vertexCount() const { return static_cast<size_t>(countX) * countZ; }
};
Grid readGrid(const Field& field);
Mesh gridMesh(const Grid& grid);

/// From a file, or inline.
Mesh readMesh(const Field& field, const LoadOptions& options, MeshBudget& budget);

/// `position` and `rotation` of a body or an obstacle.
Transform readPlacement(const Field& owner);
Vec3d readScale(const Field& field);

/// Scales and places the vertices, welds them, and warns under `name` of each kind of face dropped.
Welded placeAndWeld(Mesh mesh, const Vec3d& scale, const Transform& placement, const Field& owner,
                    const std::string& name, std::vector<std::string>& warnings);

// scene_cloth.cpp

void addCloth(const Field& field, Loading& loading);

// scene_drivers.cpp

/// The pins of `body`, whose particles are already in the model.
void addPins(const Field& list, const Body& body, Scene& scene);
void addObstacle(const Field& field, Loading& loading);

}  // namespace pleat
