#include "runtime/inspect.hpp"

#include <algorithm>
#include <catch2/catch.hpp>

#include "support/textbook.hpp"

namespace pleat::test {
namespace {

constexpr Layers kAll{true, true, true, true, true, 100000};

// An upright sheet 0.3 m wide stands through a level one.
constexpr const char* kCrossed = R"({"version": 1, "solver": {"response": "bridson"}, "bodies": [
  {"type": "cloth", "grid": {"size": [1, 1], "vertices": [6, 6]}, "position": [0, 0.5, 0]},
  {"type": "cloth", "grid": {"size": [0.3, 0.4], "vertices": [4, 4]}, "position": [0.013, 0.51, 0.027], "rotation": [90, 0, 0]}]})";

TEST_CASE("the inspector shows the cells, boxes, pairs and contour of crossed sheets, with any broad phase") {
  const std::string id = GENERATE(from_range(idsClaiming("broadPhase", Claim::Complete)));
  const Runner runner = start(kCrossed, {"solver.broadPhase=" + id});
  const Inspection seen = Inspector(runner.model()).inspect(runner.state(), runner.state(), kAll);

  for (const Vec3d& p : runner.state().positions) {
    CHECK(std::ranges::any_of(seen.cells.items, [&](const Inspection::Box& box) {
      return box.low.x <= p.x && p.x <= box.high.x && box.low.y <= p.y && p.y <= box.high.y;
    }));
  }
  CHECK(seen.boxes.total == 2 * (50 + 18) - 1);
  CHECK(seen.pairs.total > 0);
  double length = 0;
  for (const auto& [a, b] : seen.contours.items) length += norm(a - b);
  CHECK(length == Approx(0.3));
}

TEST_CASE("the inspector finds where the real-time solver has laid a sheet, and keeps to its limit") {
  Runner runner = start(R"({"version": 1, "obstacles": [{"type": "plane"}],
    "bodies": [{"type": "cloth", "grid": {"size": [1, 1], "vertices": [6, 6]}, "position": [0, 0.01, 0]}]})");
  Inspector inspector(runner.model());
  const State first = runner.state();
  CHECK(inspector.inspect(first, first, kAll).contacts.total == 0);

  advance(runner, 20);
  const Inspection seen =
      inspector.inspect(first, runner.state(), {.boxes = true, .contacts = true, .limit = 7});
  CHECK(seen.contacts.total == 36);
  REQUIRE(seen.contacts.items.size() == 7);
  CHECK(seen.contacts.items[0].normal.y == Approx(1));
  CHECK(seen.boxes.items.back().level == 2);
  CHECK(seen.cells.items.empty());
}

}  // namespace
}  // namespace pleat::test
