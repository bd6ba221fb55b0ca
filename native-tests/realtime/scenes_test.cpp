#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

TEST_CASE("the benchmark scenes never cross, and keep their pins and their stretch") {
  const std::string name = GENERATE("drape", "ribbon", "pile", "twist");
  CAPTURE(name);
  Trial trial(modelFromFile(sourcePath("scenes/" + name + ".json")));
  double stretch = 0;
  double tautStretch = 0;
  double pinError = 0;
  trial.runUntil(isFull()          ? trial.model().duration
                 : name == "twist" ? 4
                                   : 1.5,
                 [&] {
                   double& most = trial.time() > 5 ? tautStretch : stretch;
                   most = std::max(most, trial.stretch());
                   pinError = std::max(pinError, trial.pinError());
                 });
  CHECK(trial.mostContacts > 100);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(trial.warnings.empty());
  CHECK(stretch <= 0.05);
  // Twist's last second draws it taut. By how it has buckled, a converged run then stretches by 3.3 to 5.5%.
  CHECK(tautStretch <= 0.065);
  CHECK(pinError < 1e-6);
}

TEST_CASE("cloth that is wrung tight does not buzz against its contacts") {
  Trial trial(modelFromFile(sourcePath("scenes/wring.json")));
  trial.runUntil(1.7);
  double reported = 0;  // Squared speeds.
  double travelled = 0;
  while (trial.time() < 2) {
    const std::vector<Vec3d> before = trial.x();
    trial.step();
    for (std::size_t i = 0; i < before.size(); ++i) {
      const Vec3d mean = (trial.x()[i] - before[i]) * trial.model().fps;
      travelled += dot(mean, mean);
      reported += dot(trial.state().velocities[i], trial.state().velocities[i]);
    }
  }
  CHECK(trial.mostContacts > 500);
  CHECK(reported < 4 * travelled);
}

TEST_CASE("a wrung towel stays the fabric that it is, and its pins give way") {
  Trial trial(modelFromFile(sourcePath("scenes/wring.json")));
  double stretch = 0;
  while (trial.time() < trial.model().duration && (isFull() || trial.warnings.empty())) {
    trial.step();
    stretch = std::max(stretch, trial.stretch());
  }
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(trial.warnedOf("pull harder than the body can bear"));
  // Of its borders, which the twist draws out into helices. The pins first slow down, and then stop.
  CHECK(stretch < (isFull() ? 0.25 : 0.15));
}

TEST_CASE("in the gallery's other scenes nothing crosses or gives way") {
  const std::string name = GENERATE("skirt", "curtain", "tablecloth", "laundry", "flag", "spaghetti", "knot",
                                    "net", "funnel", "everything");
  CAPTURE(name);
  Trial trial(modelFromFile(sourcePath("scenes/" + name + ".json")));
  trial.runUntil(isFull() ? 4 : 2);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(trial.warnings.empty());
}

TEST_CASE("a knot that is pulled tight stays a knot") {
  Trial trial(modelFromFile(sourcePath("scenes/knot.json")));
  trial.run();
  // Taut, and yet the ends are nearer than the rope is long, by what the knot takes. The tightest
  // possible one takes 10.1 diameters (Pieranski et al. 2001); stiff segments and friction take somewhat
  // more.
  double length = 0;
  for (const auto [a, b] : trial.model().bodies[0].looseEdges) length += norm(trial.x()[a] - trial.x()[b]);
  CHECK(trial.stretch() > 0.002);
  const double diameters = (length - norm(trial.x().front() - trial.x().back())) / 0.036;
  CHECK(diameters > 10.1);
  CHECK(diameters < 13);
}

TEST_CASE("a garment crumples on the floor without crossing or stretching") {
  const auto mesh = sharedPath("data/meshes/male_casualsuit04.obj");
  if (!mesh) return;
  const Json suit = {{"type", "cloth"}, {"mesh", mesh->string()}, {"scale", 0.1}, {"position", {0, 1, 0}}};
  // Dropped quite upright, it can stay standing on its trouser legs.
  Trial trial(modelOf({with(suit, {{"rotation", {15, 0, 0}}})}, {floorPlane()}));
  double stretch = 0;
  trial.runUntil(3, [&] { stretch = std::max(stretch, trial.stretch()); });
  CHECK(trial.clean());
  CHECK(stretch <= 0.1);
  CHECK(trial.centreOfMass().y < 0.1);
}

}  // namespace
}  // namespace pleat::test
