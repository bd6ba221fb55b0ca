// Soft bodies: tetrahedra, their masses, and a spring on each edge (Zachmann 2013).
#include <algorithm>
#include <cmath>

#include "geometry/bounds.hpp"
#include "geometry/cage.hpp"
#include "geometry/moments.hpp"
#include "geometry/scaling.hpp"
#include "geometry/shapes.hpp"
#include "io/text.hpp"
#include "model/soft_material.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

constexpr double kCellsAlongShape = 6;  // By default, along the longest side of a box or a sphere.
constexpr double kCellsAlongMesh = 10;
constexpr double kMinFill = 0.1;  // A node that the surface only grazes would weigh next to nothing.

/// A soft body in world space, numbered from 0.
struct TetrahedralBody {
  Cage cage;
  Welded skin;  // Empty where the surface is that of the tetrahedra.
  Moments solid;
  std::vector<int> nodeOfVertex;  // Empty where the vertices are the skin's, or the outer nodes.
};

void spendCells(const Field& field, double cells, Loading& loading) {
  const double total = loading.softCells + cells;
  if (total > limits::kCells) {
    field.fail("brings the scene to " + brief(total) + " cells; the limit is " + brief(limits::kCells));
  }
  loading.softCells = total;
}

void spendCells(const Field& cell, const Vec3d& counts, Loading& loading) {
  const double along = std::max({counts.x, counts.y, counts.z});
  if (along > limits::kCellsAlongSide) {
    cell.fail("makes " + brief(along) + " cells along one side; the limit is " +
              brief(limits::kCellsAlongSide));
  }
  spendCells(cell, counts.x * counts.y * counts.z, loading);
}

TetrahedralBody filled(TetMesh mesh, const Transform& placement) {
  for (Vec3d& node : mesh.nodes) node = placement.apply(node);
  const std::vector<double> fills(mesh.tetrahedra.size(), 1);
  return {{std::move(mesh), fills}};
}

TetrahedralBody readBox(const Field& field, Loading& loading) {
  const Vec3d size = scaledSize(field["box"].vector(), field);
  const auto [shortest, longest] = std::minmax({size.x, size.y, size.z});
  // A slab gets smaller cells, up to a point, so that they are not flat.
  const double most = longest / kCellsAlongShape;
  const double cell = field["cell"].numberOr(std::clamp(shortest, most / 4, most));
  Vec3d counts;  // Even, for symmetry.
  for (int k = 0; k < 3; ++k) counts[k] = size[k] < 1.5 * cell ? 1 : 2 * std::round(size[k] / cell / 2);
  spendCells(field["cell"], counts, loading);

  const CellCounts cells{static_cast<int>(counts.x), static_cast<int>(counts.y), static_cast<int>(counts.z)};
  const Transform placement = readPlacement(field);
  TetrahedralBody tets = filled(withBoundaryFirst(boxTetrahedra(size, cells)), placement);
  tets.solid = {size.x * size.y * size.z, placement.translation};
  return tets;
}

TetrahedralBody readSphere(const Field& field, Loading& loading) {
  const Vec3d radii = scaledSize(Vec3d{1, 1, 1} * field["sphere"].number(), field);
  const double across = 2 * std::max({radii.x, radii.y, radii.z});
  const double cells = std::max(std::round(across / field["cell"].numberOr(across / kCellsAlongShape)), 3.0);
  spendCells(field["cell"], Vec3d{cells, cells, cells}, loading);

  TetMesh ball = ballTetrahedra(static_cast<int>(cells));
  for (Vec3d& p : ball.nodes) p = scaledBy(p, radii);
  const Transform placement = readPlacement(field);
  TetrahedralBody tets = filled(std::move(ball), placement);
  tets.solid = ellipsoidMoments(radii, placement);
  return tets;
}

