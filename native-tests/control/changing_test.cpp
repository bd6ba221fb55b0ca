#include "control/yard.hpp"
#include "geometry/quaternion.hpp"
#include "runtime/readings.hpp"

namespace pleat::test {
namespace {

TEST_CASE("a pin holds vertices where they are when it is attached, until it is removed") {
  Runner runner = start(kHammock, {EITHER_SOLVER()});
  advance(runner, 20);
  const Vec3d place = vertexOf(runner, 24);
  REQUIRE(place.y < 0.95);
  Result<std::string> name = runner.attach("hammock", R"({"box": [[-0.05, 0, -0.05], [0.05, 0.95, 0.05]],
                                   "keyframes": [{"time": 0.1}, {"time": 0.3, "translation": [0, 0.2, 0]}]})");
  ACCEPTED(name);
  advance(runner, 6);
  CHECK(norm(vertexOf(runner, 24) - place) < 1e-6);
  advance(runner, 14);
  CHECK(norm(vertexOf(runner, 24) - place - Vec3d{0, 0.2, 0}) < 1e-6);
  CHECK(start(runner.sceneJson()).model().pins[2].particles == std::vector{24});

  ACCEPTED(runner.remove(*name));
  ACCEPTED(runner.remove("left"));
  advanceClean(runner, 30);
  CHECK(vertexOf(runner, 24).y < 0.8);
  CHECK(vertexOf(runner, 0).y < 0.8);
  CHECK(vertexOf(runner, 6).y == Approx(1));
  CHECK(start(runner.sceneJson()).model().pins.size() == 1);
}

TEST_CASE("a pin can take a vertex that another has let go of, or one of a rigid body") {
  Runner runner = start(kHammock, {EITHER_SOLVER(), "bodies.0.pins.0.until=0.05"});
  ACCEPTED(runner.add(ball("[5, 5, 0]", R"("spin": [0, 0, 90])")));
  advance(runner, 10);
  const Vec3d corner = vertexOf(runner, 0);
  const Vec3d onBall = vertexOf(runner, 49);
  REQUIRE(corner.y < 0.99);
  ACCEPTED(runner.attach(0, R"({"vertices": [0]})"));
  ACCEPTED(runner.attach(1, R"({"vertices": [0]})"));
  advance(runner, 20);
  CHECK(norm(vertexOf(runner, 0) - corner) < 1e-6);
  CHECK(norm(vertexOf(runner, 49) - onBall) < 0.002);
}

TEST_CASE("a material that is set gives the sag of a scene that starts with it") {
  const std::string solver = EITHER_SOLVER();
  Runner runner = start(kHammock, {solver});
  advance(runner, 30);
  ACCEPTED(runner.set("bodies.hammock.material.stretch", "200"));
  ACCEPTED(runner.set("bodies.0.material.density", "2"));
  advance(runner, 120);
  Runner loaded = start(runner.sceneJson());
  Runner unchanged = start(kHammock, {solver});
  advance(loaded, 150);
  advance(unchanged, 90);
  CHECK(loaded.model().masses == runner.model().masses);
  CHECK(vertexOf(runner, 24).y == Approx(vertexOf(loaded, 24).y).margin(0.003));
  CHECK(vertexOf(runner, 24).y < vertexOf(unchanged, 24).y - 0.02);
}

TEST_CASE("a soft body that is not the first takes a new stiffness") {
  Runner runner = start(kHammock);
  ACCEPTED(runner.add(
      R"({"bodies": [{"type": "soft", "box": [0.2, 0.2, 0.2], "cell": 0.1, "position": [3, 1, 0]}]})"));
  const Spring before = runner.model().bodies[1].springs[0];
  ACCEPTED(runner.set("bodies.1.material.young", "2e5"));
  CHECK(runner.model().bodies[1].springs[0].ends == before.ends);
  CHECK(runner.model().bodies[1].springs[0].stiffness == Approx(2 * before.stiffness));
}

TEST_CASE("gravity, wind and friction that are set hold over later events, and are in the document") {
  Runner runner =
      start(kHammock, {EITHER_SOLVER(), R"(events=[{"time": 0.1, "set": {"contact.friction": 1}}])"});
  ACCEPTED(runner.set("gravity.1", "0"));
  ACCEPTED(runner.set("obstacles.floor.friction", "0.7"));
  advance(runner, 10);
  CHECK(vertexOf(runner, 24).y == Approx(1));
  ACCEPTED(runner.set("wind", R"({"velocity": [0, 3, 0]})"));
  advance(runner, 10);
  CHECK(vertexOf(runner, 24).y > 1.02);
  CHECK(start(runner.sceneJson()).model().wind->velocity.y == 3);
  ACCEPTED(runner.set("wind", "null"));
  const Conditions now = conditionsAt(runner.model(), 20);
  CHECK(!now.wind);
  CHECK(now.friction == 1);
  CHECK(now.obstacleFrictions[0] == 0.7);
  CHECK(start(runner.sceneJson()).model().gravity == Vec3d{});
}

TEST_CASE("a body goes on at the velocity that it is given, without its spin") {
  Runner runner =
      start(kHammock, {EITHER_SOLVER(), "gravity=[0,0,0]", "bodies.0.pins=[]", "bodies.0.material={}"});
  ACCEPTED(runner.add(ball("[5, 5, 0]", R"("spin": [0, 0, 90])")));
  advance(runner, 5);
  const Vec3d onBall = vertexOf(runner, 49);
  ACCEPTED(runner.setVelocity("hammock", {0, 0, 3}));
  ACCEPTED(runner.setVelocity(1, {6, 0, 0}));
  advance(runner, 10);
  CHECK(norm(vertexOf(runner, 24) - Vec3d{0, 1, 0.5}) < 1e-4);
  CHECK(norm(vertexOf(runner, 49) - onBall - Vec3d{1, 0, 0}) < 1e-4);
  CHECK(runner.velocities()[3 * 24 + 2] == Approx(3).margin(1e-3));
}

TEST_CASE("a scene that is teleported goes on as it would have, with its keyframes") {
  // The arm turns about x, which the teleport turns too.
  const Overrides overrides{
      EITHER_SOLVER(),
      R"(bodies.0.pins.0.keyframes=[{"time": 1, "translation": [0.2, 0, 0], "rotation": [20, 0, 0]}])",
      R"(obstacles.1={"type": "capsule", "name": "arm", "radius": 0.05, "length": 0.4, "position": [2, 1, 0],
                                "keyframes": [{"time": 1, "translation": [0.3, 0, 0], "rotation": [80, 0, 0]}]})",
      R"(bodies.1={"type": "rigid", "box": [0.1, 0.2, 0.3], "position": [-3, 9, 0], "velocity": [1, 0, 0], "spin": [90, 40, 0]})"};
  Runner stayed = start(kHammock, overrides);
  Runner moved = start(kHammock, overrides);
  const RigidPose move{{100, 3, -20}, {0, 0.6, 0, 0.8}};
  const Transform transform{fromQuaternion(move.quaternion)->axes, toVec(move.position)};
  advance(stayed, 30);
  advance(moved, 10);
  ACCEPTED(moved.teleport(move));
  advanceClean(moved, 20);
  double error = 0;
  for (int i = 0; i < 49 + 8; ++i)
    error = std::max(error, norm(vertexOf(moved, i) - transform.apply(vertexOf(stayed, i))));
  CHECK(error < 0.002);
  const auto tipOfArm = [](const Runner& runner) {
    const Obstacle& arm = runner.model().obstacles[1];
    return (arm.keyframes.transform(runner.state().obstaclePoses[1]) * arm.placement).apply({0, 1, 0});
  };
  CHECK(norm(tipOfArm(moved) - transform.apply(tipOfArm(stayed))) < 1e-9);

  // Poses are still in the world's terms.
  ACCEPTED(moved.apply(SetPose{"arm", {0, 50, 0}, {0, 0, 0.6, 0.8}}));
  advance(moved, 1);
  CHECK(norm(tipOfArm(moved) - Vec3d{-0.96, 50.28, 0}) < 1e-9);
}

