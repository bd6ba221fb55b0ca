#include "control/yard.hpp"
#include "runtime/readings.hpp"

namespace pleat::test {
namespace {

using Catch::Contains;

TEST_CASE("a hammock keeps its state and its rest shape while balls come and go") {
  Runner runner = start(kHammock, {EITHER_SOLVER()});
  advance(runner, 90);
  const double sagged = vertexOf(runner, 24).y;
  REQUIRE(sagged < 0.9);
  for (int round = 0; round < 2; ++round) {
    const std::vector<double> before = positionsOf(runner);
    const std::vector<double> speeds = runner.velocities();
    ACCEPTED(runner.add(ball("[0, 1.05, 0]")));
    CHECK(largestDifference(runner.positions(), before) == 0);
    CHECK(largestDifference(runner.velocities(), speeds) == 0);
    advanceClean(runner, 40);
    CHECK(vertexOf(runner, 24).y < sagged - 0.01);
    CHECK(runner.state().rigids[1].pose.translation.y > vertexOf(runner, 24).y);
    ACCEPTED(runner.remove("ball"));
    advance(runner, 70);
    CHECK(vertexOf(runner, 24).y == Approx(sagged).margin(0.005));
  }
}

TEST_CASE("what comes and goes far away leaves the other bodies' bits alone") {
  Runner alone = start(kHammock);
  Runner visited = start(kHammock);
  advance(alone, 30);
  advance(visited, 10);
  ACCEPTED(visited.add(ball("[9, 0.2, 0]")));
  advance(visited, 10);
  ACCEPTED(visited.remove(1));
  advance(visited, 10);
  CHECK(positionsOf(visited) == positionsOf(alone));
}

TEST_CASE("what would be across something is refused, with both named, and changes nothing") {
  Runner runner = start(kHammock, {EITHER_SOLVER()});
  ACCEPTED(runner.add(
      R"({"bodies": [{"type": "rigid", "name": "crate", "box": [1, 1, 1], "position": [3, 0.51, 0]}]})"));
  advance(runner, 40);
  const std::string before = runner.save();
  const std::string low = "[0, " + std::to_string(vertexOf(runner, 24).y) + ", 0]";
  const auto refusal = [&](const std::string& parts) { return refusalOf(runner.add(parts)); };
  CHECK(refusal(ball(low)) == R"(cannot add: "ball" would be across "hammock")");
  CHECK(refusal(ball("[9, 0.05, 0]")) == R"(cannot add: "ball" would be across "floor")");
  CHECK(refusal(ball("[3, 0.5, 0]")) == R"(cannot add: "ball" would be across "crate")");
  CHECK(refusal(R"({"obstacles": [{"type": "sphere", "name": "rock", "radius": 0.1, "position": )" + low +
                "}]}") == R"(cannot add: "rock" would be across "hammock")");
  CHECK(refusal(R"({"bodies": [{"type": "cloth", "name": "knot", "position": [9, 9, 9], "mesh": {"positions":
          [0,0,0, 1,0,0, 0,0,1, 0.2,-1,0.2, 0.2,1,0.2, 0.3,1,0.3], "triangles": [0,1,2, 3,4,5]}}]})") ==
        R"(cannot add: "knot" would be across itself)");
  CHECK_THAT(refusal(R"({"bodies": [{"type": "rigid", "name": "a", "sphere": 1, "position": [9, 9, 9]},
                                    {"type": "rigid", "name": "b", "sphere": 1, "position": [9, 9, 10]}]})"),
             Contains(R"("b" would be across "a")"));
  CHECK(refusalOf(runner.teleport({{-3, 0, 0}}, std::vector<Name>{"crate"})) ==
        R"(cannot teleport: "crate" would be across "hammock")");
  CHECK(runner.save() == before);
  // Where the hammock started, there is room now.
  ACCEPTED(runner.add(ball("[0, 1.03, 0]")));
}

TEST_CASE("a ball is refused where only its true sphere, and none of its faces, reaches the cloth") {
  Runner runner = start(
      R"({"version": 1, "gravity": [0, 0, 0], "bodies": [{"type": "rigid", "name": "globe", "sphere": 2}]})");
  const Body& globe = runner.model().bodies[0];
  Vec3d middle;
  for (const int corner : globe.triangles[0]) middle += runner.model().positions[corner] / 3;
  REQUIRE(norm(middle) < 1.98);
  const Vec3d at = middle * (1.995 / norm(middle));
  const MeshArrays speck{{at.x, at.y, at.z, at.x + 0.003, at.y, at.z, at.x, at.y + 0.003, at.z}, {0, 1, 2}};
  advance(runner, GENERATE(0, 1));
  CHECK(refusalOf(runner.add(R"({"bodies": [{"type": "cloth", "name": "speck", "mesh": "m"}]})",
                             {{"m", speck}})) == R"(cannot add: "speck" would be across "globe")");
}

