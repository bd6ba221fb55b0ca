#include <atomic>
#include <catch2/catch.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/parallel.hpp"
#include "base/staffing.hpp"

namespace pleat {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a loop visits every item once, with any number of threads") {
  Team team(GENERATE(1, 2, 3, 8));
  const Team::Shift shift(team);
  CHECK(Team::freeThreads() == team.size());
  for (const int count : {0, 1, 7, 1000}) {
    std::vector<int> visits(count);
    for (int round = 0; round < 20; ++round) {
      parallelFor(count, 1, [&](int from, int to) {
        for (int k = from; k < to; ++k) ++visits[k];
      });
    }
    CHECK(visits == std::vector(count, 20));
  }
}

TEST_CASE("two shares run at once, and neither forks again") {
  Team team(2);
  const Team::Shift shift(team);
  std::atomic<int> arrived = 0;
  std::atomic<int> nested = 0;
  parallelFor(2, 1, [&](int /*from*/, int /*to*/) {
    nested += Team::freeThreads() - 1;
    ++arrived;
    while (arrived < 2) std::this_thread::yield();
  });
  CHECK(arrived == 2);
  CHECK(nested == 0);
}

TEST_CASE("what a share throws reaches the caller, after the others have ended") {
  Team team(3);
  const Team::Shift shift(team);
  const int thrower = GENERATE(0, 2);
  std::atomic<int> ended = 0;
  const auto share = [&](int from, int /*to*/) {
    if (from == thrower) throw std::length_error("too long");
    ++ended;
  };
  CHECK_THROWS_AS(parallelFor(3, 1, share), std::length_error);
  CHECK(ended == 2);
  CHECK(Team::freeThreads() == 3);
}

TEST_CASE("outside a shift no loop is shared") {
  Team team(2);
  {
    const Team::Shift shift(team);
  }
  CHECK(sharesFor(1000, 1) == 1);
}

TEST_CASE("threads without a free core are laid off, and tried again only now and then") {
  const Staffing::Record calm{10ms, 0ms, 100, 2};
  const Staffing::Record crowded =
      GENERATE(Staffing::Record{10ms, 6ms, 100, 2}, Staffing::Record{10ms, 0ms, 100, 90});
  Staffing staffing(16, 4);
  int crowdedShifts = 0;
  for (int shift = 0; shift < 1000; ++shift) {
    const bool tooMany = staffing.threads() > 2;
    crowdedShifts += tooMany ? 1 : 0;
    staffing.review(tooMany ? crowded : calm);
  }
  CHECK(crowdedShifts < 50);

  for (int shift = 0; shift < 200; ++shift) staffing.review(calm);
  CHECK(staffing.threads() == 4);
}

}  // namespace
}  // namespace pleat
