// What a scene may ask for, and what it is told when it asks for something else.
#include <catch2/catch.hpp>

#include "support/scenes.hpp"
#include "support/textbook.hpp"

namespace pleat::test {
namespace {

using Catch::Contains;

constexpr const char* kCloth = R"({"version": 1, "obstacles": [{"type": "plane"}],
  "bodies": [{"type": "cloth", "grid": {"size": [1, 1], "vertices": [3, 3]}, "position": [0, 0.05, 0]}]})";
constexpr const char* kCable =
    R"(bodies.0={"type": "cable", "path": [[0,0.05,0], [1,0.06,0]], "vertices": 4})";
constexpr const char* kSprings =
    R"(bodies.0={"type": "springs", "particles": [{"position": [0,1,0]}, {"position": [1,1,0]}],
  "springs": [{"ends": [0, 1]}]})";
constexpr const char* kNone = "solver.response=none";

void checkRefused(const Overrides& overrides, const std::string& place, const std::string& cause) {
  CAPTURE(overrides);
  CHECK_THROWS_WITH(sceneFrom(kCloth, overrides), Contains(place + ": ") && Contains(cause));
}

TEST_CASE("realtime refuses what it cannot run, and names the responses that can") {
  checkRefused({"solver.integrator=rk4"}, "solver.integrator", R"("bridson")");
  checkRefused({"solver.broadPhase=bvh"}, "solver.broadPhase", "brings its own");
  checkRefused({R"(solver.response=["bridson", "realtime"])"}, "solver.response", "whole solver");
}

TEST_CASE("the banded integrator refuses all but chains") {
  checkRefused({kNone, "solver.integrator=implicit-banded"}, "solver.integrator",
               R"("implicit-euler" or "xpbd")");
  checkRefused({kNone, "solver.integrator=implicit-banded", R"(bodies.0={"type": "springs",
      "particles": [{"position": [0,1,0]}, {"position": [1,1,0]}, {"position": [0,2,0]}, {"position": [0,1,1]}],
      "springs": [{"ends": [0,1]}, {"ends": [0,2]}, {"ends": [0,3]}, {"ends": [1,2]}, {"ends": [1,3]}, {"ends": [2,3]}]})"},
               "solver.integrator", "web");
}

TEST_CASE("bad methods and parameters are refused at their place") {
  checkRefused({kNone, "solver.integrator=rk5"}, "solver.integrator", R"(did you mean "rk4")");
  checkRefused({"solver.response=[]"}, "solver.response", "at least one");
  checkRefused({"solver.options.verlt={}"}, "solver.options.verlt", R"(did you mean "verlet")");
  checkRefused({"solver.options.verlet.projct=true"}, "solver.options.verlet.projct",
               R"(did you mean "project")");
  checkRefused({"solver.options.verlet.project=1"}, "solver.options.verlet.project", "true or false");
  checkRefused({"solver.options.xpbd.sweeps=0.5"}, "solver.options.xpbd.sweeps", "whole number");
  checkRefused({"solver.options.bvh.refit=never"}, "solver.options.bvh.refit", "lazy");
  checkRefused({"solver.options.rk4.order=5"}, "solver.options.rk4", "no parameters");
}