TEST_CASE("a box that is added exactly on another is lifted off it, and the other stays") {
  Runner runner = start(R"({"version": 1, "obstacles": [{"type": "plane"}],
                            "bodies": [{"type": "rigid", "box": [1, 1, 1], "position": [0, 0.502, 0]}]})",
                        {EITHER_SOLVER()});
  const std::vector<double> before = positionsOf(runner);
  ACCEPTED(
      runner.add(R"({"bodies": [{"type": "rigid", "box": [0.5, 0.5, 0.5], "position": [0.1, 1.252, 0]}]})"));
  CHECK(largestDifference(runner.positions(), before) == 0);
  advanceClean(runner, 20);
  CHECK(rigidPoseOf(1, runner.model(), runner.state())->position[1] == Approx(1.255).margin(0.004));
}

TEST_CASE("bad calls are refused by their place and cause, and change nothing") {
  Runner runner = start(kHammock, {EITHER_SOLVER()});
  advance(runner, 3);
  const std::string before = runner.save();
  CHECK_THAT(refusalOf(runner.add("[")), Contains("not valid JSON"));
  CHECK_THAT(refusalOf(runner.add("[]")), Contains("needs a JSON object"));
  CHECK_THAT(refusalOf(runner.add(R"({"bodies": 3})")), Contains("bodies: must be a list"));
  CHECK_THAT(refusalOf(runner.add(R"({"bodys": []})")), Contains(R"(did you mean "bodies")"));
  CHECK_THAT(
      refusalOf(runner.add(
          R"({"obstacles": [{"type": "sphere", "position": [5, 5, 5]}], "bodies": [{"type": "rigid", "sphere": -1}]})")),
      Contains("cannot add: bodies.0.sphere: must be"));
  CHECK_THAT(refusalOf(runner.add(ball("[5, 5, 5]", R"("name": "left")"))), Contains(R"("left" is in use)"));
  CHECK_THAT(refusalOf(runner.add(R"({"bodies": [{"type": "cloth", "mesh": "m"}]})",
                                  {{"m", {{0, 0, NAN}, {0, 0, 0}}}})),
             Contains("not finite"));
  CHECK_THAT(refusalOf(runner.remove("hamock")), Contains(R"(did you mean "hammock")"));
  CHECK_THAT(refusalOf(runner.remove(1)), Contains("the scene has 1 body"));
  CHECK_THAT(refusalOf(runner.attach("floor", "{}")), Contains("no body is called"));
  CHECK_THAT(refusalOf(runner.attach(0, R"({"vertices": [0]})")), Contains("other pins hold"));
  CHECK_THAT(refusalOf(runner.attach(0, R"({"vertices": [49]})")), Contains("from 0 to 48"));
  CHECK_THAT(refusalOf(runner.set("fps", "30")), Contains("a running scene can change"));
  CHECK_THAT(refusalOf(runner.set("gravity", "[0, 1]")), Contains("three numbers"));
  CHECK_THAT(refusalOf(runner.set("bodies.0.material.density", "-1")), Contains("material.density: must be"));
  CHECK_THAT(refusalOf(runner.set("bodies.1.material.density", "1")), Contains("1 body"));
  CHECK_THAT(refusalOf(runner.setVelocity(0, {NAN, 0, 0})), Contains("must be finite"));
  CHECK_THAT(refusalOf(runner.teleport({{}, {0, 0, 0, 0}})), Contains("quaternion"));
  CHECK_THAT(refusalOf(runner.teleport({}, std::vector<Name>{"left"})), Contains("goes with its body"));
  CHECK_THAT(refusalOf(runner.grab("hammock", 49, {})), Contains("it has 49 vertices"));
  CHECK(runner.save() == before);
}

