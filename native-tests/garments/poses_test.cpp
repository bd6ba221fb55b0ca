// Skins, morph targets and clips of glTF files.
#include <catch2/catch.hpp>

#include "base/trig.hpp"
#include "io/exports/frame_obj.hpp"
#include "io/formats/binary.hpp"
#include "io/formats/mesh_file.hpp"
#include "model/deformation.hpp"
#include "support/files.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

std::vector<Vec3d> verticesInData(const std::string& name) {
  Result<MeshFile> file = readMeshFile(readBytes(sourcePath("native-tests/garments/data/" + name)), name);
  if (!file) FAIL(file.error().message);
  return file->positions;
}

/// One triangle with the corners 0, x and y, a morph target that moves the last by z, and a clip of two keys.
class AnimatedTriangle {
 public:
  AnimatedTriangle(const char* path, const char* type, const char* interpolation,
                   const std::vector<double>& keys) {
    add({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3");
    add({0, 0, 0, 0, 0, 0, 0, 0, 1}, "VEC3");
    add({0, 2}, "SCALAR");
    add(keys, type);
    gltf.update(
        Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "buffers": [{"uri": "a.bin"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}],
        "animations": [{"name": "wave", "samplers": [{"input": 2, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 0}}]}]})"));
    gltf["animations"][0]["samplers"][0]["interpolation"] = interpolation;
    gltf["animations"][0]["channels"][0]["target"]["path"] = path;
  }

  [[nodiscard]] Result<Scene> load(const Json& more) const {
    const Json figure = with({{"type", "mesh"}, {"name", "figure"}, {"mesh", "a.gltf"}}, more);
    const auto read = [&](const std::string& name) -> Result<std::string> {
      return name == "a.bin" ? bytes_ : gltf.dump();
    };
    return loadScene(Json{{"version", 1}, {"bodies", {sheet(1, 1, 2, 2, 9)}}, {"obstacles", {figure}}}.dump(),
                     {.readFile = read});
  }

  [[nodiscard]] std::vector<Vec3d> at(double time, const Json& animation = {{"blend", 0}}) const {
    Result<Scene> scene = load({{"animation", animation}});
    if (!scene) FAIL(scene.error().message);
    return worldShapeAt(scene->model.obstacles[0], time);
  }

  Json gltf;

 private:
  void add(const std::vector<double>& numbers, const std::string& type) {
    gltf["accessors"].push_back({{"bufferView", gltf["bufferViews"].size()},
                                 {"componentType", 5126},
                                 {"type", type},
                                 {"count", numbers.size() / (type == "SCALAR" ? 1 : type.back() - '0')}});
    gltf["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", bytes_.size()}, {"byteLength", 4 * numbers.size()}});
    for (const double number : numbers) appendFloat32(bytes_, number);
  }

  std::string bytes_;
};

AnimatedTriangle slidingTriangle() { return {"translation", "VEC3", "LINEAR", {0, 0, 0, 2, 0, 0}}; }

TEST_CASE("our arctangent undoes our sine and cosine") {
  for (int degrees = -179; degrees <= 180; ++degrees) {
    const auto [sine, cosine] = sinCosDegrees(degrees);
    CHECK(atan2Degrees(3 * sine, 3 * cosine) == Approx(degrees).epsilon(0).margin(1e-12));
  }
}

TEST_CASE("a skin takes the pose of its joints, and a rigid part stays on its bone") {
  const std::vector<Vec3d> x = verticesInData("skin-and-rigid-part.gltf");
  for (const Vec3d& hand : {Vec3d{0, 1, 0}, Vec3d{0, 2, 0}, Vec3d{-0.2, 1, 0}})
    CHECK(std::ranges::any_of(x, [&](const Vec3d& p) { return norm(p - hand) < 1e-6; }));
  CHECK(verticesInData("morph-default-weight.gltf")[2] == Vec3d{0, 2, 0});
}

TEST_CASE("each kind of key is interpolated as glTF says") {
  // A quarter of the way to 120°, along the arc; the chord would give 27.8°. The second key has the far sign.
  const Vec3d turned =
      AnimatedTriangle("rotation", "VEC4", "LINEAR", {0, 0, 0, 1, 0, 0, -0.8660254, -0.5}).at(0.5)[1];
  CHECK(atan2Degrees(turned.y, turned.x) == Approx(30));
  CHECK(AnimatedTriangle("scale", "VEC3", "STEP", {2, 2, 2, 5, 5, 5}).at(1.9)[1].x == 2);
  CHECK(AnimatedTriangle("weights", "SCALAR", "LINEAR", {0, 1}).at(0.5)[2].z == 0.25);
  // t³ has the values 0 and 8, and the slopes 0 and 12.
  CHECK(AnimatedTriangle("weights", "SCALAR", "CUBICSPLINE", {0, 0, 0, 12, 8, 0}).at(1.5)[2].z ==
        Approx(3.375));
}

