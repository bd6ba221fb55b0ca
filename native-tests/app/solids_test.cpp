// Loading soft and rigid bodies.
#include <catch2/catch.hpp>
#include <numbers>

#include "geometry/moments.hpp"
#include "geometry/topology.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"
#include "support/textbook.hpp"

namespace pleat {
namespace {

using Catch::Contains;

/// The tetrahedron between the origin and the three unit points, with one vertex given twice.
const std::string kWedge =
    R"("mesh": {"positions": [0,0,0, 1,0,0, 0,1,0, 0,0,1, 1,0,0], "triangles": [0,2,1, 0,4,3, 0,3,2, 1,2,3]})";
const std::string kBox = R"("box": [0.6, 0.4, 0.2])";
const std::string kBall = R"("sphere": 0.5)";

std::string sceneOf(const std::string& type, const std::string& fields) {
  return R"({"version": 1, "solver": {"response": "none"}, "bodies": [{"type": ")" + type + "\", " + fields +
         "}]}";
}

Model bodyOf(const std::string& type, const std::string& fields, const test::Overrides& overrides = {}) {
  return test::modelFrom(sceneOf(type, fields), overrides);
}

bool isNear(const Vec3d& a, const Vec3d& b) { return norm(a - b) < 1e-9; }

TEST_CASE("a soft body has the mass and the centre of its true shape, and a closed surface") {
  const auto [shape, volume, centre] = GENERATE(table<std::string, double, Vec3d>(
      {{kBox, 0.048, {}}, {kBall, std::numbers::pi / 6, {}}, {kWedge, 1.0 / 6, {0.25, 0.25, 0.25}}}));
  CAPTURE(shape);
  const Model model =
      bodyOf("soft", shape + R"(, "scale": [-2, 1, 1], "rotation": [0, 0, 90], "position": [0, 5, 0])");
  const Moments moments = pointMoments(model.positions, model.masses);
  CHECK(moments.amount == Approx(500 * 2 * volume));
  CHECK(isNear(moments.centre, {-centre.y, 5 - 2 * centre.x, centre.z}));
  CHECK(isClosed(model.bodies[0].triangles));
  CHECK(solidMoments({model.positions, model.bodies[0].triangles}).amount ==
        Approx(2 * volume).epsilon(0.04));
}

TEST_CASE("only the surface of a soft box has vertices and a radius") {
  const Model model = bodyOf("soft", kBox + R"(, "cell": 0.1)");
  const Body& body = model.bodies[0];
  CHECK(body.particleCount == 7 * 5 * 3 + 6 * 4 * 2);
  REQUIRE(body.particleOfVertex.size() == 7 * 5 * 3 - 5 * 3);
  CHECK(model.positions[0] == Vec3d{-0.3, -0.2, -0.1});
  CHECK(body.skin.empty());
  for (int p = 0; p < body.particleCount; ++p) REQUIRE(model.radii[p] == (p < 90 ? 0.002 : 0));
}

TEST_CASE("skin keeps the input's vertices, and follows affine motion exactly") {
  const Model model = bodyOf("soft", kWedge);
  const Body& body = model.bodies[0];
  CHECK(body.particleOfVertex == std::vector{0, 1, 2, 3, 1});
  REQUIRE(body.skin.size() == 4);
  const auto moved = [&](int particle) {
    const auto [x, y, z] = model.positions[particle];
    return Vec3d{2 * x + y + 1, y - z, x + 3 * z};
  };
  for (const auto& [particle, nodes, weights] : body.skin) {
    Vec3d carried;
    for (int k = 0; k < 4; ++k) carried += moved(nodes[k]) * weights[k];
    CHECK(isNear(carried, moved(particle)));
    CHECK(model.masses[particle] == 0);
  }
}

TEST_CASE("the springs of a soft body store a solid's energy under stretch and shear") {
  const auto [shape, volume] =
      GENERATE(table<std::string, double>({{kBox, 0.048}, {kBall, std::numbers::pi / 6}}));
  const Model model =
      bodyOf("soft", shape + R"(, "cell": 0.05, "material": {"young": 3000, "poisson": 0.25})");
  const auto energyPerVolume = [&, volume = volume](const auto& strainOf) {
    double sum = 0;
    for (const auto& [ends, stiffness, damping, length] : model.bodies[0].springs) {
      sum += stiffness *
             std::pow(strainOf((model.positions[ends[1]] - model.positions[ends[0]]) / length) * length, 2) /
             2;
    }
    return sum / volume;
  };
  // Per squared strain, with a Poisson's ratio of 1/4. The surface is not quite the lattice.
  CHECK(energyPerVolume([](const Vec3d& n) { return n.x * n.x - (n.y * n.y + n.z * n.z) / 4; }) ==
        Approx(3000.0 / 2).epsilon(0.06));
  CHECK(energyPerVolume([](const Vec3d& n) { return n.x * n.y; }) == Approx(3000 / 2.5 / 2).epsilon(0.06));
}

/// How far vertex 0, at the bottom, comes to rest below its start.
double sagOf(const std::string& fields) {
  Runner runner = test::start(sceneOf("soft", R"("box": [0.1, 0.4, 0.1], "cell": 0.05,
      "material": {"young": 1e5, "poisson": 0.25, "drag": 60}, )" +
                                                  fields));
  test::advance(runner, 40);
  return -0.2 - runner.positions()[1];
}

