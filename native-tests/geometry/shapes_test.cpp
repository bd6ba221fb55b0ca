#include "geometry/shapes.hpp"

#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "geometry/topology.hpp"

namespace pleat {
namespace {

double signedVolume(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    sum += dot(mesh.positions[a], cross(mesh.positions[b], mesh.positions[c]));
  }
  return sum / 6;
}

TEST_CASE("a box is closed and faces outwards") {
  const Mesh box = boxMesh({1, 2, 3});
  CHECK(isClosed(box.triangles));
  CHECK_FALSE(isClosed(std::span(box.triangles).subspan(1)));
  CHECK(signedVolume(box) == Approx(6));
}

TEST_CASE("a cylinder's prism is the polygon drawn round its circle") {
  const int sides = GENERATE(3, 8, 25);
  const Mesh prism = cylinderMesh(0.5, 2, sides);
  CHECK(isClosed(prism.triangles));
  CHECK(signedVolume(prism) == Approx(2 * sides * 0.25 * std::tan(std::numbers::pi / sides)));
}

}  // namespace
}  // namespace pleat