TEST_CASE("a clip starts, blends, loops and keeps its speed") {
  const AnimatedTriangle file = slidingTriangle();
  CHECK(file.at(0.9, {{"start", 1}})[0].x == 0);
  CHECK(file.at(1.25, {{"start", 1}})[0].x == 0.125);
  CHECK(file.at(3.5, {{"start", 1}, {"clip", "wave"}})[0].x == 0.5);
  CHECK(file.at(3.5, {{"loop", false}})[0].x == 2);
  CHECK(file.at(1, {{"speed", 1.5}})[0].x == 1.5);
}

TEST_CASE("a frame has a mesh obstacle where its clip, placement and keyframes put it") {
  Result<Scene> scene =
      slidingTriangle().load(Json::parse(R"({"animation": {}, "scale": 2, "position": [0, 0, 5],
      "rotation": [0, 0, 90], "keyframes": [{"time": 1, "translation": [7, 0, 0]}]})"));
  REQUIRE(scene);
  CHECK(obstaclesAsObj(scene->model, 1) == "o figure\nv 7 2 5\nv 7 4 5\nv 5 2 5\nf 5 6 7\n");
}

TEST_CASE("a fault in a clip is named") {
  AnimatedTriangle file = slidingTriangle();
  const auto errorWith = [&](const Json& animation) {
    const Result<Scene> scene = file.load({{"animation", animation}});
    return scene ? "accepted" : scene.error().message;
  };
  CHECK_THAT(errorWith({{"clip", "wove"}}),
             Catch::Contains(R"(animation.clip: the file has no clip called "wove"; did you mean "wave"?)"));
  CHECK_THAT(errorWith({{"clip", 1}}), Catch::Contains("the file has 1 clip, counted from 0"));
  file.gltf["accessors"][3]["count"] = 1;
  CHECK_THAT(errorWith({{"clip", 0}}),
             Catch::Contains("animations.0.samplers.0.output: must have 2 elements"));
  file.gltf.erase("animations");
  CHECK_THAT(errorWith({{"clip", 0}}), Catch::Contains("the mesh has no clips"));
}

TEST_CASE("real figures have the poses that Three.js gives them") {
  struct Reference {
    std::string file;
    Json clip;
    double time, blend;
    int vertex;
    Vec3d position, mean;  // From an AnimationMixer and getVertexPosition.
  };
  const std::optional<std::filesystem::path> folder = sharedPath("data/characters");
  if (!folder) return;
  const std::vector<Reference> references{
      {"Mannequin", "Roll", 0.71, 0, 5982, {-0.102317, 0.160913, 0.116142}, {0.012579, 0.569489, -0.125708}},
      {"Mannequin",
       "Sprint_Loop",
       0.3,
       0.5,
       5982,
       {-0.045382, 0.835419, -0.038055},
       {-0.045098, 1.056721, 0.177822}},
      {"CesiumMan", 0, 2.9, 0, 2291, {0.064285, 1.447848, 0.004882}, {0.030225, 1.044098, 0.028248}},
      {"RiggedFigure", 0, 0.4, 0.5, 259, {0.120742, 0.000000, 0.041785}, {-0.000228, 0.722399, 0.034490}},
  };
  for (const auto& [file, clip, time, blend, vertex, position, mean] : references) {
    const Json figure = {{"type", "mesh"},
                         {"mesh", (*folder / (file + ".glb")).string()},
                         {"animation", {{"clip", clip}, {"blend", blend}}}};
    const Obstacle obstacle = modelOf({sheet(1, 1, 2, 2, 9)}, {figure}).obstacles[0];
    const std::vector<Vec3d> x = worldShapeAt(obstacle, time);
    Vec3d ours;
    for (const int own : obstacle.vertexOfInput)
      ours += x[own] / static_cast<double>(obstacle.vertexOfInput.size());
    CHECK(norm(x[obstacle.vertexOfInput[vertex]] - position) < 1e-5);
    CHECK(norm(ours - mean) < 1e-5);
  }
}

}  // namespace
}  // namespace pleat::test
