#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/random_scene.hpp"
#include "support/rough_ride.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

void hold(Trial& trial, int particle, const Vec3d& target, int frames) {
  for (; frames > 0; --frames) trial.step(Grab{particle, target});
}

TEST_CASE("a hand lifts a sheet to where it is") {
  const int side = GENERATE(5, 40);
  Trial trial(modelOf({sheet(0.6, 0.6, side, side, 0.002)}, {floorPlane()}));
  hold(trial, 0, {0, 1.2, 0}, 120);
  CHECK(norm(trial.x()[0] - Vec3d{0, 1.2, 0}) < 0.01);
  CHECK(trial.lowest() > 0.2);
  CHECK(trial.stretch() < 0.1);
}

TEST_CASE("a hand that snatches a fine sheet draws no spike") {
  constexpr int kMiddle = 24 * 48 + 24;
  Trial trial(modelOf({sheet(1, 1, 48, 48, 0.003)}, {floorPlane()}));
  double stretch = 0;
  for (int frame = 0; frame < 6; ++frame) {
    hold(trial, kMiddle, {0, 1, 0}, 1);
    stretch = std::max(stretch, trial.stretch(1));
  }
  REQUIRE(trial.x()[kMiddle].y > 0.4);
  CHECK(stretch < 0.14);
}

TEST_CASE("a hand that comes from afar stops at its target") {
  const double distance = GENERATE(2.0, 10.0);
  const Json body =
      GENERATE(sheet(0.1, 0.1, 3, 3, 0), crate({0.1, 0.1, 0.1}, 3, {0, 0, 0}),
               cable({{0, 0, 0}, {0.1, 0, 0}}, 5), Json{{"type", "soft"}, {"sphere", 0.05}, {"cell", 0.04}});
  // Keyframes that move anything near it make it gentle.
  const bool gentle = GENERATE(false, true);
  CAPTURE(distance, body, gentle);
  Json floor = with(floorPlane(), {{"position", {0, -1, 0}}});
  if (gentle) floor["keyframes"] = {{{"time", 0}}, {{"time", 10}, {"translation", {0, 0, 1}}}};
  Trial trial(modelOf({body}, {floor}, {"gravity=[0,0,0]"}));
  const int held = trial.model().bodies[0].particleOfVertex[4];
  double furthest = 0;
  for (int frame = 0; frame < 150; ++frame) {
    hold(trial, held, {distance, 0, 0}, 1);
    furthest = std::max(furthest, trial.x()[held].x);
  }
  CHECK(furthest == Approx(distance).epsilon(0.05));
}

TEST_CASE("a hand cannot pull pinned cloth far") {
  Trial trial(modelOf({sheet(0.6, 0.6, 20, 20, 1, {{"pins", {{{"vertices", {0, 19}}}}}})}, {}));
  hold(trial, 390, {0, 1, 1000}, 60);
  CHECK(trial.x()[390].z > 0.25);
  CHECK(trial.x()[390].z < 0.5);
  CHECK(trial.pinError() < 1e-6);
}

TEST_CASE("a hand that holds the skirt's hem does not overpower the figure that twirls it") {
  Trial trial(modelFromFile(sourcePath("scenes/skirt.json")));
  constexpr int kHem = 3004;
  const Vec3d target = trial.x()[kHem] + Vec3d{0.1, 0.05, 0};
  hold(trial, kHem, target, 30);
  REQUIRE(norm(trial.x()[kHem] - target) < 0.02);
  hold(trial, kHem, target, isFull() ? 150 : 75);
  CHECK(norm(trial.x()[kHem] - target) > 0.2);
  CHECK(trial.warnings.empty());
  CHECK(trial.clean());
}

TEST_CASE("a contact that is pressed for a moment, or just past its allowance, holds no pin back") {
  const int held = GENERATE(1830, 2600, 2620);  // The twirl carries these across the figure.
  if (skipUnlessFull()) return;
  Trial trial(modelFromFile(sourcePath("scenes/skirt.json")));
  hold(trial, held, trial.x()[held] + Vec3d{0.08, 0.05, 0}, 100);
  CHECK(trial.warnings.empty());
}

TEST_CASE("cloth that is yanked through itself and into the floor recovers") {
  const Json ball = {{"type", "sphere"}, {"radius", 0.15}, {"position", {0, 0.15, 0}}};
  for (const double height : {0.35, 0.36, 0.37, 0.38, 0.39}) {
    CAPTURE(height);
    Trial trial(modelOf({sheet(0.8, 0.8, 34, 34, height)}, {floorPlane(), ball}));
    trial.runUntil(0.5);
    for (const Vec3d& target :
         {Vec3d{1, 0.1, 1}, {-1, -2, -1}, {0, 2, 0}, {0, -3, 0}, {2, -1, -2}, {0, 0.15, 0}}) {
      hold(trial, 35, target, 12);
    }
    trial.runUntil(trial.time() + 1.5);
    CHECK(trial.clean());
    CHECK(trial.lowest() > 0);
    CHECK(trial.stretch(1) < 0.25);
    CHECK_FALSE(trial.step().unresolved);
  }
}

