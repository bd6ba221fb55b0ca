// Grids, mesh files and inline meshes.
#include <cmath>
#include <span>

#include "geometry/scaling.hpp"
#include "geometry/shapes.hpp"
#include "geometry/slivers.hpp"
#include "io/formats/hints.hpp"
#include "io/text.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

size_t countTriples(const Field& list, const std::string& ofWhat) {
  if (list.size() == 0 || list.size() % 3 != 0 || list.item(0).isList()) {
    list.fail("must be one flat list with three numbers for each " + ofWhat);
  }
  return list.size() / 3;
}

std::vector<Corners> readTetrahedra(const Field& list, size_t vertexCount) {
  if (list.size() == 0 || list.size() % 4 != 0)
    list.fail("must be one flat list with four numbers for each tetrahedron");
  if (list.size() / 4 > limits::kTetrahedra)
    list.fail("has more than the limit of " + std::to_string(limits::kTetrahedra));
  std::vector<Corners> tetrahedra(list.size() / 4);
  for (size_t i = 0; i < list.size(); ++i) {
    tetrahedra[i / 4][i % 4] = list.item(i).integer(0, static_cast<int>(vertexCount) - 1);
  }
  return tetrahedra;
}

UvMap readUvMap(const Field& field, size_t triangleCount) {
  field.refuseUnknownKeys();
  const Field uvs = field["uvs"];
  const Field triangles = field["triangles"];
  if (uvs.size() == 0 || uvs.size() % 2 != 0) uvs.fail("must be one flat list of pairs of numbers");
  triangles.requireList(3 * triangleCount, "one flat list with three numbers for each triangle of the mesh");
  UvMap map{std::vector<Uv>(uvs.size() / 2), std::vector<Triangle>(triangleCount)};
  for (size_t i = 0; i < uvs.size(); ++i) map.uvs[i / 2][i % 2] = uvs.item(i).number();
  for (size_t i = 0; i < triangles.size(); ++i)
    map.triangles[i / 3][i % 3] = triangles.item(i).integer(0, static_cast<int>(map.uvs.size()) - 1);
  return map;
}

MeshFile readInlineMesh(const Field& field, MeshBudget& budget) {
  field.refuseUnknownKeys();
  if (field["uvs"] && field["uvMap"]) field.fail(R"(has both "uvs" and "uvMap"; keep one)");
  const Field positions = field["positions"];
  const Field triangles = field["triangles"];
  const size_t vertexCount = countTriples(positions, "vertex");
  const size_t triangleCount = countTriples(triangles, "triangle");
  budget.spend(field, vertexCount, triangleCount);

  MeshFile mesh{{std::vector<Vec3d>(vertexCount), std::vector<Triangle>(triangleCount)}};
  for (size_t i = 0; i < positions.size(); ++i) {
    mesh.positions[i / 3][static_cast<int>(i % 3)] = positions.item(i).number();
  }
  for (size_t i = 0; i < triangles.size(); ++i) {
    mesh.triangles[i / 3][i % 3] = triangles.item(i).integer(0, static_cast<int>(vertexCount) - 1);
  }
  if (field["tetrahedra"]) mesh.tetrahedra = readTetrahedra(field["tetrahedra"], vertexCount);
  if (field["uvMap"]) mesh.uvMap = readUvMap(field["uvMap"], triangleCount);
  return mesh;
}

}  // namespace

void MeshBudget::spend(const Field& field, size_t vertices, size_t triangles) {
  const auto check = [&](size_t total, size_t limit, const std::string& what) {
    if (total <= limit) return;
    field.fail("brings the scene to " + std::to_string(total) + what + "; the limit is " +
               std::to_string(limit));
  };
  check(vertices_ + vertices, limits::kVertices, " vertices");
  check(triangles_ + triangles, limits::kTriangles, " triangles");
  vertices_ += vertices;
  triangles_ += triangles;
}

Grid readGrid(const Field& field) {
  field.refuseUnknownKeys();
  const Field size = field["size"];
  const Field vertices = field["vertices"];
  size.requireList(2, "a list of two lengths, along x and z");
  vertices.requireList(2, "a list of two counts, along x and z");
  const Grid grid{size.item(0).number(), size.item(1).number(), vertices.item(0).integer(),
                  vertices.item(1).integer()};
  const long long count = static_cast<long long>(grid.countX) * grid.countZ;
  if (count > limits::kVertices) {
    vertices.fail("makes " + std::to_string(count) + " vertices; the limit is " +
                  std::to_string(limits::kVertices));
  }
  return grid;
}

