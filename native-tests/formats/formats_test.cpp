#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "geometry/crossings.hpp"
#include "geometry/moments.hpp"
#include "geometry/shapes.hpp"
#include "geometry/topology.hpp"
#include "io/formats/hints.hpp"
#include "runtime/runner.hpp"
#include "samples.hpp"
#include "support/scenes.hpp"

namespace pleat {
namespace {

using Catch::Contains;
using nlohmann::json;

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

TEST_CASE("a binary STL file whose count is too low is read to its end") {
  const std::string whole = sample("binary.stl");
  for (const char count : {'\0', '\1', '\5'}) {
    std::string bytes = whole;
    bytes[80] = count;
    const MeshFile file = meshOf(bytes, "a.stl");
    checkPyramid(file);
    CHECK(file.notes == Notes{"read 6 facets, though the header counts " + std::to_string(count)});
  }
  const MeshFile padded = meshOf(whole + std::string(100, '\0'), "a.stl");
  CHECK(padded.triangles.size() == 6);
  CHECK(padded.notes == Notes{"left 100 bytes unread, after the facets that the header counts"});
}

TEST_CASE("a text STL file is refused or has a note, wherever it is cut") {
  const std::string text = sample("text.stl");
  CHECK(meshOf(text, "a.stl").notes.empty());
  int withNote = 0;
  for (size_t size = 0; size < text.rfind("endfacet") + 9; ++size) {
    Result<MeshFile> file = readMeshFile(text.substr(0, size), "a.stl");
    if (!file) continue;
    CAPTURE(size);
    REQUIRE(file->notes.size() == 1);
    CHECK_THAT(file->notes[0], Contains("cut short"));
    ++withNote;
  }
  CHECK(withNote > 0);
}

/// Four vertices of a square, with `faces` in the header and `records` after the vertices.
std::string squarePly(const std::string& faces, const std::string& records) {
  return "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n" +
         faces + " vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n" + records;
}

TEST_CASE("PLY has integers of 64 bits, as text and in either byte order") {
  CHECK(meshOf(squarePly("element face 1\nproperty list uint64 int64", "3 0 1 3\n"), "a.ply").triangles ==
        std::vector<Triangle>{{0, 1, 3}});
  const bool isBig = GENERATE(false, true);
  std::string bytes = std::string("ply\nformat binary_") + (isBig ? "big" : "little") +
                      "_endian 1.0\nelement vertex 3\nproperty int64 x\nproperty uint64 y\nproperty long z\n"
                      "element face 1\nproperty list int64 int64 vertex_indices\nend_header\n";
  for (const long long number : {-5, 0, 0, 1, 0, 0, 0, 2, -1, 3, 0, 1, 2}) {
    for (int i = 0; i < 8; ++i) bytes += static_cast<char>(number >> 8 * (isBig ? 7 - i : i) & 0xff);
  }
  CHECK(meshOf(bytes, "a.ply").positions == std::vector<Vec3d>{{-5, 0, 0}, {1, 0, 0}, {0, 2, -1}});
}

TEST_CASE("a bare line in a PLY header is passed over, and a misspelt keyword is not") {
  const auto withLine = [](const std::string& line) {
    return replaced(sample("text.ply"), "element vertex", line + "\nelement vertex");
  };
  const MeshFile file = meshOf(withLine("Created by an old exporter"), "a.ply");
  checkPyramid(file);
  CHECK(file.notes == Notes{"passed over 1 line of the header without a keyword"});
  CHECK_THAT(errorOf(withLine("elment edge 3"), "a.ply"), Contains(R"(line 4: "elment" does not start)"));
}

TEST_CASE("PLY strips give triangles that all face one way") {
  const std::string strips = "element tristrips 1\nproperty list int int";
  const std::vector<Triangle> square{{0, 1, 2}, {2, 1, 3}};
  for (const char* record : {"5 0 1 2 3 -1", "4 0 1 2 3", "7 0 1 2 -1 2 1 3", "9 0 1 2 2 2 2 2 1 3"}) {
    CAPTURE(record);
    CHECK(meshOf(squarePly(strips, record), "a.ply").triangles == square);
  }
  CHECK_THAT(errorOf(squarePly(strips, "3 0 1 4"), "a.ply"), Contains("line 14: there is no vertex 4"));

  std::string longStrip = "3000";  // Of more vertices than a polygon may have.
  for (int i = 0; i < 3000; ++i) longStrip += ' ' + std::to_string(i % 4);
  CHECK(meshOf(squarePly(strips, longStrip), "a.ply").triangles.size() == 2998);
}

TEST_CASE("a face of fewer than three corners is dropped, with a note") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2\nf 1 2 3\nf 3\n"},
      {"a.ply", squarePly("element face 3\nproperty list uchar int", "2 1 3\n3 0 1 2\n0\n")},
  }));
  const MeshFile file = meshOf(text, name);
  CHECK(file.triangles == std::vector<Triangle>{{0, 1, 2}});
  CHECK(file.notes == Notes{"dropped 2 faces with fewer than three corners"});
}

TEST_CASE("Gmsh's parametric nodes are read") {
  const MeshFile file = meshOf(
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$ParametricNodes\n4\n1 0 0 0 0 1\n2 1 0 0 1 1 0.5\n"
      "3 0 1 0 2 1 0.5 0.5\n4 0 0 1 3 1\n$EndParametricNodes\n$Elements\n1\n1 4 0 1 2 3 4\n$EndElements\n",
      "a.msh");
  CHECK(file.positions == std::vector<Vec3d>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  CHECK(file.tetrahedra.size() == 1);
}

TEST_CASE("a Gmsh element of any order gives its corners") {
  // From the table of element types in Gmsh's manual, and GmshDefines.h.
  const auto [type, nodes, triangles] = GENERATE(table<int, int, size_t>({{20, 9, 1},
                                                                          {23, 15, 1},
                                                                          {46, 66, 1},
                                                                          {16, 8, 2},
                                                                          {36, 16, 2},
                                                                          {39, 12, 2},
                                                                          {51, 121, 2},
                                                                          {30, 35, 4},
                                                                          {137, 16, 4},
                                                                          {75, 286, 4}}));
  CAPTURE(type);
  std::string text =
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 1\n"
      "5 9 9 9\n$EndNodes\n$Elements\n1\n1 " +
      std::to_string(type) + " 0 1 2 3 4";
  for (int node = 4; node < nodes; ++node) text += " 5";
  const MeshFile file = meshOf(text + "\n$EndElements\n", "a.msh");
  CHECK(file.triangles.size() == triangles);
  CHECK(boundsOfFaces(file).longestSide() == 1);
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
