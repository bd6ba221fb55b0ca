#include "cli/commands.hpp"

#include <catch2/catch.hpp>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/files.hpp"
#include "cli/outputs.hpp"
#include "cli/playback.hpp"
#include "harness.hpp"
#include "io/formats/binary.hpp"
#include "runtime/runner.hpp"

namespace pleat::cli {
namespace {

using Catch::Contains;
using nlohmann::json;

TEST_CASE("run ends with a summary of what ran") {
  const Outcome outcome =
      pleat({"run", "--set", "duration=0.1", "--set", "solver.substeps=8", everything(), "--threads", "4"});
  REQUIRE(outcome.exitCode == kDone);
  CHECK(outcome.err.empty());
  const json summary = json::parse(outcome.out);
  CHECK(summary["frames"] == 6);
  CHECK(summary["vertices"] == 17 * 14 + 5);
  CHECK(summary["threads"] == 4);
  CHECK(summary["substeps"] == 8);
  CHECK(summary["substepsForMaterial"] >= 1);
  CHECK(summary["msPerFrameMax"] >= summary.at("msPerFrameP95"));
  CHECK(summary["msPerFrameMax"] >= summary.at("msPerFrame"));
  CHECK(summary["methods"]["response"] == json::array({"realtime"}));
  CHECK(summary["warnings"] == json::array());
  CHECK(summary["unresolvedFrames"] == 0);

  const auto hashAfter = [](const std::string& seconds) {
    return json::parse(pleat({"run", everything(), "--set", "duration=" + seconds}).out).at("hash");
  };
  CHECK(hashAfter("0.1") == hashAfter("0.1"));
  CHECK(hashAfter("0.1") != hashAfter("0"));
}

TEST_CASE("run writes the start, every Nth frame and the last, and they read back exactly") {
  const Scratch scratch;
  const std::string folder = scratch.path("new/frames");
  REQUIRE(pleat({"run", everything(), "--set", "duration=0.12", "--out", folder, "--every", "3"}).exitCode ==
          kDone);
  std::set<std::string> names;
  for (const auto& file : fs::directory_iterator(folder)) names.insert(file.path().filename().string());
  CHECK(names ==
        std::set<std::string>{"frame_0000.obj", "frame_0003.obj", "frame_0006.obj", "frame_0007.obj"});

  Runner runner = loadRunner(everything());
  for (int frame = 0; frame < 7; ++frame) runner.step();
  const std::string text = readFile(folder + "/frame_0007.obj");
  CHECK_THAT(text, Catch::StartsWith("o sheet\n") && Contains("\no body-1\n"));
  const Mesh written = orThrow(readMeshFile(text, "frame"));
  CHECK(written.positions == runner.state().positions);
  CHECK(written.triangles.back() == runner.model().bodies[1].triangles.back());
}

TEST_CASE("a frame keeps the input's vertices and texture coordinates, and a name stays one line") {
  const Scratch scratch;
  const std::string scene =
      scratch.file("s.json", R"({"version": 1, "duration": 0, "bodies": [{"type": "cloth",
      "name": "a\nv 1 1 1", "mesh": {"positions": [0,0,0, 0.1,0,0, 0,0,1, 0,0,0], "triangles": [3,1,2, 0,0,1],
                                     "uvs": [0,0, 1,0, 0,1, 0.5,0.5]}}]})");
  const Outcome outcome = pleat({"run", scene, "--out", scratch.path("")});
  CHECK(readFile(scratch.path("frame_0000.obj")) ==
        "o a_v 1 1 1\nv 0 0 0\nv 0.1 0 0\nv 0 0 1\nv 0 0 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt 0.5 0.5\nf 4/4 2/2 "
        "3/3\nl 1 1\n");
  CHECK_THAT(outcome.err, Contains("dropped 1 triangle"));
  CHECK(json::parse(outcome.out)["warnings"].size() == 2);
}

TEST_CASE("every vertex of a frame is in a face or a line, so that Blender keeps it") {
  const Scratch scratch;
  const std::string scene =
      scratch.file("s.json", R"({"version": 1, "duration": 0, "bodies": [{"type": "cloth",
      "mesh": {"positions": [0,0,0, 5,5,5, 1,0,0, 0,0,1], "triangles": [0,2,3]}}]})");
  REQUIRE(pleat({"run", scene, "--out", scratch.path("")}).exitCode == kDone);
  CHECK_THAT(readFile(scratch.path("frame_0000.obj")), Catch::EndsWith("f 1 3 4\nl 2 2\n"));
}

