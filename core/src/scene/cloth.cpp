#include <algorithm>

#include "geometry/polygon.hpp"
#include "geometry/scaling.hpp"
#include "io/text.hpp"
#include "model/rest_shape.hpp"
#include "scene/parts.hpp"
#include "scene/sewing.hpp"

namespace pleat {
namespace {

constexpr double kDefaultCell = 0.02;  // m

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
  if (!grid && !mesh) field.fail(R"(needs a "grid", a "mesh" or a "pattern")");
  if (field["cell"]) field["cell"].fail(R"(has no effect without a "pattern")");
  return grid ? gridMesh(readGrid(grid)) : readMesh(field, MeshUse::Body, body.name, loading);
}

/// In world space.
PatternPieces readPieces(const Field& field, Loading& loading, Pattern& pattern) {
  for (const char* key : {"grid", "mesh", "rest"}) {
    if (field[key]) field.fail("has both " + quote(key) + R"( and "pattern"; keep one)");
  }
  const Field source = field["pattern"];
  const std::string path = source.text();
  if (!loading.options.readFile)
    source.fail("cannot read " + quote(path) + ": no files come with this scene");
  Result<std::string> bytes = loading.options.readFile(path);
  if (!bytes) source.fail(bytes.error().message);
  const Vec3d scale = readScale(field["scale"]);
  const double largestScale = std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
  const double cell = field["cell"].numberOr(kDefaultCell);
  PatternPieces pieces;
  try {
    pattern = readPattern(*bytes);
    pieces = cutPattern(pattern, cell / largestScale);
  } catch (const Fault& fault) {
    source.fail(path + ": " + fault.what());
  }
  loading.bodyBudget.spend(source, pieces.mesh.positions.size(), pieces.mesh.triangles.size());
  const Transform placement = readPlacement(field);
  for (Vec3d& p : pieces.mesh.positions) p = placement.apply(scaledBy(p, scale));
  for (Uv& uv : pieces.uvs) uv = {uv[0] * std::abs(scale.x), uv[1] * std::abs(scale.y)};
  // A mirror would turn the garment inside out.
  if (mirrors(scale)) {
    for (Triangle& triangle : pieces.mesh.triangles) std::swap(triangle[1], triangle[2]);
  }
  return pieces;
}

/// The sewn garment, in world space. It gives the body its `uvs` and its `unsewn` vertices.
Mesh sewPattern(const Field& field, Body& body, Loading& loading) {
  Pattern pattern;
  PatternPieces pieces = readPieces(field, loading, pattern);
  SewnGarment garment =
      loading.sewn.size() == pieces.uvs.size() ? SewnGarment{loading.sewn} : sew(pieces, loading.scene.model);
  for (const auto& [stitch, gap] : garment.openSeams) {
    loading.scene.warnings.push_back(body.name + ": left a gap of " + brief(std::ceil(gap * 1000)) +
                                     " mm between " + pattern.describe(stitch[0]) + " and " +
                                     pattern.describe(stitch[1]) + ", where something is in the way");
  }
  body.uvs = std::move(pieces.uvs);
  body.unsewn = std::move(pieces.mesh.positions);
  return {std::move(garment.positions), std::move(pieces.mesh.triangles)};
}

/// `rest` has the vertices of the body's own mesh, and is scaled and placed as that is.
std::vector<TriangleShape> readRestShapes(const Field& field, const Body& body, Loading& loading) {
  const std::vector<Vec3d> given = readMesh(field, MeshUse::RestShape, body.name, loading).positions;
  if (given.size() != body.particleOfVertex.size()) {
    field["rest"].fail("has " + counted(std::ssize(given), "vertex", "vertices") + ", but the cloth has " +
                       std::to_string(body.particleOfVertex.size()));
  }
  const Vec3d scale = readScale(field["scale"]);
  const Transform placement = readPlacement(field);
  std::vector<TriangleShape> shapes;
  for (const Triangle& face : body.faces) {
    TriangleShape& shape = shapes.emplace_back();
    std::ranges::transform(face, shape.begin(),
                           [&](int i) { return placement.apply(scaledBy(given[i], scale)); });
    if (!hasArea(shape[0], shape[1], shape[2])) {
      field["rest"].fail("the face of vertices " + std::to_string(face[0]) + ", " + std::to_string(face[1]) +
                         " and " + std::to_string(face[2]) + " has no area");
    }
  }
  return shapes;
}

/// A grid's u and v are its own x and z.
UvMap uvMapOf(const Mesh& mesh, const Field& field, const Body& body, const Loading& loading) {
  if (!loading.mappedInputs.empty() && loading.mappedInputs.back().body == loading.scene.model.bodies.size())
    return uvMapOfFaces(loading.mappedInputs.back().uvMap, loading.mappedInputs.back().triangles, body.faces);
  UvMap map{body.uvs, body.faces};
  if (field["grid"]) {
    for (const Vec3d& p : mesh.positions) map.uvs.push_back({p.x, p.z});
  }
  return map;
}

/// The direction in each triangle along which v grows and u does not.
std::vector<Vec3d> grainOf(const Field& field, const UvMap& map, const Body& body, const Model& model) {
  if (map.uvs.empty())
    field["material"].fail(
        R"("weft" and "shear" need a grain, which is the v of the mesh's UVs; it has none)");
  std::vector<Vec3d> grain;
  for (int t = 0; t < std::ssize(body.triangles); ++t) {
    const TriangleShape shape = restShapeOf(model, body, t);
    const auto u = [&](int corner) { return map.uvs[map.triangles[t][corner]][0]; };
    grain.push_back((shape[2] - shape[0]) * (u(1) - u(0)) - (shape[1] - shape[0]) * (u(2) - u(0)));
    if (grain.back() == Vec3d{})
      field["material"].fail("needs a grain, but the UVs of face " + std::to_string(t) + " have no area");
  }
  return grain;
}

}  // namespace

