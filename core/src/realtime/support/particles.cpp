#include "realtime/support/particles.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/capacity.hpp"
#include "geometry/shapes.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// Enough for the prism's corners to stand out by a twentieth of the thickness, r π² / 2n².
int cylinderSides(double radius, double thickness) {
  const double sides = std::numbers::pi * std::sqrt(10 * radius / thickness);
  return 4 * static_cast<int>(std::ceil(std::clamp(sides, 24.0, 192.0) / 4));
}

/// In edge lengths; see kMaxRepairDistance. Under a strain limit, a repair has only the reserve to use.
float repairScaleOf(const Body& body) {
  const std::optional<double>& limit = body.material.strainLimit;
  return static_cast<float>(limit ? std::min(kStrainLimitMargin * *limit, 1.0) : 1);
}

/// Floats cannot find the nearest point of a face that is a million gaps long. So faces are cut in four until
/// they are no longer than `shortest`, or than their distance from `centre`.
Mesh gradedAround(Mesh mesh, const Vec3d& centre, double shortest) {
  std::map<Edge, int> midpoints;
  const auto midpointOf = [&](int a, int b) {
    const auto [place, isNew] =
        midpoints.emplace(Edge{std::min(a, b), std::max(a, b)}, countOf(mesh.positions));
    if (isNew) mesh.positions.push_back((mesh.positions[a] + mesh.positions[b]) / 2);
    return place->second;
  };
  for (int t = 0; t < countOf(mesh.triangles);) {
    const auto [a, b, c] = mesh.triangles[t];
    const std::vector<Vec3d>& x = mesh.positions;
    const double longest = std::max({norm(x[b] - x[a]), norm(x[c] - x[b]), norm(x[a] - x[c])});
    const double width = norm(cross(x[b] - x[a], x[c] - x[a])) / (longest + kTiny);
    // Cutting a long, narrow face would make a great many.
    if (width <= shortest || longest <= norm((x[a] + x[b] + x[c]) / 3 - centre)) {
      ++t;
      continue;
    }
    const auto [ab, bc, ca] = std::array{midpointOf(a, b), midpointOf(b, c), midpointOf(c, a)};
    mesh.triangles[t] = {ab, bc, ca};
    mesh.triangles.insert(mesh.triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}});
  }
  return mesh;
}

Mesh collisionMesh(const Obstacle& obstacle, double thickness) {
  switch (obstacle.shape) {
    case Shape::Plane:
      return {{Vec3d{}}, {}};
    case Shape::Sphere:
      return {{Vec3d{}}, {{0, 0, 0}}};
    case Shape::Capsule:
      return {{{0, -obstacle.length / 2, 0}, {0, obstacle.length / 2, 0}}, {{0, 1, 1}}};
    case Shape::Box:
      return boxMesh(obstacle.size);
    case Shape::Cylinder:
      return cylinderMesh(obstacle.radius, obstacle.length, cylinderSides(obstacle.radius, thickness));
    case Shape::Mesh:
      break;
  }
  return obstacle.mesh;
}

}  // namespace

double massOf(const Model& model, const Body& body) {
  const auto first = model.masses.begin() + body.firstParticle;
  return std::accumulate(first, first + body.particleCount, 0.0);
}

Particles::Particles(const Model& model)
    : bodyCount(countOf(model.bodies)),
      thickness(static_cast<float>(model.thickness)),
      restitution(static_cast<float>(model.restitution)) {
  const std::vector<int> groups = joinedGroups(model);
  for (int k = 0; k < bodyCount; ++k) addBody(model, model.bodies[k], groups[k]);
  while (rest.size() % 4 != 0) add({}, 0, 0, 0);
  firstObstacle = countOf(rest);
  for (const Obstacle& item : model.obstacles)
    addObstacle(item, item.friction.value_or(model.friction), model.positions.front());
  for (Part& part : parts) measureEdges(part);
  for (int k = 0; k < bodyCount; ++k)
    parts[k].repairScale = parts[k].meanEdge * repairScaleOf(model.bodies[k]);
  for (int k = bodyCount; k < countOf(parts); ++k) parts[k].repairScale = parts[k].meanEdge;

  // A metre apart, so that no contact among them ever closes.
  for (int k = 0; k < 4; ++k) {
    Vec3d corner;
    if (k > 0) corner[k - 1] += 1;
    spare[k] = countOf(rest);
    add(corner, 0, 0, 0);
  }
  shrinkToFit(rest, partOf, collides, carried, mass, inverseMass, grip, radius, core);
}