/// The tetrahedra that a file brings. All its nodes are the body's vertices.
TetrahedralBody ownTetrahedra(const MeshFile& file, const Field& field, Body& body, Loading& loading) {
  constexpr double kFlattest = 1e-9;  // Volume, as a fraction of the cube on the longest edge.
  const Welded welded = placeAndWeld(file, readScale(field["scale"]), readPlacement(field), field, body.name,
                                     loading.scene.warnings);
  TetMesh mesh{welded.mesh.positions};
  const std::vector<Vec3d>& x = mesh.nodes;
  Moments solid;
  for (Corners corners : file.tetrahedra) {
    for (int& node : corners) node = welded.mergedVertex[node];
    if (volumeOf(corners, x) < 0) std::swap(corners[2], corners[3]);  // By a mirroring scale.
    double longest = 0;
    for (const auto& [a, b] : edgesOf(corners)) longest = std::max(longest, norm(x[b] - x[a]));
    if (longest < kLength.least || volumeOf(corners, x) <= kFlattest * longest * longest * longest) continue;
    mesh.tetrahedra.push_back(corners);
    solid.add((x[corners[0]] + x[corners[1]] + x[corners[2]] + x[corners[3]]) / 4, volumeOf(corners, x));
  }
  if (mesh.tetrahedra.empty()) field["mesh"].fail("encloses no volume");
  if (const auto flat = std::ssize(file.tetrahedra) - std::ssize(mesh.tetrahedra); flat > 0) {
    loading.scene.warnings.push_back(body.name + ": dropped " + counted(flat, "tetrahedron", "tetrahedra") +
                                     " collapsed to no volume");
  }
  spendCells(field["mesh"], std::ceil(static_cast<double>(mesh.tetrahedra.size()) / 12), loading);

  TetrahedralBody tets = filled(std::move(mesh), {});
  tets.solid = solid;
  tets.nodeOfVertex = welded.mergedVertex;
  return tets;
}

TetrahedralBody readTetrahedralMesh(const Field& field, Body& body, Loading& loading) {
  const MeshFile file = readSolidMesh(field, body, loading);
  if (!file.tetrahedra.empty() && !field["cell"]) return ownTetrahedra(file, field, body, loading);

  TetrahedralBody tets{.skin = closedSurface(file, field, body, loading)};
  tets.solid = solidMoments(tets.skin.mesh);

  // The cage is built before the body is turned, so that turning it does not change it.
  const Transform placement = readPlacement(field);
  Mesh own = tets.skin.mesh;
  for (Vec3d& p : own.positions) p = placement.applyInverse(p);
  const double longest = boundsOfFaces(own).longestSide();
  const double cell = std::min(field["cell"].numberOr(longest / kCellsAlongMesh), longest);
  spendCells(field["cell"], cageCells(own, cell), loading);
  tets.cage = buildCage(own, cell);
  for (Vec3d& node : tets.cage.mesh.nodes) node = placement.apply(node);
  for (double& fill : tets.cage.fills) fill = std::max(fill, kMinFill);
  return tets;
}

/// Each tetrahedron gives a quarter to each corner. A gentle slope across the body then brings the total and
/// the centre to those of the true shape.
std::vector<double> nodeMasses(const TetrahedralBody& tets, double density) {
  constexpr int kRounds = 8;  // One is enough unless the slope is cut short.
  const auto& [nodes, tetrahedra] = tets.cage.mesh;
  std::vector<double> masses(nodes.size());
  for (size_t t = 0; t < tetrahedra.size(); ++t) {
    for (const int node : tetrahedra[t])
      masses[node] += tets.cage.fills[t] * volumeOf(tetrahedra[t], nodes) / 4;
  }
  for (int round = 0; round < kRounds && !tets.cage.places.empty(); ++round) {
    const Moments now = pointMoments(nodes, masses);
    const Vec3d slope = solve(now.spread, tets.solid.centre - now.centre);
    for (size_t i = 0; i < nodes.size(); ++i)
      masses[i] *= std::clamp(1 + dot(slope, nodes[i] - now.centre), 0.5, 2.0);
  }
  const double factor = density * tets.solid.amount / pointMoments(nodes, masses).amount;
  for (double& mass : masses) mass *= factor;
  return masses;
}

void addNodes(const TetrahedralBody& tets, Body& body, Model& model) {
  const int first = static_cast<int>(model.positions.size());
  const auto& [nodes, tetrahedra] = tets.cage.mesh;
  model.positions.insert(model.positions.end(), nodes.begin(), nodes.end());
  std::ranges::copy(nodeMasses(tets, body.material.density), std::back_inserter(model.masses));
  model.radii.resize(model.positions.size());
  model.velocities.resize(model.positions.size());
  body.particleCount += static_cast<int>(nodes.size());
  for (size_t t = 0; t < tetrahedra.size(); ++t) {
    const auto [a, b, c, d] = tetrahedra[t];
    body.tetrahedra.push_back({{first + a, first + b, first + c, first + d}, tets.cage.fills[t]});
  }
  for (const auto& [vertex, tetrahedron, weights] : tets.cage.places) {
    body.skin.push_back({body.firstParticle + vertex, body.tetrahedra[tetrahedron].particles, weights});
  }
}

