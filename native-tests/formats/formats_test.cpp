#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "app/formats/hints.hpp"
#include "app/formats/mesh_file.hpp"
#include "app/runner.hpp"
#include "geometry/crossings.hpp"
#include "geometry/moments.hpp"
#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace pleat {
namespace {

using Catch::Contains;
using nlohmann::json;

std::filesystem::path dataFolder() { return test::sourcePath("native-tests/formats/data"); }
std::string sample(const std::string& name) { return test::readBytes(dataFolder() / name); }

Result<std::string> readSample(const std::string& name) {
  if (!exists(dataFolder() / name)) return Error{name + ": absent"};
  return sample(name);
}

MeshFile meshOf(const std::string& bytes, const std::string& name) {
  Result<MeshFile> file = readMeshFile(bytes, name, readSample);
  if (!file) FAIL(file.error().message);
  return *file;
}

std::string errorOf(const std::string& bytes, const std::string& name) {
  const Result<MeshFile> file = readMeshFile(bytes, name, readSample);
  return file ? "accepted" : file.error().message;
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  REQUIRE_THAT(text, Contains(old));
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

/// Every sample is this pyramid: 2 m square and 3 m high, with a node inside where it has tetrahedra.
void checkPyramid(const MeshFile& file) {
  const Mesh mesh = weld(file).mesh;
  CHECK(mesh.triangles.size() == 6);
  CHECK(isClosed(mesh.triangles));
  const Moments solid = solidMoments(mesh);
  CHECK(solid.amount == Approx(4));
  CHECK(norm(solid.centre - Vec3d{1, 0.75, 1}) < 1e-6);  // Floats.
}

const std::vector<std::string> kTexts{"text.stl",   "text.ply",      "text-2.msh",
                                      "text-4.msh", "embedded.gltf", "beside.gltf"};
const std::vector<std::string> kBinaries{"binary.stl",   "little.ply",   "big.ply",
                                         "binary-2.msh", "binary-4.msh", "nodes.glb"};

TEST_CASE("a text format gives the same mesh however it was saved") {
  const std::string name = GENERATE(from_range(kTexts));
  CAPTURE(name);
  const std::string text = sample(name);
  checkPyramid(meshOf(text, name));
  checkPyramid(meshOf("\xEF\xBB\xBF" + replaced(text, "\n", " \r\n\r\n"), name));
  checkPyramid(meshOf(replaced(text, " ", "\t "), name));
  if (!name.ends_with(".gltf")) checkPyramid(meshOf(replaced(text, "\n", " # note\r"), name));
}

TEST_CASE("a binary format gives the same mesh, and no part of it is taken for the whole") {
  const std::string name = GENERATE(from_range(kBinaries));
  CAPTURE(name);
  const std::string bytes = sample(name);
  checkPyramid(meshOf(bytes, name));
  for (size_t size = 0; size + 1 < bytes.size(); ++size) {
    CAPTURE(size);
    REQUIRE_THAT(errorOf(bytes.substr(0, size), name), Catch::StartsWith(name + ": "));
  }
}

TEST_CASE("a fault in STL, PLY or Gmsh is named with its line") {
  const auto [name, old, with, message] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"text.stl", "vertex 2 0 0", "vertex 2,5 0 0", R"(line 5: "2,5" is not a number; write decimals)"},
      {"text.stl", "vertex 2 0 0", "vertex 2 0", "line 5: the line has too few numbers"},
      {"text.stl", "vertex 2 0 0", "vertex 2 0 nan", "line 5: a coordinate is not a finite number"},
      {"text.stl", "endloop", "", R"(line 8: "endloop" is missing)"},
      {"text.ply", "vertex 5", "vertex 2000000000", "line 4: more vertices than the limit"},
      {"text.ply", "float y", "real y", R"(line 6: "real" is not a PLY type)"},
      {"text.ply", "float y", "float v", "line 11: the header must give each vertex one x"},
      {"text.ply", "face 5", "face 4", "line 21: the file has more lines"},
      {"text.ply", "face 5", "face 6", "line 21: the file ends early"},
      {"text.ply", "4 0 1 2 3", "4 0 1 2 5",
       "line 17: a face's vertex must be a whole number from 0 to 4, not 5"},
      {"text.ply", "4 0 1 2 3", "3 0 1 2 3", R"(line 17: "3" is more than this line should hold)"},
      {"text-2.msh", "2.2 0", "3.0 0", R"(line 2: version "3.0" is not supported)"},
      {"text-2.msh", "\n1 4 2", "\n1 5 2", "line 15: elements of type 5 are not supported"},
      {"text-2.msh", "\n20 ", "\n10 ", "line 7: node 10 is given twice"},
      {"text-2.msh", "\n20 ", "\n21 ", "line 15: there is no node 20"},
      {"text-4.msh", "3 1 0 6", "3 1 0 2000000", "line 10: more vertices than the limit"},
  }));
  CHECK_THAT(errorOf(replaced(sample(name), old, with), name), Catch::StartsWith(name + ": " + message));
}

