// The lengths of collision steps.
#include "realtime/schedule.hpp"

#include <catch2/catch.hpp>

namespace pleat::test {
namespace {

TEST_CASE("a frame ends though every collision step is rejected, at any pace and far over its budget") {
  constexpr realtime::Work kSpent = 1'000'000'000;
  constexpr int kMostTries = 10'000;  // A frame has room for 160 of the shortest collision steps.
  for (int pace = 10; pace < 3000; pace += 7) {
    CAPTURE(pace);
    realtime::Schedule schedule{Model{}};
    schedule.beginFrame(0, 1000);
    int tries = 0;
    for (; !schedule.frameIsDone() && tries < kMostTries; ++tries) {
      schedule.nextCollisionStep(kSpent, pace);
      if (!schedule.shorten(kSpent, false)) schedule.accept(1000, 1000, false);
    }
    REQUIRE(tries < kMostTries);
  }
}

}  // namespace
}  // namespace pleat::test