void addCloth(const Field& field, Loading& loading) {
  Scene& scene = loading.scene;
  Body body = beginBody(field, BodyKind::Cloth, scene.model);
  const Vec3d velocity = field["velocity"].vectorOr({});
  const Vec3d scale = readScale(field["scale"]);
  const Transform placement = readPlacement(field);

  const bool isSewn = static_cast<bool>(field["pattern"]);
  Mesh mesh = isSewn ? sewPattern(field, body, loading) : readShape(field, body, loading);
  if (!isSewn && !field["mesh"].isText()) body.uvs = readUvs(field["mesh"]["uvs"], mesh.positions.size());
  // An eighth of the thickness is within the cloth as it is drawn.
  const double sliverWidth = field["mesh"] && !field["rest"] ? scene.model.thickness / 8 : 0;
  const Welded welded =
      isSewn ? weld(mesh)
             : placeAndWeld(mesh, scale, placement, field, body.name, scene.warnings, sliverWidth);
  body.faces.reserve(welded.keptFaces.size());
  for (const int face : welded.keptFaces) body.faces.push_back(mesh.triangles[face]);
  for (const int particle : addSurface(welded, body, scene)) scene.model.velocities[particle] = velocity;
  if (field["rest"]) body.restShapes = readRestShapes(field, body, loading);
  for (const auto [a, b, c] : isSewn ? std::span(body.faces) : std::span<Triangle>())
    body.restShapes.push_back({body.unsewn[a], body.unsewn[b], body.unsewn[c]});
  // Each triangle gives a third of its mass to each corner.
  for (int t = 0; t < std::ssize(body.triangles); ++t) {
    for (const int corner : body.triangles[t])
      scene.model.masses[corner] += body.material.density * areaOf(restShapeOf(scene.model, body, t)) / 3;
  }
  if (body.material.weft || body.material.shear)
    body.grain = grainOf(field, uvMapOf(mesh, field, body, loading), body, scene.model);
  finishBody(field, std::move(body), scene);
}

}  // namespace pleat
