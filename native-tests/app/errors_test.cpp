#include <catch2/catch.hpp>
#include <random>

#include "app/small_scene.hpp"
#include "io/limits.hpp"
#include "scene/scene.hpp"
#include "support/files.hpp"

namespace pleat {
namespace {

using Catch::Contains;
using Catch::StartsWith;

std::string errorOf(const std::string& json, const std::vector<std::string>& overrides = {}) {
  const Result<Scene> scene = loadScene(json, {.fileName = "s.json", .overrides = overrides});
  return scene ? "accepted" : scene.error().message;
}

TEST_CASE("a bad field is named by its path, with the cause") {
  const auto [change, message] = GENERATE(table<std::string, std::string>({
      {"gravty=[0,0,0]", R"(gravty: unknown key; did you mean "gravity"?)"},
      {"FPS=1", R"(FPS: unknown key; did you mean "fps"?)"},
      {"bodies.0.material.bned=1", R"(bodies.0.material.bned: unknown key; did you mean "bend"?)"},
      {"contact.zzz=1", R"(contact.zzz: unknown key; use one of "thickness", "friction")"},
      {"bodies.0.type=clth", R"(bodies.0.type: "clth" is unknown; did you mean "cloth"?)"},
      {R"(bodies.0={"tpye": "cloth"})", R"(bodies.0.tpye: unknown key; did you mean "type"?)"},
      {"obstacles.0.type=shpere", R"(obstacles.0.type: "shpere" is unknown; did you mean "sphere"?)"},
      {"obstacles.0.tpye=plane", R"(obstacles.0.tpye: unknown key; did you mean "type"?)"},
      {R"(obstacles.0={"type": "plane", "radius": 1})", "obstacles.0.radius: unknown key"},
      {R"(obstacles.0={"type": "plane", "normal": [0,0,0]})", "obstacles.0.normal: must not be zero"},
      {R"(obstacles.0={"type": "sphere", "radius": -1})", "obstacles.0.radius: must be from"},
      {"obstacles.0.type=box", "obstacles.0.size: is missing"},
      {"obstacles.0.type=mesh", "obstacles.0.mesh: is missing"},
      {"version=2", "version: must be 1, not 2"},
      {"fps=0", "fps: must be from"},
      {"fps=NaN", R"(fps: must be a number, not the text "NaN")"},
      {"fps=null", "fps: must be a number, not null"},
      {"gravity=[0,1]", "gravity: must be a list of three numbers, not a list of 2"},
      {"gravity.1=1e300", "gravity.1: must be from"},
      {"contact=3", "contact: must be an object"},
      {"contact.restitution=2", "contact.restitution: must be from 0 to 1"},
      {"solver.substeps=2.5", "solver.substeps: must be a whole number"},
      {"bodies=[]", "bodies: must list at least one body"},
      {"bodies.0.scale=[1,0,1]", "bodies.0.scale: must not be zero"},
      {"bodies.0.selfCollision=0", "bodies.0.selfCollision: must be true or false"},
      {"bodies.0.mesh=a.obj", R"(bodies.0: has both "grid" and "mesh")"},
      {"bodies.0.grid.vertices.0=1", "bodies.0.grid.vertices.0: must be a whole number from 2"},
      {"bodies.0.material.density=0", "bodies.0.material.density: must be from"},
      {"bodies.0.pins.0.vertices=[0,9]",
       "bodies.0.pins.0.vertices.1: must be a whole number from 0 to 8, not 9"},
      {"bodies.0.pins.0.box=[[5,5,5],[6,6,6]]", "bodies.0.pins.0.box: holds no vertex"},
      {"bodies.0.pins.0.box=[[1,1,1],[0,0,0]]", "bodies.0.pins.0.box: its first corner must be the lower"},
      {R"(bodies.0.pins.0={"vertices": [0], "keyframes": [{"time": 1}, {"time": 1}]})",
       "bodies.0.pins.0.keyframes.1.time: must be later"},
      {R"(bodies.0={"type": "cloth", "mesh": {"positions": [0,0,0, 1,0,0, 0,1,0], "triangles": [0,1,3]}})",
       "bodies.0.mesh.triangles.2: must be a whole number from 0 to 2"},
      {R"(bodies.0={"type": "cloth", "mesh": {"positions": [[0,0,0], [1,0,0], [0,1,0]], "triangles": [0,1,2]}})",
       "bodies.0.mesh.positions: must be one flat list"},
      {R"(bodies.0={"type": "cloth", "mesh": {"positions": [0,0,0, 1,0,0, 2,0,0], "triangles": [0,1,2]}})",
       "bodies.0: has no face with any area"},
      {"fps", R"(--set "fps": write it as PATH=VALUE)"},
      {"bodies.3.name=x", R"(--set "bodies.3.name=x": "bodies" is a list of 1)"},
      {"version.x=1", R"(--set "version.x=1": "version" is a single value)"},
  }));
  CHECK_THAT(errorOf(test::kSmallScene, {change}), StartsWith("s.json: " + message));
}

TEST_CASE("a misspelt method gets the nearest id") {
  CHECK_THAT(errorOf(test::kSmallScene, {"solver.response=real-time"}),
             StartsWith("s.json: solver.response: ") && Contains(R"(did you mean "realtime"?)"));
}

TEST_CASE("faults in different parts are reported together, one to a line") {
  CHECK_THAT(errorOf(test::kSmallScene, {"fps=x", "contact.friction=-1", "bodies.0.name=3", "a\nb=1"}),
             StartsWith(R"(s.json: "a\nb": unknown key)") && Contains("\ns.json: fps:") &&
                 Contains("\ns.json: contact.friction:") && Contains("\ns.json: bodies.0.name:"));
}

TEST_CASE("broken JSON is named by its line") {
  CHECK_THAT(errorOf("{\n\"version\": 1\n\"fps\": 2}"),
             StartsWith("s.json: line 3, column 5: not valid JSON"));
  CHECK_THAT(errorOf("{\"version\": 1,\n}"), Contains("line 2, column 1") && Contains("remove the comma"));
  CHECK_THAT(errorOf("{\"fps\":\n1e999}"), Contains("line 2") && Contains("not a finite number"));
  CHECK_THAT(errorOf("{\"fps\": [1,\n"), Contains("line 2") && Contains("end of input"));
  CHECK(errorOf("") == "s.json: the file is empty");
  CHECK_THAT(errorOf("[]"), Contains("must be a JSON object"));
  CHECK_THAT(errorOf("{}"), Contains("version: is missing") && Contains("bodies: must list"));
  CHECK(errorOf(R"({"bodies": [{}, {"name": "a", "name": "b"}]})") ==
        "s.json: bodies.1.name: the key is given twice");
}

TEST_CASE("sizes past a limit are refused before they are built") {
  const auto with = [](const std::vector<std::string>& changes) {
    return errorOf(test::kSmallScene, changes);
  };
  CHECK_THAT(with({"bodies.0.grid.vertices=[65536,65536]"}),
             Contains("4294967296 vertices; the limit is 1000000"));
  CHECK_THAT(with({"bodies.0.grid.vertices=[1000,1000]",
                   R"(bodies.1={"type": "cloth", "grid": {"size": [1,1], "vertices": [2,2]}})"}),
             Contains("bodies.1.grid: brings the scene to 1000004 vertices"));
  CHECK_THAT(with({"duration=1e9"}), Contains("duration: ") && Contains("frames; the limit is 1000000"));
  CHECK_THAT(with({"solver.substeps=1e9"}), Contains("from 1 to 100000"));
  CHECK_THAT(errorOf(std::string(1'000'000, '[')), Contains("nested deeper than the limit of 32"));
  CHECK_THAT(errorOf(std::string(limits::kFileBytes + 1, ' ')), Contains("limit of 64 MB"));
}

TEST_CASE("a thickness is refused only where floats cannot resolve it") {
  const auto at = [](const std::string& size) {
    return errorOf(test::kSmallScene, {"contact.thickness=0.0005", "bodies.0.position=[9000,0,0]",
                                       "bodies.0.grid.size=" + size});
  };
  CHECK(at("[10,10]") == "accepted");
  CHECK(at("[50,10]") == "accepted");
  CHECK_THAT(at("[1000,10]"), StartsWith("s.json: contact.thickness: ") && Contains("use at least 0.01"));
}

TEST_CASE("a damaged scene is loaded or refused, and never throws") {
  const std::string whole = test::readBytes(test::sourcePath("native-tests/cli/data/everything.json"));
  const std::string mesh = test::readBytes(test::sourcePath("native-tests/cli/data/pyramid.obj"));
  constexpr std::string_view kBytes = "0123456789-.e,:[]{}\" \n/\\x\xFF";
  std::mt19937 random(3);
  int accepted = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::array texts{whole, mesh};
    std::string& damaged = texts[trial % 2];
    const size_t place = random() % damaged.size();
    damaged[place] = kBytes[random() % kBytes.size()];
    const auto scene = loadScene(
        texts[0], {.readFile = [&](const std::string&) -> Result<std::string> { return texts[1]; }});
    if (!scene) REQUIRE_THAT(scene.error().message, StartsWith("scene: "));
    accepted += static_cast<bool>(scene);
  }
  CHECK(accepted > 20);
  CHECK(accepted < 380);
}

}  // namespace
}  // namespace pleat
