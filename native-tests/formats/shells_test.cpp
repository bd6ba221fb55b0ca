// The mass of a solid, however its shells are wound and wherever they lie.
#include <nlohmann/json.hpp>

#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"
#include "runtime/runner.hpp"
#include "samples.hpp"
#include "support/scenes.hpp"

namespace pleat {
namespace {

using nlohmann::json;

constexpr double kDensity = 500;  // The default.

struct Cube {
  double side;
  Vec3d centre;
  bool isInward = false;
  Vec3d mirror{1, 1, 1};  // Which changes the diagonals of its faces.
};

Scene solidOf(const std::vector<Cube>& cubes, const std::string& type = "rigid", double scaleX = 1) {
  json mesh{{"positions", json::array()}};
  for (const auto& [side, centre, isInward, mirror] : cubes) {
    const Mesh box = boxMesh({side, side, side});
    const size_t first = mesh["positions"].size() / 3;
    for (const Vec3d& p : box.positions) {
      for (int k = 0; k < 3; ++k) mesh["positions"].push_back(centre[k] + p[k] * mirror[k]);
    }
    for (Triangle face : box.triangles) {
      if (isInward != (mirror.x * mirror.y * mirror.z < 0)) std::swap(face[1], face[2]);
      for (const int corner : face) mesh["triangles"].push_back(first + corner);
    }
  }
  const json body{{"type", type}, {"mesh", mesh}, {"scale", {scaleX, 1, 1}}};
  return test::sceneFrom(json{{"version", 1}, {"bodies", {body}}}.dump());
}

double volumeOf(const Scene& scene) {
  double mass = 0;
  for (const double particle : scene.model.masses) mass += particle;
  return mass / kDensity;
}

TEST_CASE("faces of a solid that are wound against their neighbours are turned round") {
  const Scene scene = test::sceneFrom(R"({"version": 1, "bodies": [{"type": "rigid", "mesh": {
    "positions": [0,0,0, 2,0,0, 2,0,2, 0,0,2, 1,3,1], "triangles": [0,2,1, 0,2,3, 0,4,1, 1,2,4, 2,4,3, 3,4,0]}}]})");
  CHECK(scene.model.bodies[0].rigid->mass == Approx(4 * 500));
  CHECK(isClosed(scene.model.bodies[0].faces));
  CHECK(scene.warnings ==
        std::vector<std::string>{"body-0: turned 2 faces round, so that all point outwards"});
}

TEST_CASE("a shell that is inside out beside another adds to the mass") {
  const std::string type = GENERATE("rigid", "soft");
  const double scaleX = GENERATE(1, -1);
  const double side = GENERATE(0.8, 1.0, 1.5);
  CAPTURE(type, scaleX, side);
  const Scene scene = solidOf({{1, {}}, {side, {3, 0, 0}, true}}, type, scaleX);
  CHECK(volumeOf(scene) == Approx(1 + side * side * side));
  CHECK(scene.warnings == Notes{"body-0: turned 12 faces round, so that all point outwards"});
}

TEST_CASE("an inward shell inside another is a cavity") {
  const double scaleX = GENERATE(1, -1);
  const Scene hollow = solidOf({{1, {}, true}, {2, {}}}, "rigid", scaleX);
  CHECK(volumeOf(hollow) == Approx(8 - 1));
  CHECK(hollow.warnings.empty());
  CHECK(volumeOf(solidOf({{2, {}, true}, {1, {}}}, "rigid", scaleX)) == Approx(8 - 1));  // All inside out.
  CHECK(volumeOf(solidOf({{3, {}}, {2, {}, true}, {1, {}}}, "rigid", scaleX)) == Approx(27 - 8 + 1));
}

TEST_CASE("an outward shell inside another has a warning") {
  CHECK_THAT(solidOf({{2, {}}, {1, {}}}).warnings.at(0), Catch::Contains("1 shell lies inside another"));
}

TEST_CASE("shells that touch at a face, an edge or a corner weigh what they do apart") {
  const Vec3d centre =
      GENERATE(Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, -1}, Vec3d{1, 1, 0}, Vec3d{1, 1, 1});
  const Vec3d mirror = GENERATE(Vec3d{1, 1, 1}, Vec3d{-1, 1, 1}, Vec3d{1, -1, 1}, Vec3d{1, 1, -1});
  const bool isInward = GENERATE(false, true);
  CAPTURE(centre.x, centre.y, centre.z, mirror.x, mirror.y, mirror.z, isInward);
  const Scene scene = solidOf({{1, {}}, {1, centre, isInward, mirror}});
  CHECK(volumeOf(scene) == Approx(2));
  CHECK(norm(scene.model.bodies[0].rigid->centre - centre / 2) < 1e-12);
}

TEST_CASE("a block of cubes loses its inner walls, and a shell that is given twice counts once") {
  std::vector<Cube> block;
  for (const double x : {0, 1, 2}) {
    for (const double y : {0, 1}) {
      for (const double z : {0, 1}) block.push_back({1, {x, y, z}});
    }
  }
  CHECK(volumeOf(solidOf(block)) == Approx(12));
  CHECK(volumeOf(solidOf({{1, {}}, {1, {}}})) == Approx(1));
  CHECK(volumeOf(solidOf({{1, {}}, {1, {}, true}})) == Approx(1));
}

TEST_CASE("a two-sided fin stays on a solid, has no mass, and lands on the floor") {
  const std::string type = GENERATE("rigid", "soft");
  // The fin hangs from an edge of the pyramid's base.
  const std::string scene =
      R"({"version": 1, "obstacles": [{"type": "plane"}], "bodies": [{"type": ")" + type +
      R"(", "scale": 0.1, "position": [0, 0.11, 0], "mesh": {"positions": [0,0,0, 2,0,0, 2,0,2, 0,0,2, 1,3,1, 1,-1,1],
      "triangles": [0,1,2, 0,2,3, 0,4,1, 1,4,2, 2,4,3, 3,4,0, 0,1,5, 1,0,5]}}]})";
  const Scene loaded = test::sceneFrom(scene);
  CHECK(volumeOf(loaded) == Approx(0.004));
  CHECK(loaded.model.bodies[0].faces.size() == 8);
  CHECK(isClosed(loaded.model.bodies[0].faces));
  CHECK_THAT(loaded.warnings.back(), Catch::Contains("gave no mass to a sheet of 1 triangle"));

  Result<Runner> runner = Runner::load(scene);
  int contacts = 0;
  for (int frame = 0; frame < 6; ++frame) contacts += runner->step().contacts;
  CHECK(contacts > 0);  // Nothing else has reached the floor yet.
  CHECK(runner->countCrossings() == 0);

  CHECK_THROWS_WITH(test::sceneFrom(scene, {"bodies.0.mesh.triangles=[0,1,5, 1,0,5]"}),
                    Catch::Contains("encloses no volume"));
}

}  // namespace
}  // namespace pleat