TEST_CASE("check reads the frames of a cable, and counts where it passes through a sheet") {
  const Scratch scratch;
  const std::string cable = R"({"version": 1, "duration": 0, "bodies": [
      {"type": "cable", "path": [[0.2, -1, 0.1], [0.2, 2, 0.1]], "vertices": 3})";
  const auto checked = [&](const std::string& scene) {
    pleat({"run", scratch.file("s.json", scene), "--out", scratch.path("")});
    return pleat({"check", scratch.path("frame_0000.obj")});
  };
  const Outcome alone = checked(cable + "]}");
  CHECK(alone.exitCode == kDone);
  CHECK_THAT(alone.out, Contains("0 crossings (2 lines, 3 vertices"));
  CHECK_THAT(checked(cable + R"(, {"type": "cloth", "grid": {"size": [1, 1], "vertices": [2, 2]}}]})").out,
             Contains(": 1 crossing ("));
}

TEST_CASE("run writes a row of statistics for each frame") {
  const Scratch scratch;
  REQUIRE(pleat({"run", everything(), "--set", "duration=0.05", "--stats", scratch.path("s.csv")}).exitCode ==
          kDone);
  CHECK_THAT(readFile(scratch.path("s.csv")),
             Catch::Matches("frame,time,ms,substeps,contacts,work,unresolved,energy,momentum,crossings\n"
                            "1,.*\n2,.*\n3,0.05,[^,]+,[0-9.]+,\\d+,[1-9]\\d*,0,[0-9.]+,[0-9.]+,0\n"));
}

TEST_CASE("a terminal shows progress, and is left with a clear line") {
  const Outcome outcome = pleat({"run", everything(), "--set", "duration=0.05"}, true);
  CHECK_THAT(outcome.err, Contains("frame 0 of 3") && Catch::EndsWith(" \r"));
}

TEST_CASE("bad usage, bad input and unwritable output all exit with 2 and the cause") {
  const Scratch scratch;
  const std::string scene = scratch.file("s.json", readFile(everything()));
  const std::string mesh =
      scratch.file("pyramid.obj", readFile(test::sourcePath("native-tests/cli/data/pyramid.obj")));
  const std::string broken = scratch.file("broken.obj", "v 0 0 0\nf 1 2 3\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "bench"},
      {{"rnu"}, R"(did you mean "run"?)"},
      {{"run"}, "SCENE"},
      {{"run", scene, "--every", "0"}, "--every"},
      {{"run", scene, "--threads", "many"}, "--threads"},
      {{"run", scene, "--fast"}, "--fast"},
      {{"run", "absent.json"}, "absent.json: cannot read"},
      {{"run", mesh}, "is a mesh, not a scene"},
      {{"run", scene, "--set", "fps=-1"}, "s.json: fps: "},
      {{"run", scene, "--set", "bodies.1.mesh=absent.obj"}, "absent.obj: cannot read"},
      {{"run", scene, "--set", "bodies.1.mesh=broken.obj"}, "s.json: bodies.1.mesh: broken.obj: line 2: "},
      {{"run", scene, "--out", broken + "/frames"}, "cannot create the folder"},
      {{"run", scene, "--stats", scratch.path("absent/s.csv")}, "s.csv: cannot write"},
      {{"run", scene, "--stats", scene}, "would overwrite the scene"},
      {{"run", scene, "--pc2", mesh}, "one of its meshes"},
      {{"run", scene, "--pc2", scratch.path("a"), "--stats", scratch.path("./a")}, "another output"},
      {{"run", scene, "--gltf", scratch.path("a.gltf")}, "must end in .glb"},
      {{"run", scene, "--gltf", scratch.path("absent/a.glb")}, "cannot write"},
      {{"run", scene, "--gltf", scratch.path("a.glb"), "--set", "duration=20"},
       "1000 frames of this scene, not 1201"},
  };
  for (const auto& [arguments, cause] : cases) {
    CAPTURE(arguments);
    const Outcome outcome = pleat(arguments);
    CHECK(outcome.exitCode == kBadInput);
    CHECK_THAT(outcome.err, Contains(cause));
    CHECK(outcome.out.empty());
  }
}