Mesh gridMesh(const Grid& grid) {
  // Written so that the grid is symmetric about its centre to the last bit.
  const auto along = [](double size, int count, int i) {
    return size * ((i - (count - 1) / 2.0) / (count - 1));
  };
  Mesh mesh;
  for (int j = 0; j < grid.countZ; ++j) {
    for (int i = 0; i < grid.countX; ++i) {
      mesh.positions.push_back({along(grid.sizeX, grid.countX, i), 0, along(grid.sizeZ, grid.countZ, j)});
      if (i + 1 == grid.countX || j + 1 == grid.countZ) continue;
      const int here = i + grid.countX * j;
      const int right = here + 1;
      const int ahead = here + grid.countX;
      const int across = ahead + 1;
      if ((i + j) % 2 == 0) {
        mesh.triangles.insert(mesh.triangles.end(), {{here, ahead, across}, {here, across, right}});
      } else {
        mesh.triangles.insert(mesh.triangles.end(), {{here, ahead, right}, {right, ahead, across}});
      }
    }
  }
  return mesh;
}

MeshFile readMesh(const Field& owner, MeshUse use, const std::string& name, Loading& loading,
                  const ClipChoice& clip) {
  const Field field = owner[use == MeshUse::RestShape ? "rest" : "mesh"];
  MeshBudget unshared;  // A rest shape adds no vertex to the scene.
  MeshBudget& budget = use == MeshUse::Body       ? loading.bodyBudget
                       : use == MeshUse::Obstacle ? loading.obstacleBudget
                                                  : unshared;
  if (!field) field.fail("is missing; it must be the path of a mesh file, or positions and triangles");
  const auto keepingUvs = [&](MeshFile mesh) {
    if (use == MeshUse::Body && !mesh.uvMap.uvs.empty())
      loading.mappedInputs.push_back(
          {loading.scene.model.bodies.size(), mesh.triangles, std::move(mesh.uvMap)});
    return mesh;
  };
  if (!field.isText()) return keepingUvs(readInlineMesh(field, budget));

  const std::string path = field.text();
  const ReadFile& readFile = loading.options.readFile;
  if (!readFile) field.fail("cannot read " + quote(path) + ": no files come with this scene");
  Result<std::string> bytes = readFile(path);
  if (!bytes) field.fail(bytes.error().message);
  Result<MeshFile> file = readMeshFile(*bytes, path, readFile, clip);
  if (!file) field.fail(file.error().message);
  budget.spend(field, file->positions.size(), file->triangles.size());

  for (const std::string& note : file->notes) loading.scene.warnings.push_back(name + ": " + note);
  const auto hintUnless = [&](const Field& given, const std::optional<std::string>& hint) {
    if (hint && !given && loading.hints) loading.hints->push_back(field.path() + ": " + *hint);
  };
  const Bounds bounds = boundsOfFaces(*file);
  hintUnless(owner["scale"],
             hintOnUnits(bounds, use == MeshUse::Obstacle ? kLargestLikelyObstacle : kLargestLikelyBody));
  hintUnless(owner["rotation"], hintOnAxes(bounds));
  return keepingUvs(std::move(*file));
}

void finishUvMaps(Loading& loading) {
  const std::vector<Body>& bodies = loading.scene.model.bodies;
  std::vector<UvMap>& maps = loading.scene.uvMaps;
  for (const Body& body : std::span(bodies).subspan(maps.size()))
    maps.push_back(body.uvs.empty() ? UvMap{} : UvMap{body.uvs, body.faces});
  for (auto& [body, triangles, map] : loading.mappedInputs)
    maps[body] = uvMapOfFaces(std::move(map), triangles, bodies[body].faces);
}

Transform readPlacement(const Field& owner) {
  const Vec3d position = owner["position"].vectorOr({});
  return Transform::fromDegrees(owner["rotation"].vectorOr({}), position);
}

Vec3d readScale(const Field& field) {
  const double all = field.isList() ? 1 : field.numberOr(1);
  const Vec3d scale = field.isList() ? field.vector() : Vec3d{all, all, all};
  if (scale.x == 0 || scale.y == 0 || scale.z == 0) field.fail("must not be zero");
  return scale;
}

Welded placeAndWeld(const Mesh& mesh, const Vec3d& scale, const Transform& placement, const Field& owner,
                    const std::string& name, std::vector<std::string>& warnings, double sliverWidth) {
  Bounds bounds;
  std::vector<Vec3d> placed = mesh.positions;
  for (Vec3d& p : placed) {
    p = placement.apply(scaledBy(p, scale));
    bounds.add(p);
  }
  if (bounds.longestSide() > limits::kMagnitude) {
    owner.fail("is " + brief(bounds.longestSide()) + " m across; the limit is " + brief(limits::kMagnitude));
  }
  Welded welded = weld(mesh, placed);
  if (const int count = sliverWidth > 0 ? removeSlivers(mesh, welded, sliverWidth) : 0; count > 0) {
    warnings.push_back(name + ": mended " + counted(count, "sliver", "slivers") +
                       ", by moving vertices less than the thickness");
  }
  if (welded.mesh.triangles.empty()) owner.fail("has no face with any area");
  if (const auto merged = std::ssize(mesh.positions) - std::ssize(welded.mesh.positions); merged > 0) {
    warnings.push_back(name + ": welded " + counted(merged, "vertex", "vertices") +
                       " to others at the same position");
  }
  for (const std::string& repair : describeRepairs(welded)) warnings.push_back(name + ": " + repair);
  return welded;
}

}  // namespace pleat
