#include <numeric>

#include "control/yard.hpp"

namespace pleat::test {
namespace {

double weightOf(const Runner& runner) {
  return 9.81 * std::accumulate(runner.model().masses.begin(), runner.model().masses.end(), 0.0);
}

Vec3d sumOf(const SupportForces& forces) {
  return std::accumulate(forces.pins.begin(), forces.pins.end(), Vec3d{}) +
         std::accumulate(forces.obstacles.begin(), forces.obstacles.end(), Vec3d{});
}

/// As a mean over some frames, since impulses keep cloth in the textbook solver trembling.
void requireWeightIsBorne(Runner& runner) {
  constexpr int kFrames = 10;
  Vec3d sum;
  for (int frame = 0; frame < kFrames; ++frame) {
    advance(runner, 1);
    sum += sumOf(runner.forces()) / (kFrames * weightOf(runner));
    if (isRealtime(runner.model().solver))
      REQUIRE(sumOf(runner.forces()).y == Approx(-weightOf(runner)).epsilon(0.02));
  }
  CAPTURE(sum.x, sum.y, sum.z);
  CHECK(norm(sum - Vec3d{0, -1, 0}) < 0.02);
}

Simulation loaded(std::string_view scene, const LoadOptions& options = {}) {
  Result<Simulation> simulation = Simulation::load(scene, options);
  ACCEPTED(simulation);
  return std::move(*simulation);
}

TEST_CASE("a resting sheet's forces sum to its weight") {
  // It hangs; lies on the floor; lies over a box, a sphere or both and the floor; or is held and lies too.
  const Overrides place = GENERATE(Overrides{}, Overrides{"bodies.0.pins=[]", "bodies.0.position.1=0.01"},
                                   Overrides{"bodies.0.pins=[]", "bodies.0.position.1=0.11",
                                             R"(obstacles.1={"type": "box", "size": [0.5, 0.2, 0.5]})"},
                                   Overrides{"bodies.0.pins=[]", "bodies.0.position.1=0.21",
                                             R"(obstacles.1={"type": "sphere", "radius": 0.2})"},
                                   Overrides{"bodies.0.position.1=0.05"});
  Overrides overrides{EITHER_SOLVER(), "bodies.0.material.drag=8"};
  overrides.insert(overrides.end(), place.begin(), place.end());
  CAPTURE(overrides);
  Runner runner = start(kHammock, overrides);
  CHECK(sumOf(runner.forces()) == Vec3d{});
  advance(runner, 100);
  requireWeightIsBorne(runner);
}

TEST_CASE("each pin of a hammock bears half, and both solvers find the same pull between them") {
  std::vector<double> pulls;
  for (const char* solver : {"solver.response=realtime", "solver.response=bridson"}) {
    Runner runner = start(kHammock, {solver, "bodies.0.material.drag=8"});
    advance(runner, 100);
    const SupportForces forces = runner.forces();
    CHECK(forces.pins[0].y == Approx(-weightOf(runner) / 2).epsilon(0.02));
    CHECK(forces.obstacles[0] == Vec3d{});
    pulls.push_back(forces.pins[0].x);
  }
  CHECK(pulls[0] > 0.5);
  CHECK(pulls[0] == Approx(pulls[1]).epsilon(0.05));
}

TEST_CASE("every kind of body puts its weight on what holds it") {
  const std::string sheet =
      R"({"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [4, 4]}, "position": [0, 1, 0], "rotation": [90, 0, 0], )";
  const std::string body = GENERATE_REF(
      sheet + R"("material": {"springStiffness": 50, "drag": 20}, "pins": [{"vertices": [0, 3]}]})",
      sheet +
          R"("material": {"stretch": 0.5, "strainLimit": 0.02, "drag": 20}, "pins": [{"vertices": [0, 3]}]})",
      sheet + R"("material": {"drag": 20}, "pins": [{"vertices": [0, 3], "line": [1, 0, 0]}]})",
      R"({"type": "cloth", "grid": {"size": [0.1, 0.1], "vertices": [4, 4]}, "position": [0, 1, 0],
          "material": {"preset": "paper", "drag": 40}, "pins": [{"vertices": [0, 1, 2, 3, 4, 5, 6, 7]}]})",
      R"({"type": "cable", "path": [[0, 1, 0], [0, 0.5, 0]], "vertices": 6, "pins": [{"vertices": [0]}]})",
      R"({"type": "soft", "box": [0.1, 0.1, 0.1], "cell": 0.05, "position": [0, 1, 0], "material": {"young": 2e4, "drag": 40},
          "pins": [{"box": [[-1, 1.04, -1], [1, 2, 1]]}]})",
      R"({"type": "soft", "sphere": 0.1, "cell": 0.1, "position": [0, 0.103, 0], "material": {"young": 2e4, "drag": 40}})",
      R"({"type": "rigid", "box": [0.1, 0.1, 0.1], "position": [0, 0.053, 0]})",
      R"({"type": "rigid", "box": [0.1, 0.1, 0.1], "position": [0, 1, 0], "pins": [{"vertices": [2, 7]}]})");
  const std::string solver = EITHER_SOLVER();
  CAPTURE(body, solver);
  Runner runner = start(kHammock, {solver, "bodies.0=" + body});
  advance(runner, 45);
  requireWeightIsBorne(runner);
}

