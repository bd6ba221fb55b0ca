// The lengths of collision steps.
#include "realtime/schedule.hpp"

#include <catch2/catch.hpp>

namespace pleat::test {
namespace {

TEST_CASE("a frame ends though every collision step is rejected, at any pace and far over its budget") {
  constexpr realtime::Work kSpent = 1'000'000'000;
  constexpr int kMaxTries = 10'000;  // A frame has room for 160 of the shortest collision steps.
  for (int pace = 10; pace < 3000; pace += 7) {
    CAPTURE(pace);
    realtime::Schedule schedule{Model{}};
    schedule.beginFrame(0, 1000);
    if (pace % 2 == 0) schedule.noteJam(0);
    int tries = 0;
    for (; !schedule.frameIsDone() && tries < kMaxTries; ++tries) {
      schedule.nextCollisionStep(kSpent, pace);
      if (!schedule.shorten(kSpent, false)) schedule.accept(1000, 1000, false);
    }
    REQUIRE(tries < kMaxTries);
  }
}

TEST_CASE("over its budget, a collision step is retried only if stopping a few particles would tear") {
  constexpr realtime::Work kSpent = 1'000'000'000;
  const double pace = GENERATE(10, 1000);  // Edge lengths a second.
  realtime::Schedule schedule{Model{}};
  schedule.beginFrame(0, 1000);
  schedule.noteJam(0);
  schedule.nextCollisionStep(kSpent, pace);
  CHECK(schedule.shorten(kSpent, false) == (pace == 1000));
}

/// Whether the first collision step of a frame is tried again, `spent` operations after a jam.
bool isRetried(realtime::Work stepCost, realtime::Work spent) {
  realtime::Schedule schedule{Model{}};
  schedule.beginFrame(0, stepCost);
  schedule.noteJam(0);
  schedule.nextCollisionStep(0, 0);
  return schedule.shorten(spent, false);
}

TEST_CASE("a frame that has not jammed is retried at any cost, whatever the last one did") {
  constexpr realtime::Work kSpent = 1'000'000'000'000;
  realtime::Schedule schedule{Model{}};
  schedule.beginFrame(0, 1000);
  schedule.noteJam(0);
  schedule.beginFrame(1, 1000);
  schedule.nextCollisionStep(kSpent, 0);
  CHECK(schedule.shorten(kSpent, false));
}

TEST_CASE("after a jam, a scene of any size may retry a frame several times over, but not for ever") {
  const realtime::Work stepCost = GENERATE(10'000, 1'000'000, 100'000'000);
  const realtime::Work frameCost = 40 * stepCost;
  CHECK(isRetried(stepCost, 10 * frameCost));
  CHECK_FALSE(isRetried(stepCost, 1000 * frameCost));
}

}  // namespace
}  // namespace pleat::test