TEST_CASE("a full disk is an error") {
  if (!fs::is_character_file("/dev/full")) {
    std::cout << "Skipped: there is no /dev/full\n";
    return;
  }
  CHECK_THAT(pleat({"run", everything(), "--stats", "/dev/full"}).err, Contains("/dev/full: cannot write"));
  CHECK_THAT(pleat({"run", everything(), "--pc2", "/dev/full"}).err, Contains("/dev/full: cannot write"));
}

TEST_CASE("a point cache and a glTF file are whole after every frame") {
  const Scratch scratch;
  const RunOptions options{.every = 2, .gltfFile = scratch.path("a.glb"), .pc2File = scratch.path("a.pc2")};
  Runner runner = loadRunner(everything());
  const size_t numbers = runner.positions().size();
  RunOutputs outputs(options, runner, {});
  for (size_t frame = 1; frame <= 7; ++frame) {
    outputs.afterFrame(runner.step(), 0);
    const std::string cache = readFile(options.pc2File);
    const auto at = [&](size_t byte, Scalar type) { return decode(cache.substr(byte), type); };
    const size_t samples = 1 + frame / 2;
    REQUIRE(cache.size() == 32 + samples * numbers * 4);
    CHECK(cache.starts_with("POINTCACHE2"));
    CHECK(3 * at(16, Scalar::Int32) == numbers);
    CHECK(at(24, Scalar::Float32) == 2);
    CHECK(at(28, Scalar::Int32) == samples);
    if (frame % 2 == 0)
      CHECK(at(cache.size() - 4, Scalar::Float32) == static_cast<float>(runner.positions().back()));
    const MeshFile shown = orThrow(readMeshFile(readFile(options.gltfFile), "a.glb"));
    CHECK(3 * shown.positions.size() > numbers);  // The obstacles come after the bodies.
    CHECK(norm(shown.positions[0] - runner.model().positions[0]) < 1e-6);
  }
}

TEST_CASE("a mesh in other units or with z up gets a hint, until the scene places it") {
  const Scratch scratch;
  const std::string mesh = scratch.file("Säule 1.OBJ", "v 0 -200 0\nv 400 200 0\nv 0 0 1700\nf 1 2 3\n");
  const std::string scene =
      scratch.file("s.json", R"({"version": 1, "duration": 0, "contact": {"thickness": 1},
      "bodies": [{"type": "cloth", "mesh": ".\\Säule 1.OBJ"}]})");
  CHECK_THAT(pleat({"check", mesh}).err, Contains("1700 m across") && Contains("[-90, 0, 0]"));
  CHECK_THAT(pleat({"run", scene}).err, Contains("0.001 for millimetres") && Contains("[-90, 0, 0]"));
  CHECK(
      pleat({"run", scene, "--set", "bodies.0.scale=0.001", "--set", "bodies.0.rotation.0=-90"}).err.empty());
}

TEST_CASE("check looks at every file, and exits with the worst finding") {
  const Scratch scratch;
  const std::string clean = scratch.file("clean.OBJ", "v 0 0 0\nv 4 0 0\nv 0 0 4\nf 1 2 3\n");
  const std::string tangled =
      scratch.file("tangled.obj", readFile(clean) + "v 1 -1 1\nv 1 1 1\nv 2 1 1\nf 4 5 6\n");
  CHECK(pleat({"check", clean, everything()}).exitCode == kDone);
  CHECK(pleat({"check", tangled, clean}).exitCode == kFailed);
  CHECK_THAT(pleat({"check", scratch.file("twice.obj", readFile(tangled) + "f 3 2 1\n")}).out,
             Contains("4 crossings"));

  const Outcome outcome = pleat({"check", scratch.file("bad.json", "{"), tangled, everything()});
  CHECK(outcome.exitCode == kBadInput);
  CHECK_THAT(outcome.err, Contains("bad.json: line 1"));
  CHECK_THAT(outcome.out, Contains("tangled.obj: 2 crossings") && Contains("everything.json: valid"));
}

