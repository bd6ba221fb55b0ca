#include <catch2/catch.hpp>

#include "io/exports/animation.hpp"
#include "memory/heap.hpp"
#include "runtime/runner.hpp"

namespace pleat::test {
namespace {

TEST_CASE("the glTF file of many small bodies takes memory in proportion to its size") {
  constexpr int kBodies = 200;
  constexpr int kFrames = 50;
  std::string bodies;
  for (int i = 0; i < kBodies; ++i) {
    bodies += std::string(i > 0 ? "," : "") +
              R"({"type": "cloth", "grid": {"size": [0.1, 0.1], "vertices": [2, 2]},)" + R"("position": [)" +
              std::to_string(i) + ", 0, 0]}";
  }
  Result<Runner> runner = Runner::load(R"({"version": 1, "bodies": [)" + bodies + "]}");
  REQUIRE(runner);
  runner->step();

  const long long before = heap::bytes();
  heap::forgetPeak();
  Animation animation(runner->model(), runner->uvMaps(), runner->state());
  for (int frame = 1; frame < kFrames; ++frame) {
    runner->step();
    animation.add(runner->state());
  }
  const long long gathered = heap::allocations();
  const GlbFile glb = animation.asGlb();
  long long size = 0;
  for (const std::string_view part : glb.parts()) size += std::ssize(part);

  CHECK(size > kBodies * kFrames * 4 * 24);
  // A string that grows holds its old text and twice the room at once.
  CHECK(heap::peakBytes() - before < 3 * size);
  // The file is saved many times in a run, so saving must not visit each body in each frame.
  CHECK(heap::allocations() - gathered < kBodies * kFrames);
}

}  // namespace
}  // namespace pleat::test
