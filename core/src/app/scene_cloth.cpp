#include "app/scene_parts.hpp"

namespace pleat {
namespace {

std::vector<std::array<double, 2>> readUvs(const Field& field, size_t vertexCount) {
  if (!field) return {};
  field.requireList(2 * vertexCount, "one flat list with two numbers for each vertex");
  std::vector<std::array<double, 2>> uvs(vertexCount);
  for (size_t i = 0; i < field.size(); ++i) uvs[i / 2][i % 2] = field.item(i).number();
  return uvs;
}

Mesh readShape(const Field& field, const Body& body, Loading& loading) {
  const Field grid = field["grid"];
  const Field mesh = field["mesh"];
  if (grid && mesh) field.fail(R"(has both "grid" and "mesh"; keep one)");
  if (!grid && !mesh) field.fail(R"(needs a "grid" or a "mesh")");
  return grid ? gridMesh(readGrid(grid)) : readMesh(field, MeshUse::Body, body.name, loading);
}

/// Each triangle gives a third of its mass to each corner.
std::vector<double> lumpedMasses(const Mesh& mesh, double density) {
  const std::vector<Vec3d>& x = mesh.positions;
  std::vector<double> masses(x.size());
  for (const Triangle& t : mesh.triangles) {
    const double area = norm(cross(x[t[1]] - x[t[0]], x[t[2]] - x[t[0]])) / 2;
    for (const int corner : t) masses[corner] += density * area / 3;
  }
  return masses;
}

}  // namespace

void addCloth(const Field& field, Loading& loading) {
  Scene& scene = loading.scene;
  Body body = beginBody(field, BodyKind::Cloth, {"grid", "mesh", "material"}, scene.model);
  const Vec3d velocity = field["velocity"].vectorOr({});
  const Vec3d scale = readScale(field["scale"]);
  const Transform placement = readPlacement(field);

  const Mesh mesh = readShape(field, body, loading);
  if (!field["mesh"].isText()) body.uvs = readUvs(field["mesh"]["uvs"], mesh.positions.size());
  const Welded welded = placeAndWeld(mesh, scale, placement, field, body.name, scene.warnings);
  body.faces.reserve(welded.keptFaces.size());
  for (const int face : welded.keptFaces) body.faces.push_back(mesh.triangles[face]);
  const std::vector<double> masses = lumpedMasses(welded.mesh, body.material.density);
  for (const int particle : addSurface(welded, body, scene)) {
    scene.model.masses[particle] = masses[particle - body.firstParticle];
    scene.model.velocities[particle] = velocity;
  }
  finishBody(field, std::move(body), scene);
}

}  // namespace pleat
