#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "base/thread_pool.hpp"
#include "realtime/solver.hpp"
#include "support/files.hpp"
#include "support/scene_text.hpp"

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

TEST_CASE("islands that threads take side by side give the same bits") {
  std::vector<Json> sheets;
  for (int k = 0; k < 5; ++k)
    sheets.push_back(
        sheet(0.4, 0.4, 10 + 2 * k, 12, 0, {{"position", {k, 0.3, 0}}, {"rotation", {80, 0, 5}}}));
  sheets.back()["velocity"] = {-4, 0, 0};  // Into its neighbour's island.
  const Model model = modelOf(sheets, {floorPlane()});
  const Outcome alone = outcomeOf(model, 40, 1);
  const Outcome shared = outcomeOf(model, 40, GENERATE(2, 3));
  CHECK((shared.positions == alone.positions));
  CHECK(shared.work == alone.work);
}

}  // namespace
}  // namespace pleat::test
