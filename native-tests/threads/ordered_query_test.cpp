#include "realtime/support/ordered_query.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <vector>

namespace pleat::realtime {
namespace {

struct QueryOutcome {
  bool complete = false;
  std::vector<int> found;
  Work work = 0;

  friend bool operator==(const QueryOutcome&, const QueryOutcome&) = default;
};

/// Task k finds the number k `sizes[k]` times, for a unit of work each.
QueryOutcome queryOf(const std::vector<int>& sizes, Work limit, int threads) {
  ThreadPool pool(threads);
  const ThreadPool::Scope scope(pool);
  const auto task = [&](int k, Worklist<int>& found, WorkBudget& budget) {
    for (int n = 0; n < sizes[k] && !budget.isOverdrawn(); ++n) {
      found.push(k);
      budget.add(1);
    }
  };
  OrderedQuery<int> query;
  QueryOutcome outcome;
  const Work before = workDone;
  outcome.complete = query.run(countOf(sizes), task, before + limit);
  outcome.work = workDone - before;
  outcome.found.assign(query.found().begin(), query.found().end());
  return outcome;
}

TEST_CASE("an ordered query lists its findings task after task") {
  const QueryOutcome outcome = queryOf({2, 0, 1, 0, 0, 3, 1}, 7, GENERATE(1, 2));
  CHECK(outcome == QueryOutcome{true, {0, 0, 2, 5, 5, 5, 6}, 7});
}

TEST_CASE("an ordered query stops just past its limit, and finds nothing") {
  const QueryOutcome outcome = queryOf({2, 0, 1, 1'000'000, 0, 3, 1}, 100, GENERATE(1, 2));
  CHECK(outcome == QueryOutcome{false, {}, 101});
}

TEST_CASE("an ordered query ends alike with any number of threads, wherever its limit falls") {
  std::mt19937 random(1);
  int givenUp = 0;
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<int> sizes(40);
    for (int& size : sizes) size = static_cast<int>(random() % 4 == 0 ? random() % 20'000 : random() % 50);
    const Work limit = random() % 200'000;
    const QueryOutcome alone = queryOf(sizes, limit, 1);
    givenUp += alone.complete ? 0 : 1;
    for (const int threads : {2, 5}) {
      CAPTURE(trial, threads);
      CHECK((queryOf(sizes, limit, threads) == alone));
    }
  }
  CHECK(givenUp > 5);
  CHECK(givenUp < 25);
}

}  // namespace
}  // namespace pleat::realtime
