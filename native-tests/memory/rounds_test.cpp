#include <catch2/catch.hpp>

#include "memory/heap.hpp"
#include "support/textbook.hpp"

namespace pleat::test {
namespace {

TEST_CASE("a thousand rounds of add and remove leave the heap as it was after ten") {
  // Without gravity the cloth stays as it is, so its own lists have no reason to grow.
  Runner runner = start(R"({"version": 1, "gravity": [0, 0, 0], "fps": 240, "obstacles": [{"type": "plane"}],
    "bodies": [{"type": "cloth", "grid": {"size": [1, 1], "vertices": [3, 3]}, "position": [0, 1, 0]}]})",
                        {"solver.response=" + GENERATE(as<std::string>{}, "realtime", "bridson")});
  long long afterTen = 0;
  long long withBox = 0;
  bool isRefused = false;
  for (int round = 1; round <= 1000; ++round) {
    const std::string name = "box " + std::to_string(round);
    isRefused |= !runner.add(
        R"({"bodies": [{"type": "rigid", "box": [0.1, 0.1, 0.1], "position": [0, 1.1, 0], "name": ")" + name +
        R"("}]})");
    runner.step();
    withBox = heap::bytes();
    isRefused |= runner.remove(name).has_value();
    if (round == 10) afterTen = heap::bytes();
  }
  const long long atEnd = heap::bytes();
  CHECK(!isRefused);
  CHECK(withBox > atEnd);
  CHECK(atEnd == afterTen);
}

}  // namespace
}  // namespace pleat::test