TEST_CASE("a teleport sweeps nothing, where a pose that is given does") {
  const Overrides overrides{
      EITHER_SOLVER(), "gravity=[0,0,0]",
      R"(obstacles.1={"type": "box", "name": "figure", "size": [0.3, 0.3, 0.3], "position": [0, 0.7, 0], "keyframes": [{"time": 0}]})"};
  Runner runner = start(kHammock, overrides);
  advance(runner, 2);
  const std::string before = runner.save();
  ACCEPTED(runner.teleport({{0, 1, 0}}, std::vector<Name>{"figure"}));
  advanceClean(runner, 3);
  CHECK(vertexOf(runner, 24).y == Approx(1));
  ACCEPTED(runner.restore(before));
  ACCEPTED(runner.apply(SetPose{"figure", {0, 0.9, 0}}));
  advanceClean(runner, 3);
  CHECK(vertexOf(runner, 24).y > 1.04);
}

TEST_CASE("bodies that are joined are teleported together or not at all") {
  Runner runner = start(kHammock);
  ACCEPTED(runner.add(ball("[0, 2, 0]")));
  ACCEPTED(runner.add(R"({"joins": [{"bodies": ["ball", "hammock"], "pairs": [[0, 24]], "stiffness": 1}]})"));
  CHECK(refusalOf(runner.teleport({{0, 1, 0}}, std::vector<Name>{"ball"})) ==
        R"(cannot teleport: "ball" is joined to "hammock"; move both or neither)");
  ACCEPTED(runner.teleport({{0, 1, 0}}, std::vector<Name>{"ball", 0}));
  advance(runner, 5);
  CHECK(vertexOf(runner, 0).y == Approx(2));
}

