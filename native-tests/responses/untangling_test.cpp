#include "responses/runs.hpp"

namespace pleat::test {
namespace {

/// An open square pyramid with faces at 45°, whose tip is 0.05 through a sheet 1 m wide.
Runner pyramidAt(const Vec3d& place, const std::string& untangle, Overrides overrides = {}) {
  overrides.insert(overrides.begin(), {"solver.untangle=" + untangle, "bodies.1.position=" + list(place)});
  return bench("none", R"({"type": "cloth", "grid": {"size": [1, 1], "vertices": [11, 11]}},
      {"type": "cloth", "mesh": {"positions": [0,0.05,0, -0.2,-0.15,-0.2, -0.2,-0.15,0.2, 0.2,-0.15,0.2, 0.2,-0.15,-0.2],
                                 "triangles": [0,1,2, 0,2,3, 0,3,4, 0,4,1]}})",
               "", overrides);
}

TEST_CASE("both untanglers shorten a closed contour to nothing, and without one it stays") {
  const std::string untangle = GENERATE("flood-fill", "contour");
  // In the first place the pyramid's edges pass exactly through the sheet's.
  const Vec3d place = GENERATE(Vec3d{}, Vec3d{0.013, 0, 0.029}, Vec3d{0.05, 0, 0.051});
  CAPTURE(untangle, list(place));
  Runner runner = pyramidAt(place, untangle);
  const std::vector<trace::TraceEvent> events = eventsOf(runner, "untangle");
  CHECK(events.front().residual.value() == Approx(0.4));
  CHECK(events.back().residual == 0);
  for (size_t i = 1; i < events.size() && events[i - 1].residual > 0; ++i)
    CHECK(events[i].residual < events[i - 1].residual);
  CHECK(runner.countCrossings() == 0);
  CHECK(runner.state().positions[121].y < 0.05);  // The tip has gone back, and not the base through.
  CHECK(Audit(runner, 20).crossings == 0);

  Runner alone = pyramidAt(place + Vec3d{0.001, 0, 0}, "none");
  const int crossings = alone.countCrossings();
  advance(alone, 5);
  CHECK(crossings > 0);
  CHECK(alone.countCrossings() == crossings);
}

TEST_CASE("flood fill colours the smaller side of each surface") {
  Runner runner = pyramidAt({0.013, 0, 0.029}, "flood-fill");
  std::vector<std::vector<int>> regions = eventsOf(runner, "untangle").front().clusters;
  std::ranges::sort(regions);
  CHECK(regions == std::vector<std::vector<int>>{{60}, {121}});
}

TEST_CASE("at a border, flood fill reports an open contour, and contour minimisation removes it") {
  const Vec3d border{0.48, 0, 0.013};
  Runner filled = pyramidAt(border, "flood-fill");
  CHECK(advance(filled, 2).unresolved);
  CHECK(filled.countCrossings() > 0);
  CHECK(warns(filled, "open contour"));

  const std::string scheme = GENERATE("global", "local");
  Runner minimised = pyramidAt(border, "contour", {"solver.options.contour.scheme=" + scheme});
  CHECK_FALSE(advance(minimised, 2).unresolved);
  CHECK(minimised.countCrossings() == 0);
}

TEST_CASE("flood fill parts two edges that are hooked without any vertex") {
  Runner runner = bench("none", R"(
      {"type": "cloth", "mesh": {"positions": [-1,0,0, 1,0,0, 0,-1,1, 0,-1,-1], "triangles": [0,1,2, 1,0,3]}},
      {"type": "cloth", "mesh": {"positions": [0,-0.0105,-1, 0,-0.0105,1, 1,1,0, -1,1,0], "triangles": [0,1,2, 1,0,3]}})",
                        "", {"solver.untangle=flood-fill", "fps=10000"});  // Later they would spring back.
  REQUIRE(runner.countCrossings() == 4);
  advance(runner, 1);
  CHECK(runner.countCrossings() == 0);
}

TEST_CASE("a response keeps apart what has been untangled, and pins hold meanwhile") {
  const std::string response = GENERATE("bridson", "cascade", "realtime");
  CAPTURE(response);
  Runner runner = pyramidAt({0.013, 0, 0.029}, "contour",
                            {R"(solver={"untangle": "contour", "response": ")" + response + R"("})",
                             R"(bodies.0.pins=[{"vertices": [0, 10, 110, 120]}])"});
  CHECK(Audit(runner, 20).crossings == 0);
  CHECK(norm(runner.state().positions[0] - runner.model().positions[0]) < 1e-6);
}

TEST_CASE("the real-time solver names the faces of a tangled start, and never makes it worse") {
  const std::string untangle = GENERATE("none", "flood-fill");
  Runner runner = pyramidAt({0.48, 0, 0.013}, untangle,
                            {R"(solver={"untangle": ")" + untangle + R"("})", "gravity=[0,-10,0]",
                             R"(obstacles=[{"type": "plane", "position": [0, -0.3, 0]}])"});
  CHECK(warns(runner, "starts through body-1"));
  CHECK(warns(runner, "faces with vertices 53-"));
  const int atStart = runner.countCrossings();
  CHECK(Audit(runner, 60).crossings <= atStart);
  CHECK(warns(runner, "could not be removed") == (untangle != "none"));
}

TEST_CASE("a garment that crosses itself falls no worse, or is untangled") {
  const auto mesh = sharedPath("data/meshes/female_elegantsuit01.obj");
  if (!mesh) return;
  const auto [untangle, most] = GENERATE(table<std::string, int>({{"none", 43}, {"contour", 0}}));
  Result<Runner> runner = Runner::load(
      R"({"version": 1, "contact": {"thickness": 0.001}, "obstacles": [{"type": "plane"}],
          "bodies": [{"type": "cloth", "mesh": "suit.obj", "scale": 0.1, "position": [0, 1, 0], "material": {"density": 0.15}}]})",
      {.readFile = [&](const std::string&) -> Result<std::string> { return readBytes(*mesh); },
       .overrides = {"solver.untangle=" + untangle}});
  REQUIRE(runner);
  REQUIRE(runner->countCrossings() == 43);
  CHECK(Audit(*runner, 120).crossings <= most);
  CHECK(meanHeight(*runner, 0) < 0.2);
}

}  // namespace
}  // namespace pleat::test