std::string gltfWith(const std::string& pointer, const std::string& value) {
  json root = json::parse(sample("embedded.gltf"));
  root[json::json_pointer(pointer)] = json::parse(value);
  return root.dump();
}

TEST_CASE("a fault in glTF is named with its path") {
  const auto [pointer, value, message] = GENERATE(table<std::string, std::string, std::string>({
      {"/asset/version", R"("1.0")", "asset.version: only glTF 2"},
      {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])", "extensionsRequired.0: "},
      {"/nodes/0/children", "[0]", "nodes.0: is in the scene twice"},
      {"/nodes/0/mesh", "1", "nodes.0.mesh: must be 0"},
      {"/nodes/0/rotation", "[0, 0, 0, 0]", "nodes.0.rotation: must not be zero"},
      {"/accessors/0/count", "6", "accessors.0: reaches past the end of bufferViews.0"},
      {"/accessors/0/count", "4", "meshes.0.primitives.0.indices: there is no vertex 4"},
      {"/accessors/0/count", "2000000000", "nodes.0: more vertices than the limit"},
      {"/bufferViews/0/byteOffset", "2147483647", "bufferViews.0: ends at byte 2147483707"},
      {"/buffers/0/uri", R"("no%20such.bin")", "buffers.0.uri: no such.bin: absent"},
      {"/buffers/0/uri", R"("https://example.invalid/a.bin")", "buffers.0.uri: nothing is downloaded"},
  }));
  CHECK_THAT(errorOf(gltfWith(pointer, value), "a.GLTF"), Catch::StartsWith("a.GLTF: " + message));
}

TEST_CASE("glTF nodes place, repeat and mirror their meshes") {
  const MeshFile file = meshOf(gltfWith("/nodes", R"([{"children": [1, 2], "translation": [0, 10, 0]},
      {"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 0.7071067811865476, 0.7071067811865476]},
      {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 20, 0, 0, 1]}])"),
                               "a.gltf");
  REQUIRE(file.positions.size() == 10);
  CHECK(norm(file.positions[4] - Vec3d{-3, 12, 1}) < 1e-12);
  CHECK(file.positions[9] == Vec3d{19, 13, 1});
  CHECK(solidMoments(file).amount == Approx(8 + 4));
}

TEST_CASE("every format serves as every kind of body, and as an obstacle") {
  const std::string name = GENERATE(as<std::string>{}, "binary.stl", "text.ply", "nodes.glb", "text-4.msh");
  json scene = json::parse(R"({"version": 1, "solver": {"response": "none"}, "obstacles": [{"type": "mesh"}],
    "bodies": [{"type": "soft", "position": [5, 0, 0]}, {"type": "rigid", "position": [10, 0, 0]},
               {"type": "cloth", "position": [15, 0, 0]}]})");
  for (json& body : scene["bodies"]) body["mesh"] = name;
  scene["obstacles"][0]["mesh"] = name;
  const Model model = test::sceneFrom(scene.dump(), {}, dataFolder()).model;
  double softMass = 0;
  for (int p = 0; p < model.bodies[0].particleCount; ++p) softMass += model.masses[p];
  CHECK(softMass == Approx(4 * 500));
  CHECK(model.bodies[1].rigid->mass == Approx(4 * 500));
  for (const Body& body : model.bodies) CHECK(body.faces.size() == 6);
  CHECK(model.obstacles[0].mesh.triangles.size() == 6);
}

