#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

TEST_CASE("the benchmark scenes never cross, and keep their pins and their stretch") {
  const auto [name, mostStretch] = GENERATE(
      table<std::string, double>({{"drape", 0.05}, {"ribbon", 0.05}, {"pile", 0.05}, {"twist", 0.05}}));
  CAPTURE(name);
  Trial trial(modelFromFile(sourcePath("scenes/" + name + ".json")));
  double stretch = 0;
  double pinError = 0;
  trial.runUntil(isFull()          ? trial.model().duration
                 : name == "twist" ? 4
                                   : 1.5,
                 [&] {
                   stretch = std::max(stretch, trial.stretch());
                   pinError = std::max(pinError, trial.pinError());
                 });
  CHECK(trial.mostContacts > 100);
  CHECK(trial.clean());
  CHECK(trial.unresolvedFrames == 0);
  CHECK(trial.warnings.empty());
  CHECK(stretch <= mostStretch);
  CHECK(pinError < 1e-6);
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