TEST_CASE("bad bodies, joins and events are refused at their place") {
  checkRefused({kCable, "bodies.0.path=[[0,0,0]]"}, "bodies.0.path", "two points");
  checkRefused({kCable, "bodies.0.path=[[0,1,0], [0,1,0]]"}, "bodies.0.path", "no length");
  checkRefused({kCable, "bodies.0.material.preset=cotton"}, "bodies.0.material.preset", "cloth only");
  checkRefused({kSprings, "bodies.0.springs.0.ends=[0,2]"}, "bodies.0.springs.0.ends.1", "from 0 to 1");
  checkRefused({kSprings, "bodies.0.springs.0.ends=[1,1]"}, "bodies.0.springs.0.ends", "different");
  checkRefused({kSprings, "bodies.0.particles.0.mass=0"}, "bodies.0.particles.0.mass", "must be from");
  checkRefused({kSprings, "bodies.0.material={}"}, "bodies.0.material", "unknown key");
  checkRefused({kSprings, "bodies.0.law=strain", "bodies.0.springs.0.length=0"}, "bodies.0.springs.0.length",
               "not be 0");
  checkRefused({R"(bodies.0.material={"stretch": 1, "springStiffness": 1})"}, "bodies.0.material",
               "keep one");
  checkRefused({R"(bodies.0.pins=[{"vertices": [0], "line": [0,0,0]}])"}, "bodies.0.pins.0.line", "zero");
  checkRefused({R"(bodies.0.points=[{"vertices": [0]}])"}, "bodies.0.points.0", "needs");
  checkRefused({R"(joins=[{"bodies": [0, "body-1"], "pairs": [[0, 0]]}])"}, "joins.0.bodies.1", "body-0");
  checkRefused({R"(joins=[{"bodies": [0, 0], "pairs": [[0, [1,2,4,0.7,0.7]]]}])"}, "joins.0.pairs.0.1",
               "outside");
  checkRefused({R"(events=[{"time": 1, "set": {"fps": 5}}])"}, "events.0.set.fps", "can set gravity");
  checkRefused({R"(events=[{"set": {"gravity.1": 5}}])"}, "events.0.time", "missing");
  checkRefused({"wind.gust=2"}, "wind.gust", "from 0 to 1");
}

TEST_CASE("a choice that has no effect is named") {
  const Scene scene = sceneFrom(kCloth, {kNone, "solver.broadPhase=octree", "solver.options.xpbd.sweeps=3"});
  REQUIRE(scene.warnings.size() == 2);
  CHECK_THAT(scene.warnings[0], Contains("solver.broadPhase: has no effect"));
  CHECK_THAT(scene.warnings[1], Contains("solver.options.xpbd: has no effect"));
}

TEST_CASE("a preset fills in the material, and fields override it") {
  const Material material =
      modelFrom(kCloth, {R"(bodies.0.material={"preset": "cotton", "bend": 1})"}).bodies[0].material;
  CHECK(material.density == Approx(472.6 * 0.318e-3).epsilon(0.01));
  CHECK(material.stretch == Approx(0.821e6 * 0.318e-3).epsilon(0.01));
  CHECK(material.bend == 1);
}

TEST_CASE("a cable is resampled evenly, and a closed path becomes a ring") {
  const Model model = modelFrom(kCloth, {kNone, R"(bodies.0={"type": "cable", "vertices": 9, "scale": 2,
      "path": [[0,1,0], [1,1,0], [1,1,0], [1,1,1], [0,1,1], [0,1,0]]})"});
  const Body& ring = model.bodies[0];
  CHECK(ring.particleOfVertex == std::vector{0, 1, 2, 3, 4, 5, 6, 7, 0});
  CHECK(ring.lines.back() == Edge{7, 8});
  CHECK(model.positions[3] == Vec3d{2, 2, 1});
  CHECK(model.masses == std::vector(8, 0.05));
}

TEST_CASE("every integrator runs with every broad and narrow phase, and repeats exactly") {
  const std::string integrator(GENERATE(from_range(idsOf("integrator"))));
  for (const std::string_view role : {"broadPhase", "narrowPhase"}) {
    for (const std::string_view id : idsOf(role)) {
      CAPTURE(integrator, id);
      Overrides overrides{"solver.response=bridson", "solver.integrator=" + integrator,
                          "solver." + std::string(role) + "=" + std::string(id)};
      if (integrator == "implicit-banded") overrides.emplace_back(kCable);
      Runner first = start(kCloth, overrides);
      Runner second = start(kCloth, overrides);
      const int contacts = advance(first, 10).contacts;
      advance(second, 10);
      CHECK(contacts > 0);
      CHECK(first.countCrossings() == 0);
      CHECK(first.state().positions == second.state().positions);
    }
  }
}

}  // namespace
}  // namespace pleat::test
