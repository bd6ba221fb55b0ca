#include <catch2/catch.hpp>
#include <numbers>
#include <random>
#include <set>

#include "geometry/cage.hpp"
#include "geometry/delaunay.hpp"
#include "geometry/moments.hpp"
#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"

namespace pleat {
namespace {

double totalVolume(const TetMesh& mesh) {
  double sum = 0;
  for (const Corners& corners : mesh.tetrahedra) sum += volumeOf(corners, mesh.nodes);
  return sum;
}

/// The least volume over the cube of the root mean square edge: 1 for a regular tetrahedron, 0 for a flat
/// one.
double worstShape(const TetMesh& mesh) {
  double worst = 1;
  for (const Corners& corners : mesh.tetrahedra) {
    double squares = 0;
    for (const auto& [a, b] : edgesOf(corners)) squares += std::pow(norm(mesh.nodes[a] - mesh.nodes[b]), 2);
    worst =
        std::min(worst, 6 * std::numbers::sqrt2 * volumeOf(corners, mesh.nodes) / std::pow(squares / 6, 1.5));
  }
  return worst;
}

/// Finds each centre in doubles, and so shares nothing with the test in `delaunay`.
int countInsideCircumspheres(const TetMesh& mesh) {
  int count = 0;
  for (const auto& [i, j, k, l] : mesh.tetrahedra) {
    const Vec3d& origin = mesh.nodes[i];
    const Vec3d a = mesh.nodes[j] - origin, b = mesh.nodes[k] - origin, c = mesh.nodes[l] - origin;
    const Vec3d toCentre = (cross(b, c) * dot(a, a) + cross(c, a) * dot(b, b) + cross(a, b) * dot(c, c)) /
                           (2 * dot(cross(a, b), c));
    for (const Vec3d& node : mesh.nodes)
      count += norm(node - origin - toCentre) < norm(toCentre) * (1 - 1e-11);
  }
  return count;
}

TEST_CASE("Delaunay tetrahedra have empty circumspheres, use every point and fill the box") {
  // On the small grid, most points share planes and spheres. The large one is as wide as is allowed.
  const int side = GENERATE(7, 40, kWidestGrid);
  CAPTURE(side);
  TetMesh mesh{boxMesh({2, 2, 2}).positions};
  for (Vec3d& corner : mesh.nodes) corner = (corner + Vec3d{1, 1, 1}) * (side / 2.0);
  std::mt19937 random(side);
  const auto next = [&] { return static_cast<double>(random() % (side + 1)); };
  while (mesh.nodes.size() < 300) {
    const Vec3d node{next(), next(), next()};
    if (std::ranges::count(mesh.nodes, node) == 0) mesh.nodes.push_back(node);
  }
  std::vector<GridPoint> points;
  for (const auto& [x, y, z] : mesh.nodes)
    points.push_back({std::llround(x), std::llround(y), std::llround(z)});
  mesh.tetrahedra = delaunay(points);

  CHECK(countInsideCircumspheres(mesh) == 0);
  CHECK(worstShape(mesh) > 0);
  CHECK(totalVolume(mesh) == Approx(std::pow(side, 3)).epsilon(1e-12));
  CHECK(withBoundaryFirst(mesh).nodes.size() == 300);
  CHECK(isClosed(boundaryOf(mesh.tetrahedra)));
}

TEST_CASE("a box is filled without slivers") {
  const CellCounts cells = GENERATE(CellCounts{1, 1, 1}, CellCounts{5, 1, 2}, CellCounts{4, 6, 2});
  const TetMesh mesh = boxTetrahedra(Vec3d{1.0 * cells[0], 1.0 * cells[1], 1.0 * cells[2]}, cells);
  const int count = cells[0] * cells[1] * cells[2];
  CHECK(std::ssize(mesh.tetrahedra) == 12 * count);
  CHECK(totalVolume(mesh) == Approx(count).epsilon(1e-12));
  CHECK(countInsideCircumspheres(mesh) == 0);
  CHECK(worstShape(mesh) > 0.66);  // Half a pyramid on the surface; inside they have 0.93.
}

TEST_CASE("a box with even counts is its own mirror image") {
  const TetMesh mesh = boxTetrahedra({4, 6, 2}, {4, 6, 2});
  const auto centres = [&](const Vec3d& mirror) {
    std::set<std::array<double, 3>> all;
    for (const auto& [a, b, c, d] : mesh.tetrahedra) {
      const Vec3d sum = mesh.nodes[a] + mesh.nodes[b] + mesh.nodes[c] + mesh.nodes[d];
      all.insert({sum.x * mirror.x, sum.y * mirror.y, sum.z * mirror.z});
    }
    return all;
  };
  for (const Vec3d& mirror : {Vec3d{-1, 1, 1}, {1, -1, 1}, {1, 1, -1}})
    CHECK(centres(mirror) == centres({1, 1, 1}));
}

TEST_CASE("a ball of any fineness is round, and has no sliver") {
  const int cells = GENERATE(range(3, 13), 25);
  CAPTURE(cells);
  const TetMesh mesh = ballTetrahedra(cells);
  const std::vector<Triangle> boundary = boundaryOf(mesh.tetrahedra);
  const int outer = countBoundaryNodes(boundary);
  CHECK(std::ssize(boundary) == 2 * outer - 4);  // One surface, without handles.
  CHECK(std::all_of(mesh.nodes.begin(), mesh.nodes.begin() + outer,
                    [](const Vec3d& node) { return std::abs(norm(node) - 1) < 1e-12; }));
  CHECK(worstShape(mesh) > 0.4);
  CHECK(totalVolume(mesh) > (1 - 2.0 / (cells * cells)) * 4 * std::numbers::pi / 3);
}

TEST_CASE("a cage's fills add up to the volume, however thin or regular the shape") {
  const auto [size, rotation] = GENERATE(table<Vec3d, Vec3d>({{{1, 1, 1}, {}},
                                                              {{1, 0.5, 0.75}, {20, 30, 40}},
                                                              {{1, 0.002, 1}, {10, 0, 5}},
                                                              {{1, 0.01, 0.01}, {0, 25, 35}}}));
  Mesh box = boxMesh(size);
  for (Vec3d& p : box.positions) p = Transform::fromDegrees(rotation, {3, 2, 1}).apply(p);
  const Cage cage = buildCage(box, 0.25);

  double volume = 0;
  std::vector<Edge> edges;
  for (size_t t = 0; t < cage.fills.size(); ++t) {
    volume += cage.fills[t] * volumeOf(cage.mesh.tetrahedra[t], cage.mesh.nodes);
    std::ranges::copy(edgesOf(cage.mesh.tetrahedra[t]), std::back_inserter(edges));
  }
  CHECK(volume == Approx(size.x * size.y * size.z).epsilon(1e-6));
  CHECK(oneVertexPerPiece(edges).size() == 1);
  CHECK(worstShape(cage.mesh) > 0.66);
  REQUIRE(cage.places.size() == 8);
  for (const Cage::Place& place : cage.places)
    CHECK(std::ranges::min(place.weights) > -0.01);  // Just outside a filled one beats inside an empty one.
}

TEST_CASE("the icosphere is closed, faces outwards and lies on the sphere") {
  const Mesh mesh = sphereMesh(2);
  CHECK(mesh.positions.size() == 162);
  CHECK(isClosed(mesh.triangles));
  for (const Vec3d& p : mesh.positions) REQUIRE(norm(p) == Approx(1).epsilon(1e-14));
  CHECK(solidMoments(mesh).amount == Approx(4 * std::numbers::pi / 3).epsilon(0.04));
}

}  // namespace
}  // namespace pleat
