// Rigid bodies, and the closed shapes that they share with soft ones.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "geometry/moments.hpp"
#include "geometry/scaling.hpp"
#include "geometry/shapes.hpp"
#include "geometry/shells.hpp"
#include "io/text.hpp"
#include "scene/parts.hpp"

namespace pleat {
namespace {

constexpr int kSphereSplits = 2;  // 162 vertices.

void warnOfRepairs(const ShellRepairs& repairs, bool isMirrored, const std::string& name,
                   std::vector<std::string>& warnings) {
  const auto count = [&](FaceRepair repair) { return std::ranges::count(repairs.faces, repair); };
  const auto warn = [&](const std::string& text) { warnings.push_back(name + ": " + text); };
  const long long dropped = count(FaceRepair::Drop);
  // A mirror turns every face, through no fault of the mesh.
  const long long turned = count(isMirrored ? FaceRepair::None : FaceRepair::Turn);
  const long long fins = count(FaceRepair::Double);
  if (dropped > 0) warn("dropped " + counted(dropped, "triangle", "triangles") + " of walls between shells");
  if (fins > 0)
    warn("gave no mass to a sheet of " + counted(fins, "triangle", "triangles") + ", which has no thickness");
  if (turned + dropped + fins == std::ssize(repairs.faces)) {
    warn("its faces pointed inwards, and were turned round");
  } else if (turned > 0) {
    warn("turned " + counted(turned, "face", "faces") + " round, so that all point outwards");
  }
  if (repairs.buriedShells > 0) {
    warn(counted(repairs.buriedShells, "shell lies", "shells lie") +
         " inside another, where the volume counts twice; a cavity's faces must point inwards");
  }
}

Welded placedShape(Mesh mesh, const Vec3d& size, const Transform& placement, Body& body) {
  for (Vec3d& p : mesh.positions) p = placement.apply(scaledBy(p, size));
  body.faces = mesh.triangles;
  Welded welded{std::move(mesh)};
  welded.mergedVertex.resize(welded.mesh.positions.size());
  std::iota(welded.mergedVertex.begin(), welded.mergedVertex.end(), 0);
  return welded;
}

/// Adds to the body's motion the rigid one that best fits `changes` to the velocities of `particles`.
void addBestFit(const std::vector<int>& particles, const std::vector<Vec3d>& changes, const Model& model,
                RigidMass& rigid) {
  Moments cloud;
  for (const int p : particles) cloud.add(model.positions[p], 1);
  Vec3d sum, turning;
  for (size_t i = 0; i < particles.size(); ++i) {
    sum += changes[i];
    turning += cross(model.positions[particles[i]] - cloud.centre, changes[i]);
  }
  const Vec3d spin = solve(cloud.inertia(), turning);
  rigid.spin += spin;
  rigid.velocity += sum / cloud.amount + cross(spin, rigid.centre - cloud.centre);
}

}  // namespace

Shape readSolidShape(const Field& body) {
  const int given = (body["box"] ? 1 : 0) + (body["sphere"] ? 1 : 0) + (body["mesh"] ? 1 : 0);
  if (given != 1) body.fail(R"(needs exactly one of "box", "sphere" and "mesh")");
  return body["box"] ? Shape::Box : body["sphere"] ? Shape::Sphere : Shape::Mesh;
}

Vec3d scaledSize(Vec3d size, const Field& body) {
  const Vec3d scale = readScale(body["scale"]);
  for (int k = 0; k < 3; ++k) {
    size[k] *= std::abs(scale[k]);
    if (size[k] >= kLength.least && size[k] <= kLength.most) continue;
    body["scale"].fail("makes a size of " + brief(size[k]) + " m; it must be from " + brief(kLength.least) +
                       " to " + brief(kLength.most));
  }
  return size;
}

MeshFile readSolidMesh(const Field& field, const Body& body, Loading& loading) {
  const Field source = field["mesh"];
  if (!source.isText() && source["uvs"]) source["uvs"].fail("is for cloth only");
  return readMesh(field, MeshUse::Body, body.name, loading);
}

Welded closedSurface(const Mesh& input, const Field& field, Body& body, Loading& loading) {
  const Field source = field["mesh"];
  const Vec3d scale = readScale(field["scale"]);
  Welded welded = placeAndWeld(input, scale, readPlacement(field), field, body.name, loading.scene.warnings);
  const bool isMirrored = mirrors(scale);
  const std::optional<ShellRepairs> repairs = repairShells(input, welded, isMirrored);
  if (!repairs) source.fail("is not closed: it has a hole. Mend it, or make the body cloth");
  Welded solid{{std::move(welded.mesh.positions)}, std::move(welded.mergedVertex)};
  const auto addFace = [&](size_t i, bool isTurned) {
    solid.keptFaces.push_back(welded.keptFaces[i]);
    Triangle& face = body.faces.emplace_back(input.triangles[welded.keptFaces[i]]);
    Triangle& triangle = solid.mesh.triangles.emplace_back(welded.mesh.triangles[i]);
    if (!isTurned) return;
    std::swap(face[1], face[2]);
    std::swap(triangle[1], triangle[2]);
  };
  for (size_t i = 0; i < welded.keptFaces.size(); ++i) {
    const FaceRepair repair = repairs->faces[i];
    if (repair == FaceRepair::None || repair == FaceRepair::Double) addFace(i, false);
    if (repair == FaceRepair::Turn || repair == FaceRepair::Double) addFace(i, true);
  }
  if (solid.mesh.triangles.empty()) source.fail("encloses no volume");
  const double size = boundsOfFaces(solid.mesh).longestSide();
  if (size < kLength.least || solidMoments(solid.mesh).amount < 1e-9 * size * size * size)
    source.fail("encloses no volume");
  warnOfRepairs(*repairs, isMirrored, body.name, loading.scene.warnings);
  return solid;
}

void addRigid(const Field& field, Loading& loading) {
  Model& model = loading.scene.model;
  Body body = beginBody(field, BodyKind::Rigid, model);
  body.selfCollision = false;
  RigidMass rigid{.velocity = field["velocity"].vectorOr({}),
                  .spin = field["spin"].vectorOr({}) * (std::numbers::pi / 180)};

  const Transform placement = readPlacement(field);
  rigid.placement = placement;
  const Shape shape = readSolidShape(field);
  Welded surface;
  Moments moments;
  if (shape == Shape::Sphere) {
    const Vec3d radii = scaledSize(Vec3d{1, 1, 1} * field["sphere"].number(), field);
    surface = placedShape(sphereMesh(kSphereSplits), radii, placement, body);
    moments = ellipsoidMoments(radii, placement);
    if (radii.x == radii.y && radii.x == radii.z) rigid.sphereRadius = radii.x;
  } else {
    surface = shape == Shape::Mesh ? closedSurface(readSolidMesh(field, body, loading), field, body, loading)
                                   : placedShape(boxMesh({1, 1, 1}), scaledSize(field["box"].vector(), field),
                                                 placement, body);
    moments = solidMoments(surface.mesh);
  }
  moments.amount = field["mass"].numberOr(kSolidDensity * moments.amount);

  const std::vector<int> particles = addSurface(surface, body, loading.scene);
  const double share = moments.amount / static_cast<double>(particles.size());
  const auto motionAt = [&](int p) {
    return rigid.velocity + cross(rigid.spin, model.positions[p] - rigid.centre);
  };
  rigid.centre = moments.centre;
  for (const int p : particles) {
    model.masses[p] = share;
    model.velocities[p] = motionAt(p);
  }
  finishBody(field, std::move(body), loading.scene);

  // `points` have changed single particles. The body as a whole takes that over.
  std::vector<Vec3d> changes;
  for (const int p : particles) {
    moments.add(model.positions[p], model.masses[p] - share);
    changes.push_back(model.velocities[p] - motionAt(p));
  }
  rigid.velocity += cross(rigid.spin, moments.centre - rigid.centre);
  rigid.mass = moments.amount;
  rigid.centre = moments.centre;
  rigid.inertia = moments.inertia();
  if (rigid.centre != placement.translation) rigid.sphereRadius.reset();
  addBestFit(particles, changes, model, rigid);
  for (const int p : particles) {
    model.masses[p] = rigid.mass / static_cast<double>(particles.size());
    model.velocities[p] = motionAt(p);
  }
  model.bodies.back().rigid = rigid;
}

}  // namespace pleat