TEST_CASE("a soft body keeps a Gmsh file's tetrahedra and the order of its nodes") {
  const std::string scale = GENERATE(as<std::string>{}, "1", "[-1, 1, 1]");
  const Scene scene = test::sceneFrom(R"({"version": 1, "solver": {"response": "none"},
    "bodies": [{"type": "soft", "mesh": "text-2.msh"}]})",
                                      {"bodies.0.scale=" + scale}, dataFolder());
  const Body& body = scene.model.bodies[0];
  CHECK(body.tetrahedra.size() == 6);
  CHECK(body.skin.empty());
  REQUIRE(body.particleOfVertex.size() == 6);
  CHECK(scene.model.positions[body.particleOfVertex[0]].y == 1);  // The inner node comes first.
  CHECK(solidMoments({scene.model.positions, body.triangles}).amount == Approx(4));
  CHECK(scene.warnings == std::vector<std::string>{"body-0: turned 1 tetrahedron right side out",
                                                   "body-0: dropped 1 repeated tetrahedron"});
}

TEST_CASE("faces of a solid that are wound against their neighbours are turned round") {
  const Scene scene = test::sceneFrom(R"({"version": 1, "bodies": [{"type": "rigid", "mesh": {
    "positions": [0,0,0, 2,0,0, 2,0,2, 0,0,2, 1,3,1], "triangles": [0,2,1, 0,2,3, 0,4,1, 1,2,4, 2,4,3, 3,4,0]}}]})");
  CHECK(scene.model.bodies[0].rigid->mass == Approx(4 * 500));
  CHECK(isClosed(scene.model.bodies[0].faces));
  CHECK(scene.warnings ==
        std::vector<std::string>{"body-0: turned 2 faces round, so that all point outwards"});
}

TEST_CASE("only a mesh that stands on z or is tall along it seems to have z up") {
  CHECK(hintOnAxes({{-1, -1, 0}, {1, 1, 1}}));
  CHECK(hintOnAxes({{-0.4, -0.2, -0.8}, {0.4, 0.2, 0.8}}));
  CHECK(!hintOnAxes({{-1, 0, -2}, {1, 1.5, 2}}));  // A car.
  CHECK(!hintOnAxes({{0, 1, 0}, {1, 1, 2}}));      // A sheet.
  CHECK(!hintOnAxes({{0, 1, 0}, {1, 2, 0}}));      // A flag.
}

TEST_CASE("published meshes have their known counts, and run") {
  const auto [name, vertices, welded, triangles, crossings, volume] =
      GENERATE(table<std::string, size_t, size_t, size_t, int, double>({
          {"spot_quadrangulated.obj", 2930, 2930, 5856, 0, 0},
          {"spot_triangulated.obj", 2930, 2930, 5856, 0, 0.718259},
          {"male_casualsuit04.obj", 1696, 1696, 3240, 0, 0},
          {"female_elegantsuit01.obj", 2205, 2205, 4192, 43, 0},
          {"chair.obj", 177, 175, 294, 149, 0},
          {"suzanne.ply", 1966, 505, 968, 102, 0},
          {"angle_block.STL", 2112, 352, 704, 0, 1.14552},
          {"multibody.stl", 96, 20, 32, 0, 0},
          {"flag.glb", 232, 76, 132, 101, 0},  // And 7 in faces that are repeated.
          {"torus.msh", 200, 200, 400, 0, 0.0726544},
      }));
  CAPTURE(name);
  const auto path = test::sharedPath("data/meshes/" + name);
  if (!path) return;
  const MeshFile file = meshOf(test::readBytes(*path), name);
  const Mesh repaired = weld(file).mesh;
  CHECK(file.positions.size() == vertices);
  CHECK(file.triangles.size() == triangles);
  CHECK(file.tetrahedra.size() == (name == "torus.msh" ? 491 : 0));
  CHECK(repaired.positions.size() == welded);
  CHECK(countCrossings(repaired) == crossings);
  if (volume > 0) CHECK(solidMoments(repaired).amount == Approx(volume).epsilon(1e-5));

  const json cloth{{"type", "cloth"}, {"mesh", name}, {"scale", 1 / boundsOfFaces(file).longestSide()}};
  Result<Runner> runner =
      Runner::load(json{{"version", 1}, {"bodies", {cloth}}}.dump(),
                   {.readFile = [&](const std::string&) { return test::readBytes(*path); }});
  REQUIRE(static_cast<bool>(runner));
  for (int frame = 0; frame < 3; ++frame) CHECK(runner->step().divergence.empty());
}

}  // namespace
}  // namespace pleat
