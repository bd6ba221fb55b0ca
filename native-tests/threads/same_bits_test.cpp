#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "base/thread_pool.hpp"
#include "realtime/solver.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace pleat::test {
namespace {

struct Outcome {
  std::vector<Vec3d> positions;
  long long work = 0;
};

/// One scope for the whole run, so that no thread is laid off.
Outcome outcomeOf(const Model& model, int frames, int threads) {
  ThreadPool pool(threads);
  REQUIRE(pool.size() == threads);
  const ThreadPool::Scope scope(pool);
  const std::unique_ptr<Solver> solver = makeRealtimeSolver(model);
  Outcome outcome;
  for (int frame = 0; frame < frames; ++frame) outcome.work += solver->step({}).work;
  outcome.positions = solver->state().positions;
  return outcome;
}

TEST_CASE("any number of threads gives the same bits, for the same work") {
  const auto [scene, frames] =
      GENERATE(table<std::string, int>({{"pile", 24}, {"ribbon", 20}, {"skirt", 20}, {"everything", 40}}));
  CAPTURE(scene);
  const Model model = modelFromFile(sourcePath("scenes/" + scene + ".json"));
  const Outcome alone = outcomeOf(model, frames, 1);
  for (const int threads : {2, 3, 4}) {
    CAPTURE(threads);
    const Outcome shared = outcomeOf(model, frames, threads);
    CHECK((shared.positions == alone.positions));
    CHECK(shared.work == alone.work);
  }
}

}  // namespace
}  // namespace pleat::test
