// What `run` does to files that are there already.
#include <iostream>
#include <map>

#include "harness.hpp"

namespace pleat::cli {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

constexpr std::string_view kTriangle = R"({"version": 1, "duration": 0.1, "bodies": [{"type": "cloth",
    "mesh": {"positions": [0,0,0, 1,0,0, 0,0,1], "triangles": [0,2,1]}}]})";

/// Every file and folder under `folder`, hidden ones too, with the files' bytes.
std::map<std::string, std::string> contentsOf(const fs::path& folder) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    contents[entry.path().lexically_relative(folder).generic_string()] =
        entry.is_regular_file() ? readFile(entry.path()) : "";
  }
  return contents;
}

Words namesIn(const fs::path& folder) {
  Words names;
  for (const auto& [name, bytes] : contentsOf(folder)) names.push_back(name);
  return names;
}

/// A folder with the results of an earlier run of 6 frames.
struct EarlierRun : Scratch {
  EarlierRun() { REQUIRE(run({}).exitCode == kDone); }

  /// With all four outputs, some of which `changes` may replace.
  [[nodiscard]] Outcome run(std::map<std::string, std::string> changes) const {
    changes.insert({{"--out", path("frames")},
                    {"--gltf", path("a.glb")},
                    {"--pc2", path("a.pc2")},
                    {"--stats", path("a.csv")}});
    Words words{"run", scene};
    for (const auto& [flag, value] : changes) words.insert(words.end(), {flag, value});
    return pleat(words);
  }

  void checkRefused(const std::map<std::string, std::string>& changes, const std::string& cause) const {
    CAPTURE(cause);
    const auto before = contentsOf(path(""));
    const Outcome outcome = run(changes);
    CHECK(outcome.exitCode == kBadInput);
    CHECK_THAT(outcome.err, Contains(cause));
    CHECK(contentsOf(path("")) == before);
  }

  std::string scene = file("s.json", kTriangle);
};

TEST_CASE_METHOD(EarlierRun, "a refused run changes no file, and leaves none behind") {
  for (const char* flag : {"--stats", "--pc2", "--gltf"}) {
    checkRefused({{flag, path("mistyped/a.glb")}}, "mistyped/a.glb: cannot write");
    checkRefused({{flag, path("mistyped/a.glb")}, {"--out", path("new/frames")}}, "cannot write");
  }
  checkRefused({{"--stats", path("frames")}}, "frames: cannot write");
  checkRefused({{"--stats", path("new")}, {"--out", path("new")}}, "new: cannot write");
  checkRefused({{"--stats", path("absent/")}}, "cannot write");
  checkRefused({{"--out", path("a.pc2")}}, "cannot create the folder");
  if (fs::is_character_file("/dev/full")) checkRefused({{"--stats", "/dev/full"}}, "/dev/full: cannot write");
}

TEST_CASE_METHOD(EarlierRun, "no output overwrites an input or another output, however its path is spelt") {
  checkRefused({{"--set", "bodies.0.mesh=frames/frame_0005.obj"}}, "frame_0005.obj: --out would overwrite");
  checkRefused({{"--stats", path("x")}, {"--pc2", fs::absolute(path("x")).string()}}, "another output");
  checkRefused({{"--stats", path("new/frame_0003.obj")}, {"--out", path("new")}}, "--out would overwrite");
}

/// Windows lets few users make links, and MinGW none.
bool skipWithoutLinks(const std::string& scratchPath) {
  std::error_code error;
  fs::create_symlink("anything", scratchPath, error);
  if (error) std::cout << "Skipped: no symbolic link can be made here\n";
  return !fs::remove(scratchPath);
}

TEST_CASE_METHOD(EarlierRun, "no output overwrites an input or another output through a link") {
  if (skipWithoutLinks(path("link"))) return;
  fs::create_directory_symlink("frames", path("alias"));
  fs::create_symlink("x", path("dangling"));
  fs::create_symlink("frames/frame_0002.obj", path("start.obj"));
  checkRefused({{"--stats", path("alias/x")}, {"--pc2", path("frames/x")}}, "another output");
  checkRefused({{"--stats", path("dangling")}, {"--pc2", path("x")}}, "another output");
  checkRefused({{"--set", "bodies.0.mesh=start.obj"}, {"--out", path("alias")}}, "--out would overwrite");
}

TEST_CASE_METHOD(EarlierRun, "a read-only result is not replaced, and any other keeps its mode") {
  for (const char* name : {"a.glb", "a.pc2", "a.csv", "frames/frame_0000.obj", "frames/frame_0004.obj"}) {
    fs::permissions(path(name), fs::perms::owner_read);
    checkRefused({}, fs::path(name).filename().string() + ": cannot write: it is read-only");
    fs::permissions(path(name), fs::perms::owner_read | fs::perms::owner_write);
    const fs::perms mode =
        fs::status(path(name)).permissions();  // Windows keeps only whether it can be written.
    CHECK(run({}).exitCode == kDone);
    CHECK(fs::status(path(name)).permissions() == mode);
  }
}

TEST_CASE_METHOD(EarlierRun, "a result is written through a link, which stays one") {
  if (skipWithoutLinks(path("link"))) return;
  fs::create_symlink("b.glb", path("link.glb"));
  REQUIRE(run({{"--gltf", path("link.glb")}}).exitCode == kDone);
  CHECK(fs::is_symlink(path("link.glb")));
  CHECK(readFile(path("b.glb")) == readFile(path("a.glb")));
}

TEST_CASE_METHOD(EarlierRun, "the frames of an earlier run make way, and other files do not") {
  CHECK(run({}).err.empty());
  writeWhole(path("frames/frame_0009.obj"), "# Another program's\n");
  writeWhole(path("frames/frame_0001.obj.part"), "o mine\n");
  const Outcome outcome = pleat({"run", scene, "--out", path("frames"), "--set", "duration=0.05", "--every",
                                 "2", "--set", "bodies.0.mesh=frames/frame_0006.obj"});
  CHECK(outcome.exitCode == kDone);
  CHECK_THAT(outcome.err, Contains("removed 3 frames of an earlier run") && Contains("left 2 files"));
  CHECK(namesIn(path("frames")) == Words{"frame_0000.obj", "frame_0001.obj.part", "frame_0002.obj",
                                         "frame_0003.obj", "frame_0006.obj", "frame_0009.obj"});
}

TEST_CASE_METHOD(EarlierRun, "frames sort by name, and have four digits up to frame 9999") {
  const auto namesAfter = [&](const std::string& frames) {
    pleat({"run", scene, "--out", path("frames"), "--every", "5000", "--set", "fps=" + frames, "--set",
           "duration=1", "--set", "solver.substeps=1"});
    return namesIn(path("frames"));
  };
  CHECK(namesAfter("9999") == Words{"frame_0000.obj", "frame_5000.obj", "frame_9999.obj"});
  CHECK(namesAfter("10000") == Words{"frame_00000.obj", "frame_05000.obj", "frame_10000.obj"});
}

}  // namespace
}  // namespace pleat::cli