TEST_CASE("when the first body goes, the others keep their names, pins, joins and the hand that holds them") {
  const std::string solver = EITHER_SOLVER();
  const std::string rope =
      R"({"type": "cable", "name": "rope", "path": [[3, 2, 0], [3, 1.5, 0]], "vertices": 5,
                              "pins": [{"vertices": [0]}]})";
  Runner runner = start(kHammock, {solver});
  Result<AddedNames> names =
      runner.add(R"({"bodies": [)" + rope +
                 R"(, {"type": "rigid", "box": [0.1, 0.1, 0.1], "mass": 0.1, "position": [3.05, 1.45, 0.05]}],
                                        "joins": [{"bodies": [1, 2], "pairs": [[4, 2]]}]})");
  ACCEPTED(names);
  CHECK(names->bodies == std::vector<std::string>{"rope", "body-2"});
  CHECK(names->joins == std::vector<std::string>{"joins.0"});
  ACCEPTED(runner.grab("body-2", 0, {3.6, 1.8, 0}));
  advance(runner, 5);
  ACCEPTED(runner.remove("hammock"));
  advance(runner, 30);
  CHECK(runner.model().bodies[1].name == "body-2");
  CHECK(runner.model().pins.size() == 1);
  CHECK(norm(vertexOf(runner, 0) - Vec3d{3, 2, 0}) < 1e-6);
  CHECK(norm(vertexOf(runner, 4) - vertexOf(runner, 5 + 2)) < 0.005);
  CHECK(vertexOf(runner, 5).x > 3.3);

  const Runner shared = start(runner.sceneJson());
  CHECK(shared.model().bodies[1].name == "body-2");
  CHECK(shared.model().joins[0].ends[1].particles == runner.model().joins[0].ends[1].particles);
}

TEST_CASE("a ball falls when its join is removed, or the rope that it hangs from, and nothing crosses") {
  Runner runner = start(R"({"version": 1, "bodies": [{"type": "rigid", "sphere": 0.1, "mass": 0.1}]})",
                        {EITHER_SOLVER()});
  const Vec3d top = vertexOf(runner, 0);
  const auto text = [](const Vec3d& p) {
    return "[" + std::to_string(p.x) + "," + std::to_string(p.y) + "," + std::to_string(p.z) + "]";
  };
  ACCEPTED(runner.add(R"({"bodies": [{"type": "cable", "name": "rope", "path": [)" + text(top * 0.99) + ", " +
                      text(top * 4) + R"(], "vertices": 4, "pins": [{"vertices": [3]}]}],
                      "joins": [{"name": "knot", "bodies": [0, "rope"], "pairs": [[0, 0]]}]})"));
  advanceClean(runner, 20);
  REQUIRE(runner.state().rigids[0].pose.translation.y > -0.3);
  ACCEPTED(runner.remove(GENERATE(as<std::string>{}, "knot", "rope")));
  CHECK_THAT(refusalOf(runner.remove("knot")), Contains("nothing is called"));
  advanceClean(runner, 45);
  CHECK(runner.state().rigids[0].pose.translation.y < -1.5);
  CHECK(runner.model().joins.empty());
}

TEST_CASE("an obstacle's keyframes count from when it is added, and events follow their obstacles") {
  Runner runner =
      start(kHammock,
            {EITHER_SOLVER(), R"(obstacles.1={"type": "sphere", "position": [9, 9, 9]})",
             R"(events=[{"time": 9, "set": {"obstacles.0.friction": 0.1, "obstacles.1.friction": 0.2}}])"});
  advance(runner, 30);
  ACCEPTED(runner.add(
      R"({"obstacles": [{"type": "box", "name": "lift", "size": [0.3, 0.1, 0.3], "position": [0, 0.5, 0],
                                        "keyframes": [{"time": 0.5, "translation": [0, 0.5, 0]}]}]})"));
  ACCEPTED(runner.remove("floor"));
  advanceClean(runner, 15);
  CHECK(runner.state().obstaclePoses[1].translation.y == Approx(0.25));
  advanceClean(runner, 15);
  CHECK(vertexOf(runner, 24).y > 1.05);
  const std::vector<std::optional<double>> frictions{0.2, std::nullopt};
  CHECK(runner.model().events[0].conditions.obstacleFrictions == frictions);
  CHECK(start(runner.sceneJson()).model().events[0].conditions.obstacleFrictions == frictions);
}

TEST_CASE("a scene can lose its last body, run on, and be given another") {
  Runner runner = start(kHammock, {EITHER_SOLVER()});
  ACCEPTED(runner.remove(0));
  advanceClean(runner, 20);
  CHECK(runner.positions().empty());
  ACCEPTED(runner.restore(runner.save()));
  ACCEPTED(runner.add(ball("[0, 0.3, 0]")));
  advanceClean(runner, 30);
  CHECK(runner.state().rigids[0].pose.translation.y == Approx(0.1).margin(0.005));
}

}  // namespace
}  // namespace pleat::test