TEST_CASE("a hanging soft bar lengthens as theory says, and less with struts") {
  const std::string pinned = R"("pins": [{"box": [[-1, 0.2, -1], [1, 1, 1]]}])";
  const double sag = sagOf(pinned);
  // It is stiffer than the formula, since it is two cells wide and cannot narrow at the pin.
  CHECK(sag == Approx(500 * 9.81 * 0.4 * 0.4 / 2e5).epsilon(0.15));
  CHECK(sagOf(pinned + R"(, "struts": 1e4)") < sag / 2);
}

TEST_CASE("anchors carry a soft body's weight") {
  constexpr double kOuterNodes = 3 * 9 * 3 - 7;
  CHECK(sagOf(R"("anchors": 20)") == Approx(2 * 9.81 / (20 * kOuterNodes)).epsilon(0.02));
}

TEST_CASE("pins and points on skin act on the nodes that carry it") {
  const Model model = bodyOf("soft", kWedge + R"(, "pins": [{"vertices": [2]}],
      "points": [{"vertices": [3], "mass": 7, "velocity": [1, 2, 3]}])");
  CHECK_THAT(model.pins[0].particles,
             Catch::UnorderedEquals(
                 std::vector(model.bodies[0].skin[2].nodes.begin(), model.bodies[0].skin[2].nodes.end())));
  CHECK(model.pins[0].keyframes.pivot == Vec3d{0, 1, 0});
  CHECK(pointMoments(model.positions, model.masses).amount == Approx(500.0 / 6 + 7));
  CHECK(isNear(model.velocities[3], {1, 2, 3}));
  CHECK_FALSE(test::start(sceneOf("soft", kWedge)).apply(GrabVertex{3, {0, 0, 2}}));
}

TEST_CASE("a pin's box holds the inner nodes too") {
  const Model model =
      bodyOf("soft", kBox + R"(, "cell": 0.1, "pins": [{"box": [[0.2, -1, -1], [1, 1, 1]]}])");
  CHECK(model.pins[0].particles.size() == 2 * 5 * 3 + 4 * 2);
}

TEST_CASE("a scanned mesh gets a coarse cage with no very light node") {
  const auto path = test::sharedPath("data/meshes/spot_triangulated.obj");
  if (!path) return;
  const Model model = bodyOf("soft", R"("mesh": ")" + path->generic_string() + "\"");
  const Body& body = model.bodies[0];
  REQUIRE(body.skin.size() == 2930);
  const Moments solid = solidMoments({model.positions, body.triangles});
  const Moments nodes = pointMoments(model.positions, model.masses);
  CHECK(nodes.amount == Approx(500 * solid.amount));
  CHECK(isNear(nodes.centre, solid.centre));
  CHECK(nodes.inertia()[0].x == Approx(500 * solid.inertia()[0].x).epsilon(0.15));
  const auto [least, most] = std::ranges::minmax(std::span(model.masses).subspan(2930));
  CHECK(least > most / 300);  // A tenth of one tetrahedron, against 24 full ones.
}