TEST_CASE("a ball's weight reaches the pins through the cloth, and a falling body has none") {
  Runner runner = start(kHammock, {"bodies.0.material.drag=20"});
  advance(runner, 60);
  ACCEPTED(runner.add(ball("[0, 0.97, 0]")));
  advance(runner, 240);
  requireWeightIsBorne(runner);
  const Vec3d before = sumOf(runner.forces());
  ACCEPTED(runner.restore(runner.save()));
  CHECK(sumOf(runner.forces()) == before);
  ACCEPTED(runner.remove("left"));
  ACCEPTED(runner.remove("right"));
  advance(runner, 2);
  CHECK(sumOf(runner.forces()) == Vec3d{});
}

TEST_CASE("a program reads shapes, velocities, poses, contacts and forces, and gives meshes as arrays") {
  const MeshArrays quad{{0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1}, {0, 2, 1, 1, 2, 3}};
  Simulation sim =
      loaded(R"({"version": 1, "fps": 50, "obstacles": [{"type": "plane", "name": "floor"}], "bodies": [
      {"type": "cloth", "name": "mat", "mesh": "quad", "position": [5, 0.003, 0]},
      {"type": "cable", "path": [[0, 9, 0], [1, 9, 0]], "vertices": 3},
      {"type": "rigid", "name": "top", "box": [1, 2, 3], "position": [0, 20, 0], "rotation": [0, 30, 0], "spin": [0, 150, 0]},
      {"type": "rigid", "name": "ball", "sphere": 0.1, "mass": 2, "position": [-5, 0.103, 0]}]})",
             {.overrides = {EITHER_SOLVER()}, .meshes = {{"quad", quad}}});
  const std::vector<BodyShape> bodies = sim.bodies();
  CHECK(bodies[0].name == "mat");
  CHECK(bodies[0].triangles == std::vector<std::array<int, 3>>{{0, 2, 1}, {1, 2, 3}});
  CHECK(bodies[1].segments == std::vector<std::array<int, 2>>{{0, 1}, {1, 2}});
  CHECK(bodies[2].firstVertex == 7);
  CHECK(bodies[2].vertexCount == 8);
  CHECK(sim.frameSeconds() == 0.02);

  for (int frame = 0; frame < 20; ++frame) sim.step();
  CHECK(sim.velocities()[3 * 4 + 1] == Approx(-9.81 * 0.4));
  Result<RigidPose> pose = sim.rigidPose("top");
  CHECK(pose->position[1] == Approx(20 - 9.81 * 0.4 * 0.4 / 2).margin(0.01));
  CHECK(std::abs(pose->quaternion[1]) == Approx(std::sqrt(0.5)).margin(1e-3));
  CHECK_THAT(refusalOf(sim.rigidPose("mat")), Catch::Contains("not rigid"));

  const std::vector<ContactPoint> contacts = sim.contacts();
  CHECK(std::ranges::count(contacts, 0, &ContactPoint::body) == 4);
  CHECK(std::ranges::count(contacts, 3, &ContactPoint::body) >= 1);
  for (const auto& [body, other, otherIsObstacle, position, normal] : contacts) {
    CHECK((otherIsObstacle && other == 0 && (body == 0 || body == 3)));
    CHECK(position[1] == Approx(0.001).margin(0.001));
    CHECK(position[0] == Approx(body == 0 ? 5.5 : -5).margin(body == 0 ? 0.501 : 0.04));
    CHECK(normal[1] == Approx(1));
  }
  CHECK(sim.forces().at("floor")[1] == Approx(-9.81 * 2.2).epsilon(0.02));
}

TEST_CASE("a contact between two bodies names both, with its normal from the later to the earlier") {
  Runner runner = start(R"({"version": 1, "obstacles": [{"type": "plane"}], "bodies": [
      {"type": "rigid", "box": [1, 0.2, 1], "position": [0, 0.102, 0]},
      {"type": "cloth", "grid": {"size": [0.2, 0.2], "vertices": [2, 2]}, "position": [0.3, 0.21, 0]}]})",
                        {EITHER_SOLVER()});
  advance(runner, 20);
  int between = 0;
  for (const auto& [body, other, otherIsObstacle, position, normal] : runner.contacts()) {
    if (otherIsObstacle) continue;
    ++between;
    CHECK((body == 0 && other == 1));
    CHECK(normal[1] == Approx(-1).margin(0.01));
    CHECK(position[1] == Approx(0.204).margin(0.004));
  }
  CHECK(between >= 4);
}

TEST_CASE("a corner that has left a sheet is no contact, though the solver still keeps the pair") {
  // The small sheet lands within one triangle, so every contact is half a gap from one of its corners.
  Simulation sim = loaded(R"({"version": 1, "gravity": [0, 0, 0], "contact": {"thickness": 0.002}, "bodies": [
      {"type": "cloth", "grid": {"size": [0.4, 0.4], "vertices": [2, 2]}},
      {"type": "cloth", "grid": {"size": [0.1, 0.1], "vertices": [2, 2]}, "position": [0.13, 0.003, 0],
       "velocity": [0, -0.5, 0]}]})");
  int seen = 0;
  for (int frame = 0; frame < 30; ++frame) {
    sim.step();
    const auto x = sim.positions();
    for (const ContactPoint& contact : sim.contacts()) {
      double halfGap = 1;
      for (int at = 3 * 4; at < 3 * 8; at += 3) {
        const auto& p = contact.position;
        halfGap = std::min(halfGap, norm(Vec3d{x[at] - p[0], x[at + 1] - p[1], x[at + 2] - p[2]}));
      }
      CHECK(2 * halfGap < 0.00205);  // A closed gap is within 2% of the thickness.
      ++seen;
    }
  }
  CHECK(seen > 0);
}

}  // namespace
}  // namespace pleat::test
