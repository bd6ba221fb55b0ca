// Scenes that break a simpler solver. They are outside data, so each test skips when its file is absent.
#include <catch2/catch.hpp>
#include <optional>

#include "support/files.hpp"
#include "support/scenes.hpp"
#include "support/trial.hpp"

namespace pleat::test {
namespace {

std::optional<Trial> rough(const std::string& name, const std::vector<std::string>& overrides = {}) {
  const auto path = sharedPath("realtime/rough/" + name + ".json");
  if (!path) return std::nullopt;
  return Trial(modelFromFile(*path, overrides));
}

double lagOf(const Trial& trial, int obstacle) {
  const Pose due = trial.model().obstacles[obstacle].keyframes.at(trial.time());
  return norm(trial.state().obstaclePoses[obstacle].translation - due.translation);
}

TEST_CASE("a thrown, pinned strip ends up hanging, not stretched") {
  auto trial = rough("yield-runaway");
  if (!trial) return;
  trial->runUntil(trial->model().duration - 0.5);
  double stretch = 0;  // It is still whipping about.
  trial->run([&] { stretch += trial->stretch() / 30; });
  CHECK(trial->clean());
  CHECK(trial->unresolvedFrames == 0);
  CHECK(stretch < 0.1);
  CHECK(trial->pinError() < 1e-6);
}

TEST_CASE("a slow pin among thrown sheets brings no energy from nowhere") {
  auto trial = rough("blow-up");
  if (!trial) return;
  const double start = trial->energy();
  trial->run([&] {
    CHECK(trial->energy() < start);
    // It is thrown at 19 m/s, and snaps when the pin pulls it off a snag.
    if (trial->time() > 0.2) CHECK(trial->topSpeed() < 15);
  });
  CHECK(trial->clean());
}

TEST_CASE("a pin sent below the floor stops there, at no great cost") {
  auto trial = rough("pin-below-floor");
  if (!trial) return;
  trial->runUntil(0.2);
  const long long plainFrame = trial->mostWork;
  trial->run([&] { CHECK(trial->lowest() > 0); });
  CHECK(trial->clean());
  CHECK(trial->warnedOf("pin bodies.1.pins.0 gave way"));
  CHECK(trial->unresolvedFrames <= 1);
  CHECK(trial->step().work < 2 * plainFrame);
}

TEST_CASE("a box sent through the floor stops on the cloth, and other cloth moves on") {
  auto trial = rough("permanent-freeze");
  if (!trial) return;
  trial->runUntil(1.5);
  const int unresolvedSoFar = trial->unresolvedFrames;
  trial->run();
  CHECK(trial->clean());
  CHECK(trial->lowest() > 0);
  CHECK(trial->unresolvedFrames - unresolvedSoFar == 0);
  CHECK((lagOf(*trial, 1) == 0 || trial->warnedOf("obstacle obstacles.1 gave way")));
  CHECK(trial->centreOfMass(1).y < 1.5);
  CHECK(trial->stretch() < 0.25);
}

TEST_CASE("a box that runs into a pin does not wait for ever") {
  auto trial = rough("box-waits-for-ever");
  if (!trial) return;
  trial->run();
  CHECK(trial->clean());
  CHECK(trial->unresolvedFrames <= 3);
  CHECK(lagOf(*trial, 0) == 0);
  CHECK(trial->warnedOf("gave way"));
  CHECK(trial->stretch() < 0.25);
}

TEST_CASE("a sphere that would crush cloth into the floor gives way") {
  auto trial = rough("sphere-crush");
  if (!trial) return;
  trial->run([&] { CHECK(trial->lowest() > 0); });
  CHECK(trial->clean());
  CHECK(trial->warnedOf("obstacle obstacles.1 gave way"));
  CHECK(trial->unresolvedFrames == 0);
  CHECK(lagOf(*trial, 1) ==
        Approx(0.057).margin(0.003));  // It rests on two sheets, 5 cm short of its target.
}

TEST_CASE("a ball smaller than a cell lifts the sheet") {
  auto trial = rough("sphere-through-cloth");
  if (!trial) return;
  trial->runUntil(0.7);
  CHECK(trial->centreOfMass().y > 0.55);
  trial->run();
  CHECK(trial->clean());
}

TEST_CASE("a sheet thicker than its cells comes to rest") {
  auto trial = rough("shaking");
  if (!trial) return;
  trial->run();
  CHECK(trial->clean());
  CHECK(trial->topSpeed() < 1e-3);
}

}  // namespace
}  // namespace pleat::test
