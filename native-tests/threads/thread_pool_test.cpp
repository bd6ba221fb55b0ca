#include <atomic>
#include <catch2/catch.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/parallel.hpp"
#include "base/throttle.hpp"

namespace pleat {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a loop visits every item once, with any number of threads") {
  ThreadPool pool(GENERATE(1, 2, 3, 8));
  const ThreadPool::Scope scope(pool);
  CHECK(ThreadPool::freeThreads() == pool.size());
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
  ThreadPool pool(2);
  const ThreadPool::Scope scope(pool);
  std::atomic<int> arrived = 0;
  std::atomic<int> nested = 0;
  parallelFor(2, 1, [&](int /*from*/, int /*to*/) {
    nested += ThreadPool::freeThreads() - 1;
    ++arrived;
    while (arrived < 2) std::this_thread::yield();
  });
  CHECK(arrived == 2);
  CHECK(nested == 0);
}

TEST_CASE("what a share throws reaches the caller, after the others have ended") {
  ThreadPool pool(3);
  const ThreadPool::Scope scope(pool);
  const int thrower = GENERATE(0, 2);
  std::atomic<int> ended = 0;
  const auto share = [&](int from, int /*to*/) {
    if (from == thrower) throw std::length_error("too long");
    ++ended;
  };
  CHECK_THROWS_AS(parallelFor(3, 1, share), std::length_error);
  CHECK(ended == 2);
  CHECK(ThreadPool::freeThreads() == 3);
}

TEST_CASE("outside a shift no loop is shared") {
  ThreadPool pool(2);
  {
    const ThreadPool::Scope scope(pool);
  }
  CHECK(sharesFor(1000, 1) == 1);
}

TEST_CASE("threads without a free core are laid off, and tried again only now and then") {
  const Throttle::Record calm{10ms, 0ms, 100, 2};
  const Throttle::Record crowded =
      GENERATE(Throttle::Record{10ms, 6ms, 100, 2}, Throttle::Record{10ms, 0ms, 100, 90});
  Throttle throttle(16, 4);
  int crowdedShifts = 0;
  for (int scope = 0; scope < 1000; ++scope) {
    const bool tooMany = throttle.threads() > 2;
    crowdedShifts += tooMany ? 1 : 0;
    throttle.review(tooMany ? crowded : calm);
  }
  CHECK(crowdedShifts < 50);

  for (int scope = 0; scope < 200; ++scope) throttle.review(calm);
  CHECK(throttle.threads() == 4);
}

}  // namespace
}  // namespace pleat