TEST_CASE("a rigid body has the inertia of its shape") {
  // For a mass of 12: the diagonal, then the xy entry.
  const auto [shape, centre, diagonal, xy] = GENERATE(table<std::string, Vec3d, Vec3d, double>({
      {kBox, {}, {0.2, 0.4, 0.52}, 0},
      {kBox + R"(, "rotation": [0, 0, 45], "position": [7, 8, 9])", {7, 8, 9}, {0.3, 0.3, 0.52}, -0.1},
      {kBall, {}, {1.2, 1.2, 1.2}, 0},
      {kBall + R"(, "scale": [2, 1, 1])", {}, {1.2, 3, 3}, 0},
      {kWedge, {0.25, 0.25, 0.25}, {0.9, 0.9, 0.9}, 0.15},
      {kWedge + R"(, "scale": [-1, 1, 1])", {-0.25, 0.25, 0.25}, {0.9, 0.9, 0.9}, -0.15},
  }));
  CAPTURE(shape);
  const Model model = bodyOf("rigid", shape + R"(, "mass": 12)");
  const RigidMass& rigid = model.bodies[0].rigid.value();
  CHECK(isNear(rigid.centre, centre));
  CHECK(isNear({rigid.inertia[0].x, rigid.inertia[1].y, rigid.inertia[2].z}, diagonal));
  CHECK(rigid.inertia[0].y == Approx(xy).margin(1e-12));
  CHECK(rigid.sphereRadius.has_value() == (shape == kBall));
  CHECK(pointMoments(model.positions, model.masses).amount == Approx(12));
  CHECK_FALSE(model.bodies[0].selfCollision);
}

TEST_CASE("a rigid body takes its spin, and its points, as a whole") {
  const Model spun = bodyOf("rigid", kBox + R"(, "velocity": [1, 0, 0], "spin": [0, 0, 180])");
  CHECK(spun.bodies[0].rigid->mass == Approx(500 * 0.048));
  CHECK(isNear(spun.velocities[0], {1 + 0.2 * std::numbers::pi, -0.3 * std::numbers::pi, 0}));

  const Model loaded = bodyOf("rigid", kBox + R"(, "mass": 12, "points": [{"vertices": [7], "mass": 12},
      {"vertices": [0, 1, 2, 3, 4, 5, 6, 7], "velocity": [0, 2, 0]}])");
  const RigidMass& rigid = loaded.bodies[0].rigid.value();
  CHECK(rigid.mass == 24);
  CHECK(isNear(rigid.centre, {0.15, 0.1, 0.05}));
  CHECK(rigid.inertia[0].x == Approx(0.2 + 6 * (0.04 + 0.01)));
  CHECK(isNear(rigid.velocity, {0, 2, 0}));
  CHECK(isNear(rigid.spin, {}));
}

TEST_CASE("a mesh that is inside out is mended, with a warning") {
  const Scene scene = test::sceneFrom(sceneOf(GENERATE("soft", "rigid"), kWedge),
                                      {"bodies.0.mesh.triangles=[0,1,2, 0,3,1, 0,2,3, 1,3,2]"});
  CHECK(scene.model.bodies[0].faces[0] == Triangle{0, 2, 1});
  CHECK_THAT(scene.warnings.back(), Contains("pointed inwards"));
}

TEST_CASE("bad solids are refused with the place and the cause") {
  const auto [fields, change, message] = GENERATE(table<std::string, std::string, std::string>({
      {kWedge, "mesh.triangles=[0,2,1, 0,1,3, 0,3,2]", "bodies.0.mesh: is not closed"},
      {kWedge, "mesh.positions.11=1e-12", "bodies.0.mesh: "},
      {kWedge, "cell=0.01", "bodies.0.cell: brings the scene to"},
      {kBall, "cell=1e-6", "bodies.0.cell: makes 1e+06 cells along one side"},
      {kBox, "cell=0.001", "cells; the limit is 50000"},
      {kBox, "sphere=1", "bodies.0: needs exactly one of"},
      {kBox, "scale=1e-9", "bodies.0.scale: makes a size of"},
      {kBox, "material.stretch=1", "bodies.0.material.stretch: unknown key"},
      {kBox, "color=red", R"(bodies.0.color: must be like "#d9553f")"},
  }));
  CHECK_THROWS_WITH(bodyOf("soft", fields, {"bodies.0." + change}), Contains(message));
}

TEST_CASE("a body wholly inside a solid one counts as a crossing") {
  const std::string outer = GENERATE("soft", "rigid");
  const auto crossingsAt = [&](const std::string& x) {
    return test::start(sceneOf(outer, kBall),
                       {R"(bodies.1={"type": "cable", "path": [[0, 0, 0], [0.1, 0, 0]]})",
                        "bodies.1.position=[" + x + ", 0.01, 0.02]"})
        .countCrossings();
  };
  CHECK(crossingsAt("0") == 1);
  CHECK(crossingsAt("0.6") == 0);
}

TEST_CASE("a rope that is joined to a solid's corner is not inside it") {
  const std::string scene = sceneOf("rigid", kBox);
  CHECK(test::start(scene, {R"(bodies.1={"type": "cable", "path": [[-0.3, -0.2, -0.1], [-1, -1, -1]]})",
                            R"(joins=[{"bodies": [0, 1], "pairs": [[0, 0]]}])"})
            .countCrossings() == 0);
}

}  // namespace
}  // namespace pleat