TEST_CASE("bench carries its own scenes, and lists the stages of each") {
  const Outcome outcome = pleat({"bench", "--set", "duration=0.02"});
  CHECK(outcome.exitCode == kDone);
  CHECK_THAT(outcome.out,
             Catch::Matches("scene .*\n((drape|ribbon|pile|twist|wring) .*\n(  [a-z].*\n)+){5}"));
}

TEST_CASE("bench reports the stretch and the crossings of the worst frame") {
  const Scratch scratch;
  // Pins alone set the shape: one side grows by half and shrinks again, in a sheet that starts inside a ball.
  const std::string scene =
      scratch.file("s.json", R"({"version": 1, "duration": 1, "bodies": [{"type": "cloth",
      "grid": {"size": [1, 1], "vertices": [2, 2]}, "material": {"stretch": 1}, "pins": [{"vertices": [0, 2]},
      {"vertices": [1, 3], "keyframes": [{"time": 0.5, "translation": [0.5, 0, 0]}, {"time": 1}]}]},
      {"type": "cloth", "grid": {"size": [1, 1], "vertices": [2, 2]}, "position": [9, 0, 0], "pins": [{"vertices": [0, 1, 2, 3]}]}],
      "obstacles": [{"type": "sphere", "radius": 2, "position": [9, 0, 0]}]})");
  CHECK_THAT(pleat({"bench", scene}).out, Catch::Matches("scene .*\ns .* 50.00 +2 +\\d+\n(.*\n)*"));
}

TEST_CASE("a percentile is the least value that so many do not exceed") {
  CHECK(percentile({4, 1, 3, 2}, 50) == 2);
  CHECK(percentile({4, 1, 3, 2}, 95) == 4);
  CHECK(percentile({}, 95) == 0);
}

constexpr std::string_view kSpring =
    R"({"version": 1, "duration": 1, "solver": {"response": "bridson", "integrator": "rk4"},
  "bodies": [{"type": "springs", "particles": [{"position": [0, 0, 0]}, {"position": [1, 0, 0]}],
              "springs": [{"ends": [1, 0], "length": 0.5}]}, {"type": "cable", "path": [[0, 5, 0], [9, 5, 0]]}]})";

TEST_CASE("run names the textbook methods that ran, counts their tests, and writes lines") {
  const Scratch scratch;
  const Outcome outcome = pleat({"run", scratch.file("s.json", kSpring), "--out", scratch.path("frames")});
  REQUIRE(outcome.exitCode == kDone);
  const json summary = json::parse(outcome.out);
  CHECK(summary["methods"] == json::parse(R"({"integrator": ["rk4"], "broadPhase": ["bvh"],
    "narrowPhase": ["conservative"], "response": ["bridson"], "untangle": []})"));
  CHECK(summary["counts"]["broadPhaseTests"] > 0);
  CHECK(summary["substepsForMaterial"].is_null());
  CHECK(readFile(scratch.path("frames/frame_0000.obj")) ==
        "o body-0\nv 0 0 0\nv 1 0 0\nl 2 1\no body-1\nv 0 5 0\nv 9 5 0\nl 3 4\n");
}

TEST_CASE("a run that diverges fails, and says why") {
  const Scratch scratch;
  const Outcome outcome = pleat({"run", scratch.file("s.json", kSpring), "--set", "solver.substeps=1",
                                 "--set", "bodies.0.springs.0.stiffness=1e6"});
  CHECK(outcome.exitCode == kFailed);
  CHECK_THAT(outcome.err, Contains("may diverge") && Contains("diverged in frame") && Contains("body-0"));
  CHECK(json::parse(outcome.out)["frames"] < 60);
}

TEST_CASE("compare prints a row for each combination, with the changes of momentum and energy") {
  const Scratch scratch;
  const std::string scene =
      scratch.file("s.json", R"({"version": 1, "duration": 1, "solver": {"response": "bridson"},
    "bodies": [{"type": "springs", "radius": 0.1, "particles": [{"position": [0, 0.1, 0], "mass": 2}]}], "obstacles": [{"type": "plane"}]})");
  const Outcome outcome = pleat({"compare", scene, "--vary", "solver.response=none, bridson", "--vary",
                                 "gravity=[0,-3,0],[4,0,0]", "--set", "solver.integrator=rk4"});
  CHECK(outcome.exitCode == kDone);
  CHECK_THAT(outcome.out, Catch::Matches("solver.response gravity .*\n"
                                         R"(none \[0,-3,0\] +\S+ +0 +0 +\d +-1.4e\+03 +0.00 +6 .* done\n)"
                                         R"(none \[4,0,0\] .* 100 +0.00 +8 .* done\n)"
                                         R"(bridson \[0,-3,0\] .* 0 +100 .* done\n)"
                                         R"(bridson \[4,0,0\] .* done\n)"));
}

