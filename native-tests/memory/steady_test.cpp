#include <catch2/catch.hpp>

#include "memory/heap.hpp"
#include "runtime/runner.hpp"
#include "support/files.hpp"

namespace pleat::test {
namespace {

TEST_CASE("a steady frame allocates nothing") {
  const int threads = GENERATE(1, 2);
  CAPTURE(threads);
  const long long atStart = heap::allocations();
  Result<Runner> runner = Runner::load(readBytes(sourcePath("scenes/pile.json")));
  REQUIRE(runner);
  runner->setThreads(threads);
  int contacts = 0;
  while (runner->state().frame < 60) contacts = runner->step().contacts;
  const long long settled = heap::allocations();
  while (runner->state().frame < 90) runner->step();
  const long long later = heap::allocations();
  CHECK(contacts > 1000);
  CHECK(settled > atStart);
  CHECK(later == settled);
}

}  // namespace
}  // namespace pleat::test