TEST_CASE("cloth that was pulled into a tight knot firms up once it is let go") {
  const RoughRide run = ride(GENERATE(100249, 101215));
  CHECK(run.faultyFrames == 0);
  CHECK(run.finalStretch < 0.25);
}

TEST_CASE("pins that would wring a towel beyond what its contacts can bear give way") {
  const auto end = [](double z) {
    const Json turn = {{{"time", 0}}, {{"time", 2}, {"rotation", {0, 0, z > 0 ? 1080 : -1080}}}};
    return Json{{"box", {{-1, -1, z - 0.001}, {1, 1, z + 0.001}}}, {"keyframes", turn}};
  };
  Trial trial(modelOf({sheet(0.25, 0.5, 16, 32, 0, {{"pins", {end(-0.25), end(0.25)}}})}, {}));
  trial.runUntil(3.5);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(trial.warnedOf("its keyframes pull harder than the body can bear"));
  CHECK(trial.stretch() < 0.25);
}

TEST_CASE("a sheet whose pins jump ends hanging from them") {
  const double jump = GENERATE(0.3, 7.0);
  CAPTURE(jump);
  const Json pin = {{"vertices", {0, 11}},
                    {"keyframes", {{{"time", 0.5}}, {{"time", 0.501}, {"translation", {jump, 0, 0}}}}}};
  Trial trial(modelOf({sheet(1, 1, 12, 12, 2, {{"pins", {pin}}})}, {}));
  double stretch = 0;
  trial.runUntil(3, [&] { stretch = std::max(stretch, trial.stretch(1)); });
  CHECK(trial.clean());
  CHECK(stretch < 0.25);
  CHECK(trial.pinError() < 1e-6);
  CHECK(trial.stretch(1) < 0.1);
  CHECK(trial.centreOfMass().x == Approx(jump).margin(0.5));
}

TEST_CASE("a blocked pin slides along the floor, and returns to its keyframes") {
  const Json path = {{{"time", 0.2}, {"translation", {0, -0.3, 0}}},
                     {{"time", 0.6}, {"translation", {0.3, -0.3, 0}}},
                     {{"time", 1}, {"translation", {0.3, 0.2, 0}}}};
  Trial trial(modelOf(
      {sheet(0.3, 0.3, 8, 8, 0.1, {{"pins", {{{"name", "peg"}, {"vertices", {0}}, {"keyframes", path}}}}})},
      {floorPlane()}));
  trial.runUntil(0.7);
  CHECK(trial.x()[0].x > 0.05);
  CHECK(trial.warnedOf("pin peg gave way"));
  trial.runUntil(1.5);
  CHECK(trial.clean());
  CHECK(trial.pinError() < 1e-6);
}

TEST_CASE("a press stops on the cloth at any speed, and catches up once it is free") {
  const double seconds = GENERATE(0.01, 0.5);
  Json press =
      GENERATE(Json{{"type", "box"}, {"size", {0.1, 0.1, 0.1}}}, Json{{"type", "sphere"}, {"radius", 0.05}},
               Json{{"type", "plane"}, {"normal", {0, -1, 0}}});
  CAPTURE(seconds, press);
  press["name"] = "press";
  press["position"] = {0, 0.1, 0};
  press["keyframes"] = {{{"time", seconds}, {"translation", {0, -0.2, 0}}},
                        {{"time", 1}, {"translation", {0, -0.2, 0}}},
                        {{"time", 1.2}}};
  Trial trial(modelOf(
      {sheet(0.3, 0.3, 12, 12, 0.002), sheet(0.25, 0.25, 11, 11, 0.007), sheet(0.2, 0.2, 10, 10, 0.012)},
      {floorPlane(), press}));
  trial.runUntil(0.7);
  const int unresolvedOnImpact = trial.unresolvedFrames;
  CHECK(unresolvedOnImpact <= 3);
  CHECK(trial.warnedOf("obstacle press gave way"));
  CHECK(trial.state().obstaclePoses[1].translation.y < -0.035);
  trial.runUntil(1.6);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == unresolvedOnImpact);
  CHECK(trial.state().obstaclePoses[1] == Pose{});
}