/// Makes the boundary of the tetrahedra the body's surface.
void useBoundary(const TetrahedralBody& tets, const std::vector<Triangle>& boundary,
                 const std::vector<int>& outer, Body& body, Model& model) {
  const int first = body.firstParticle;
  for (const int node : tets.nodeOfVertex) body.particleOfVertex.push_back(first + node);
  if (tets.nodeOfVertex.empty()) body.particleOfVertex = outer;
  std::vector<int> vertexOfNode(tets.cage.mesh.nodes.size());
  for (int v = static_cast<int>(body.particleOfVertex.size()); v-- > 0;)
    vertexOfNode[body.particleOfVertex[v] - first] = v;
  for (const auto& [a, b, c] : boundary) {
    body.triangles.push_back({first + a, first + b, first + c});
    body.faces.push_back({vertexOfNode[a], vertexOfNode[b], vertexOfNode[c]});
  }
  for (const int node : outer) model.radii[node] = model.thickness / 2;
}

void addEdgeSpring(const Edge& ends, double stiffness, Body& body, const Model& model) {
  body.springs.push_back({ends, stiffness, stiffness * body.material.damping,
                          norm(model.positions[ends[1]] - model.positions[ends[0]])});
}

/// Braces each outer node against the one that is most nearly opposite it.
void addStruts(double stiffness, const std::vector<int>& outer, const Vec3d& centre, Body& body,
               const Model& model) {
  const std::vector<Vec3d>& x = model.positions;
  std::vector<Edge> struts;
  for (const int node : outer) {
    const Vec3d image = centre * 2 - x[node];
    const int opposite =
        std::ranges::min(outer, {}, [&](int other) { return dot(x[other] - image, x[other] - image); });
    if (opposite != node) struts.push_back({std::min(node, opposite), std::max(node, opposite)});
  }
  std::ranges::sort(struts);
  struts.erase(std::unique(struts.begin(), struts.end()), struts.end());
  for (const Edge& strut : struts) addEdgeSpring(strut, stiffness, body, model);
  body.strutCount = static_cast<int>(struts.size());
}

/// Ties each outer node by an elastic to an imaginary wall: a pinned particle where the node starts.
void addAnchors(const Field& field, const std::vector<int>& outer, Model& model) {
  const double stiffness = field.number();
  Pin wall{.name = field.path()};
  for (const int node : outer) {
    const int anchor = static_cast<int>(model.positions.size());
    model.positions.push_back(model.positions[node]);
    model.masses.push_back(model.masses[node]);
    model.velocities.emplace_back();
    model.radii.push_back(0);
    wall.particles.push_back(anchor);
    model.joins.push_back(
        {{{{{node, node, node}, {1, 0, 0}}, {{anchor, anchor, anchor}, {1, 0, 0}}}}, stiffness});
  }
  model.bodies.back().particleCount += static_cast<int>(outer.size());
  model.pins.push_back(std::move(wall));
}

}  // namespace

void addSoft(const Field& field, Loading& loading) {
  Model& model = loading.scene.model;
  Body body = beginBody(field, BodyKind::Soft, model);
  const Shape shape = readSolidShape(field);
  const TetrahedralBody tets = shape == Shape::Box      ? readBox(field, loading)
                               : shape == Shape::Sphere ? readSphere(field, loading)
                                                        : readTetrahedralMesh(field, body, loading);
  const Vec3d velocity = field["velocity"].vectorOr({});
  addSurface(tets.skin, body, loading.scene);
  const int firstNode = static_cast<int>(model.positions.size());
  addNodes(tets, body, model);
  body.springs = tetrahedronSpringsOf(model, body);

  const std::vector<Triangle> boundary = boundaryOf(tets.cage.mesh.tetrahedra);
  std::vector<int> outer;
  for (const auto& [a, b, c] : boundary)
    outer.insert(outer.end(), {firstNode + a, firstNode + b, firstNode + c});
  std::ranges::sort(outer);
  outer.erase(std::unique(outer.begin(), outer.end()), outer.end());
  if (body.skin.empty()) useBoundary(tets, boundary, outer, body, model);
  for (int p = body.firstParticle; p < std::ssize(model.positions); ++p) {
    if (isUsed(p, body, model)) model.velocities[p] = velocity;
  }
  if (field["struts"]) addStruts(field["struts"].number(), outer, tets.solid.centre, body, model);
  finishBody(field, std::move(body), loading.scene);
  if (field["anchors"]) addAnchors(field["anchors"], outer, model);
}

}  // namespace pleat