TEST_CASE("pins that follow an obstacle bind to it where it has got to, and are teleported with it") {
  const std::string deforms = GENERATE(as<std::string>{}, "true", "false");
  Runner runner =
      start(kHammock,
            {EITHER_SOLVER(), R"(obstacles.1={"type": "mesh", "name": "figure", "deforms": )" + deforms + R"(,
      "mesh": {"positions": [5,1,-1, 5,1,1, 7,1,0], "triangles": [0,1,2]}, "keyframes": [{"time": 1, "translation": [0, 1, 0]}]})"});
  advance(runner, 6);
  ACCEPTED(runner.add(
      R"({"bodies": [{"type": "cloth", "name": "cape", "grid": {"size": [0.2, 0.2], "vertices": [2, 2]},
      "position": [5.5, 1.2, 0], "pins": [{"vertices": [0, 1], "follow": "figure"}]}]})"));
  ACCEPTED(runner.attach("cape", R"({"vertices": [2], "follow": "figure"})"));
  advanceClean(runner, 6);
  CHECK(norm(vertexOf(runner, 49) - Vec3d{5.4, 1.3, -0.1}) < 1e-4);
  CHECK(norm(vertexOf(runner, 51) - Vec3d{5.4, 1.3, 0.1}) < 1e-4);

  const RigidPose move{{0, 3, 0}, {0, 1, 0, 0}};
  CHECK_THAT(refusalOf(runner.teleport(move, std::vector<Name>{"figure"})),
             Catch::Contains(R"("cape" is pinned to "figure")"));
  CHECK_THAT(refusalOf(runner.remove("figure")), Catch::Contains("follows it"));
  ACCEPTED(runner.teleport(move, std::vector<Name>{"figure", "cape"}));
  ACCEPTED(runner.remove("floor"));
  advanceClean(runner, 6);
  CHECK(norm(vertexOf(runner, 49) - Vec3d{-5.4, 4.4, 0.1}) < 1e-4);
  CHECK(runner.warnings().empty());
}

}  // namespace
}  // namespace pleat::test