void Particles::addBody(const Model& model, const Body& body, int group) {
  Part& part = parts.emplace_back(Part{body.firstParticle, body.particleCount, body.triangles,
                                       body.selfCollision, static_cast<float>(model.friction)});
  part.mass = static_cast<float>(massOf(model, body));
  part.group = group;
  part.hasPrisms = !body.rigid && !body.triangles.empty();
  totalMass += part.mass;
  const int end = part.first + part.count;
  const Vec3d base = model.positions[model.bodies[group].firstParticle];
  // The CCD pass needs some gap to defend.
  for (int i = part.first; i < end; ++i)
    add(model.positions[i] - base, model.masses[i], std::max(model.radii[i], model.thickness / 200), 0);
  for (const auto [a, b] : body.looseEdges) part.elements.push_back({a, b, b});
  addSkin(body);

  if (body.rigid) {
    part.rigid = rigidCount++;
    part.collidesWithItself = false;
    std::fill(carried.begin() + part.first, carried.end(), 1);
    std::fill(mass.begin() + part.first, mass.end(), part.mass);
    // A join exempts only the faces at its vertex, so a ball that is joined needs its faces.
    const auto isJoined = [&](const Join& join) {
      return std::ranges::any_of(join.ends, [&](const SurfacePoint& p) {
        return p.particles[0] >= part.first && p.particles[0] < end;
      });
    };
    part.isBall = body.rigid->sphereRadius && std::ranges::none_of(model.joins, isJoined);
  }
  if (part.isBall) {
    part.count = 1;
    part.elements = {{part.first, part.first, part.first}};
    rest[part.first] = toPoint(body.rigid->centre - base);
    core[part.first] = static_cast<float>(*body.rigid->sphereRadius);
    std::fill(mass.begin() + part.first + 1, mass.end(), 0.0F);
  }

  for (const Triangle& element : part.elements) {
    for (const int i : element) collides[i] = 1;
  }
  for (int i = part.first; i < end; ++i) {
    inverseMass[i] = carried[i] != 0 && mass[i] > 0 ? 1 / mass[i] : inverseMass[i];
    if (part.isBall && i != part.first) inverseMass[i] = 0;
    if (body.kind != BodyKind::Springs || std::exchange(collides[i], 1) != 0) continue;
    part.elements.push_back({i, i, i});
  }
}

// Each node is shared out among the skin that it carries, so that pushing all of that at once moves the node
// by no more than any one push (Tonge et al. 2012).
void Particles::addSkin(const Body& body) {
  std::vector<double> claims(body.particleCount);
  for (const SkinPoint& point : body.skin) {
    for (int k = 0; k < 4; ++k) claims[point.nodes[k] - body.firstParticle] += std::abs(point.weights[k]);
  }
  for (const SkinPoint& point : body.skin) {
    Embedding& own = embeddings_.emplace_back(Embedding{point.particle, point.nodes, {}});
    for (int k = 0; k < 4; ++k)
      own.claims[k] = std::abs(point.weights[k]) * claims[point.nodes[k] - body.firstParticle];
    carried[point.particle] = 1;
  }
  if (body.skin.empty()) return;
  std::ranges::sort(embeddings_, {}, &Embedding::particle);
  weighSkins();
}

// A point whose nodes are all pinned is pinned too, so that it cannot be pushed off them.
void Particles::weighSkins() {
  for (const auto& [i, nodes, claims] : embeddings_) {
    double mobility = 0;
    for (int k = 0; k < 4; ++k) mobility += claims[k] * inverseMass[nodes[k]];
    inverseMass[i] = static_cast<float>(mobility);
    if (mobility > 0) mass[i] = static_cast<float>(1 / mobility);
  }
}

std::span<const int> Particles::carriersOf(int i) const {
  const auto found = std::ranges::lower_bound(embeddings_, i, {}, &Embedding::particle);
  return found != embeddings_.end() && found->particle == i ? found->nodes : std::span<const int>();
}

void Particles::add(const Vec3d& restPosition, double particleMass, double softRadius, double hardRadius) {
  rest.push_back(toPoint(restPosition));
  partOf.push_back(countOf(parts) - 1);
  collides.push_back(0);
  carried.push_back(0);
  mass.push_back(static_cast<float>(particleMass));
  inverseMass.push_back(particleMass > 0 ? static_cast<float>(1 / particleMass) : 0);
  grip.push_back(1);
  radius.push_back(static_cast<float>(softRadius));
  core.push_back(static_cast<float>(hardRadius));
}

void Particles::measureEdges(Part& part) const {
  double sum = 0;
  int count = 0;
  for (const Triangle& element : part.elements) {
    for (int k = 0; k < 3; ++k) {
      const float edge = length(rest[element[k]] - rest[element[(k + 1) % 3]]);
      part.longestEdge = std::max(part.longestEdge, edge);
      sum += edge;
      count += edge > 0 ? 1 : 0;
    }
  }
  // A body of points has the size of one instead.
  const bool points = count == 0 && part.mass > 0;
  part.meanEdge =
      points ? core[part.first] + 2 * radius[part.first] : static_cast<float>(sum / std::max(count, 1));
}

void Particles::addObstacle(const Obstacle& obstacle, double friction, const Vec3d& bodies) {
  Mesh mesh = collisionMesh(obstacle, thickness);
  if (obstacle.shape == Shape::Box || (obstacle.shape == Shape::Mesh && !obstacle.deformation))
    mesh = gradedAround(std::move(mesh), obstacle.placement.applyInverse(bodies), kWidestFace * thickness);
  Part& part = parts.emplace_back(
      Part{countOf(rest), countOf(mesh.positions), mesh.triangles, false, static_cast<float>(friction)});
  part.group = countOf(parts) - 1;
  part.deforms = obstacle.deformation.has_value();
  for (Triangle& element : part.elements) {
    for (int& i : element) i += part.first;
  }
  const bool round = obstacle.shape == Shape::Sphere || obstacle.shape == Shape::Capsule;
  for (const Vec3d& p : mesh.positions) {
    add(obstacle.placement.turn(p), 0, 0, round ? obstacle.radius : 0);
    obstacleVertices.push_back(obstacle.placement.apply(p));
  }
}

Vec3d originFor(const Bounds& bounds) {
  int exponent = 0;
  std::frexp(bounds.longestSide() / 8, &exponent);
  const double grid = std::ldexp(1.0, std::min(exponent, 0));
  const auto rounded = [&](double value) { return std::round(value / grid) * grid; };
  return {rounded(bounds.centre().x), rounded(bounds.centre().y), rounded(bounds.centre().z)};
}

}  // namespace pleat::realtime
