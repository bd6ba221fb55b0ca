#include <nlohmann/json.hpp>

#include "geometry/moments.hpp"
#include "io/formats/binary.hpp"
#include "samples.hpp"

namespace pleat {
namespace {

using nlohmann::json;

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

/// The sample pyramid, whose apex is vertex 4 at (1, 3, 1), with a second buffer for more accessors.
struct Pyramid {
  /// Returns the accessor's number.
  size_t add(int width, const std::vector<double>& numbers) {
    root["bufferViews"].push_back(
        {{"buffer", 1}, {"byteOffset", more.size()}, {"byteLength", 4 * numbers.size()}});
    for (const double number : numbers) appendFloat32(more, number);
    root["buffers"][1] = {{"uri", "more"}, {"byteLength", more.size()}};
    root["accessors"].push_back({{"bufferView", root["bufferViews"].size() - 1},
                                 {"componentType", 5126},
                                 {"count", numbers.size() / width},
                                 {"type", "VEC" + std::to_string(width)}});
    return root["accessors"].size() - 1;
  }

  [[nodiscard]] Result<MeshFile> attempt() const {
    return readMeshFile(root.dump(), "a.gltf", [&](const std::string&) { return more; });
  }

  [[nodiscard]] MeshFile read() const {
    Result<MeshFile> file = attempt();
    if (!file) FAIL(file.error().message);
    return *file;
  }

  json& primitive() { return root["meshes"][0]["primitives"][0]; }

  json root = json::parse(sample("embedded.gltf"));
  std::string more;
};

TEST_CASE_METHOD(Pyramid,
                 "glTF instances are placed within their node, whether or not the file requires them") {
  if (GENERATE(false, true)) root["extensionsRequired"] = {"EXT_mesh_gpu_instancing"};
  root["nodes"][0]["scale"] = {10, 10, 10};
  json& attributes = root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  attributes = {{"TRANSLATION", add(3, {0, 0, 0, 5, 0, 0, 0, 0, 5})},
                {"ROTATION", add(4, {0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1})},
                {"SCALE", add(3, {1, 1, 1, 1, 2, 1, -1, 1, 1})}};
  const MeshFile file = read();
  REQUIRE(file.positions.size() == 15);
  CHECK(file.positions[4] == Vec3d{10, 30, 10});
  CHECK(file.positions[9] == Vec3d{40, -60, 10});
  CHECK(file.positions[14] == Vec3d{-10, 30, 60});
  CHECK(solidMoments(file).amount == Approx(1000 * (4 + 8 + 4)));  // The mirrored one is not inside out.
  CHECK(file.notes.empty());

  attributes["SCALE"] = add(3, {1, 1, 1});
  CHECK_THAT(attempt().error().message, Catch::Contains("attributes: they must all have one count"));
}

TEST_CASE_METHOD(Pyramid, "morph targets have the node's weights, or else the mesh's") {
  const auto apexBy = [&](double x, double y) {
    return json{{"POSITION", add(3, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, x, y, 0})}};
  };
  primitive()["targets"] = {apexBy(1, 0), apexBy(0, 2)};
  CHECK(read().positions[4] == Vec3d{1, 3, 1});
  root["meshes"][0]["weights"] = {1, 0.5};
  CHECK(read().positions[4] == Vec3d{2, 4, 1});
  root["nodes"][0]["weights"] = {0, -1};
  root["nodes"][0]["scale"] = {1, 3, 1};
  CHECK(read().positions[4] == Vec3d{1, 3, 1});
}

TEST_CASE_METHOD(Pyramid, "a hidden node is left out with its descendants") {
  root["extensionsRequired"] = {"KHR_node_visibility"};
  root["nodes"] = json::parse(R"([{"mesh": 0, "children": [1]},
      {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}])");
  const MeshFile file = read();
  CHECK(file.triangles.size() == 6);
  CHECK(file.notes == Notes{"left out 2 hidden nodes"});
}

TEST_CASE_METHOD(Pyramid, "a required extension that is not read has a note, unless it is only about looks") {
  root["extensionsRequired"] = {"KHR_texture_basisu", "KHR_materials_unlit", "ACME_bend"};
  CHECK(read().notes == Notes{R"(passed over the extension "ACME_bend", which the file requires)"});
}

TEST_CASE_METHOD(Pyramid, "glTF's texture coordinates are turned so that v points up the image") {
  primitive()["attributes"]["TEXCOORD_0"] = add(2, {0, 0, 1, 0, 1, 1, 0, 1, 0.5, 0.25});
  root["nodes"] = json::parse(R"([{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [-1, 1, 1]}])");
  const MeshFile file = read();
  const std::vector<Uv> expected{{0, 1}, {1, 1}, {1, 0}, {0, 0}, {0.5, 0.75}};
  REQUIRE(file.uvMap.triangles.size() == 12);
  for (size_t face = 0; face < 12; ++face) {
    for (int k = 0; k < 3; ++k)
      CHECK(file.uvMap.uvs[file.uvMap.triangles[face][k]] == expected[file.triangles[face][k] % 5]);
  }

  primitive()["attributes"]["TEXCOORD_0"] = add(2, {0, 0});
  CHECK(read().uvMap.uvs.empty());
  CHECK_THAT(read().notes.at(0),
             Catch::StartsWith("left out its texture coordinates: meshes.0.primitives.0"));
}

}  // namespace
}  // namespace pleat
