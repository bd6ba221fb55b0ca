#include "geometry/shapes.hpp"

#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>
#include <set>

namespace pleat {
namespace {

double signedVolume(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    sum += dot(mesh.positions[a], cross(mesh.positions[b], mesh.positions[c]));
  }
  return sum / 6;
}

bool isClosed(const Mesh& mesh) {
  std::set<Edge> edges;
  for (const auto& [a, b, c] : mesh.triangles) edges.insert({{a, b}, {b, c}, {c, a}});
  for (const auto& [from, to] : edges) {
    if (!edges.contains({to, from})) return false;
  }
  return edges.size() == 3 * mesh.triangles.size();
}

TEST_CASE("a box is closed and faces outwards") {
  const Mesh box = boxMesh({1, 2, 3});
  CHECK(isClosed(box));
  CHECK(signedVolume(box) == Approx(6));
}

TEST_CASE("a cylinder's prism is the polygon drawn round its circle") {
  const int sides = GENERATE(3, 8, 25);
  const Mesh prism = cylinderMesh(0.5, 2, sides);
  CHECK(isClosed(prism));
  CHECK(signedVolume(prism) == Approx(2 * sides * 0.25 * std::tan(std::numbers::pi / sides)));
}

}  // namespace
}  // namespace pleat