TEST_CASE("compare goes on after a run that diverges, and refuses a bad value before any run") {
  const Scratch scratch;
  const std::string scene = scratch.file("s.json", kSpring);
  const Outcome outcome =
      pleat({"compare", scene, "--vary", "bodies.0.springs.0.stiffness=1e6,1", "--set", "solver.substeps=1"});
  CHECK(outcome.exitCode == kFailed);
  CHECK_THAT(outcome.out, Catch::Matches(".*\n1e6 .* diverged\n1 .* done\n"));
  for (const char* vary : {"solver.integrator=rk4,rk5", "solver.integrator", "fps=60,,30", "=1"}) {
    const Outcome refused = pleat({"compare", scene, "--vary", vary});
    CHECK(refused.exitCode == kBadInput);
    CHECK(refused.out.empty());
  }
}

TEST_CASE("list shows every method, and each listed default is a value that scenes accept") {
  const Scratch scratch;
  const std::string scene = scratch.file("s.json", kSpring);
  const std::string text = pleat({"list"}).out;
  std::set<std::string> roles;
  for (const json& method : json::parse(pleat({"list", "--json"}).out)) {
    const std::string id = method.at("id");
    roles.insert(method.at("role").get<std::string>());
    CHECK_THAT(text, Contains("  " + id + " ") && Contains(method.at("source")));
    json options = json::object();
    for (const json& parameter : method.at("parameters"))
      options[parameter.at("name")] = parameter.at("default");
    CHECK(pleat({"run", scene, "--set", "duration=0", "--set", "solver.options." + id + "=" + options.dump()})
              .exitCode == kDone);
  }
  CHECK(roles == std::set<std::string>{"integrator", "broadPhase", "narrowPhase", "response", "untangle"});
}

TEST_CASE("ccd answers each line, however the file was saved") {
  const Scratch scratch;
  const std::string triangle = " 0 0 0 1 0 0 0 0 1 ";
  const std::string through = "0.25 1 0.25" + triangle + "0.25 -3 0.25" + triangle;
  const std::string beside = "2,1,2," + triangle + "\t+2 -3e0 2" + triangle;
  const std::string file = scratch.file("q.txt", "\xEF\xBB\xBF" + through + "\r\n\r\n# A miss\r\n" + beside);
  CHECK(pleat({"ccd", "vertex-face", file, "--method", "cubic"}).out == "hit 0.25\nmiss\n");
  CHECK(pleat({"ccd", "vertex-face", file, "--method", "discrete"}).out == "miss\nmiss\n");
  CHECK_THAT(pleat({"ccd", "vertex-face", file}).out, Catch::Matches("hit 0\\.2499999\\d+\nmiss\n"));
  const std::string edges = scratch.file("e.txt", "-1 1 0 1 1 0 0 0 -1 0 0 1  -1 -1 0 1 -1 0 0 0 -1 0 0 1\n");
  CHECK_THAT(pleat({"ccd", "edge-edge", edges}).out, Catch::StartsWith("hit 0.4999999"));

  const auto refusal = [&](const std::string& text, const std::string& method = "conservative") {
    const Outcome outcome = pleat({"ccd", "vertex-face", scratch.file("bad.txt", text), "--method", method});
    CHECK(outcome.exitCode == kBadInput);
    CHECK(outcome.out.empty());
    return outcome.err;
  };
  CHECK_THAT(refusal(through + "\n1 2 3"), Contains("bad.txt: line 2: has 3 numbers"));
  CHECK_THAT(refusal("nan" + through.substr(4)), Contains(R"(line 1: "nan" is not a number)"));
  CHECK_THAT(refusal(through, "cubik"), Contains(R"(did you mean "cubic")"));
  CHECK_THAT(refusal(through, "bvh"), Contains("not a narrow phase"));
  CHECK(pleat({"ccd", "face-face", file}).exitCode == kBadInput);
}

}  // namespace
}  // namespace pleat::cli