TEST_CASE("a costly frame takes longer, and holds up no other cloth") {
  const Json bystander = sheet(0.3, 0.3, 5, 5, 0, {{"position", {5, 10, 0}}});
  const Json wad = sheet(0.05, 0.05, 34, 34, 0.04, {{"rotation", {80, 0, 10}}, {"velocity", {0, -60, 0}}});
  Trial trial(modelOf({bystander, wad}, {floorPlane()}, {"fps=24", "contact.thickness=0.0005"}));
  trial.runUntil(0.25);
  REQUIRE(trial.mostWork > 100'000'000);
  CHECK(trial.clean());
  CHECK(10 - trial.centreOfMass(0).y == Approx(9.81 / 32).epsilon(0.005));
  CHECK_FALSE(trial.step().unresolved);
}

TEST_CASE("with far too few steps, cloth is rubbery but neither crosses nor freezes") {
  const Json ball = {{"type", "sphere"}, {"radius", 0.25}, {"position", {0, 0.4, 0}}};
  Trial trial(modelOf({sheet(1, 1, 40, 40, 0.8)}, {floorPlane(), ball}, {"solver.substeps=1"}));
  trial.runUntil(2);
  CHECK(trial.clean());
  CHECK(trial.topSpeed() > 0);
  CHECK(trial.step().substeps == 1);
}

void checkRides(std::uint32_t from, std::uint32_t to, Cast cast, Hazards hazards = Hazards::None) {
  for (std::uint32_t seed = from; seed <= to; ++seed) {
    CAPTURE(seed);
    const RoughRide run = ride(seed, cast, hazards);
    CHECK(run.faultyFrames == 0);
    CHECK(run.finalStretch < 0.25);
    CAPTURE(run.energyGained, run.momentumLost, run.fallError);
    CHECK(run.keepsTheLaws());
    if (!run.driven) CHECK(run.unresolvedFrames < 0.02 * run.frames);
  }
}

TEST_CASE("random scenes with slivers, fans, touching starts and far bodies keep the laws") {
  checkRides(1, isFull() ? 24 : 4, Cast::Cloth, Hazards::Some);
}

TEST_CASE("a frame whose repairs would add energy is retried, however costly it has been") {
  checkRides(55, 55, Cast::Cloth, Hazards::Some);
  checkRides(442, 442, Cast::Cloth, Hazards::Some);
  checkRides(30, 30, Cast::EveryKind, Hazards::Some);
}

TEST_CASE("restitution adds no energy to cloth that is thrown about") {
  checkRides(122, 122, Cast::Cloth, Hazards::Some);
  checkRides(157, 157, Cast::EveryKind, Hazards::Some);
  checkRides(2089, 2089, Cast::EveryKind, Hazards::Some);
}

TEST_CASE("strained cloth gains no energy when its island is made anew") {
  checkRides(5, 5, Cast::Cloth, Hazards::Some);
}

TEST_CASE("long edges that graze each other are parted without a jam") {
  checkRides(155, 155, Cast::Cloth, Hazards::Some);
}

TEST_CASE("coarse cloth that folds shut on one of its own vertices does not jam") {
  for (const std::uint32_t seed : {700, 1616, 1738}) checkRides(seed, seed, Cast::Cloth, Hazards::Some);
  checkRides(1985, 1985, Cast::EveryKind, Hazards::Some);
}

TEST_CASE("contacts do not pry at a thick wire whose corners have hooked into each other") {
  const Json zigzag = {
      {0.014, 0.034, -0.008}, {-0.024, 0.033, 0.015}, {0.025, 0.027, -0.022}, {-0.024, 0.037, 0.04}};
  const Json wire = cable(zigzag, 58,
                          {{"radius", 0.004},
                           {"material", {{"bend", 7e-6}, {"density", 0.04}}},
                           {"position", {0, 0.08, 0}},
                           {"rotation", {320, 160, 230}},
                           {"velocity", {0, -8, 0}}});
  Trial trial(modelOf({wire}, {floorPlane()}, {"fps=24", "contact.friction=0.7"}));
  const double start = trial.totalEnergy();
  trial.runUntil(0.5);
  const double hooked = trial.stretch(1);
  REQUIRE(hooked > 0.01);
  trial.runUntil(1, [&] { CHECK(trial.totalEnergy() < start); });
  CHECK(trial.stretch(1) < 1.1 * hooked);
  CHECK(trial.clean());
  // A like wire with heavy bodies on its island, which must not lend the contacts their strength.
  if (isFull()) checkRides(605, 605, Cast::EveryKind, Hazards::Some);
}

TEST_CASE("repair does not burst a sliver that is a hundredth as wide as the cloth is thick") {
  if (skipUnlessFull()) return;
  checkRides(254, 254, Cast::EveryKind, Hazards::Some);
}

TEST_CASE("random scenes of cloth never cross, and recover") {
  checkRides(isFull() ? 1 : 13, 24, Cast::Cloth);
}

TEST_CASE("random scenes of every kind of body never cross, and recover") {
  checkRides(isFull() ? 1 : 11, 24, Cast::EveryKind);
}

}  // namespace
}  // namespace pleat::test
