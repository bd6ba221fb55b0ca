#include <catch2/catch.hpp>

#include "io/formats/mesh_file.hpp"
#include "io/limits.hpp"

namespace pleat {
namespace {

using namespace std::string_literals;

TEST_CASE("OBJ files as people save them give the clean file's mesh") {
  const std::string text =
      GENERATE(as<std::string>{},  //
               "v 0 0 0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\nf 1 2 3\nf 1 3 4\n",
               "v 0 0 0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\nf 1 2 3 4",
               "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 1 0.5 0\r\nv 0 0.5 0\r\n\r\nf 1 2 3 4\r\n\x1a",
               "v 0 0 0\rv 1 0 0\rv 1 0.5 0\rv 0 0.5 0\rf 1 2 3 4\r",
               "  v\t0\t0  0 \n\tv +1. -0 0e0\nv 1.0E+000 .5 0\nv 0 5e-1 0\nf\t1 2\t3 4 \n",
               "# C:\\caf\xE9\\\nv 0 0 0 # origin\nv 1 0 0#x\nv 1 0.5 0\nv 0 0.5 0\nf 1 2 3 4 # quad\n",
               "v 0 0 \\\n0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\nf 1 2\\\r\n3 \\ \n 4\n",
               "v 0 0 0\nv 1 0 0\nv 1 0.5 0\nf -3 -2 -1\nv 0 0.5 0\nf -4 -2 -1\n",
               "v 0 0 0 1 0 0\nv 1 0 0 255 255 0 255\nv 1 0.5 0 1\nv 0 0.5 0\nf 1 2 3 4\n",
               "mtllib no such.mtl\no a b\ng\ns off\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\nvt 0 "
               "0\nvn 0 0 1\n"
               "f 1/1/1 2//1 3/1 4/1/\nl 1 2\n",
               "v 0 0 0 nan -nan inf\nv 1 0 0 1 1 1\nv 1 0.5 0 1 1 1\nv 0 0.5 0 1 1 1\nf 1 2 3 4\n",
               "f 1 2 3 4\nv 0 0 0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\n");
  CAPTURE(text);
  Result<MeshFile> mesh = readMeshFile(text, "a.obj");
  REQUIRE(static_cast<bool>(mesh));
  CHECK(mesh->positions == std::vector<Vec3d>{{0, 0, 0}, {1, 0, 0}, {1, 0.5, 0}, {0, 0.5, 0}});
  CHECK(mesh->triangles == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}});
}

std::string errorOf(const std::string& text, const std::string& name = "a.obj") {
  const Result<MeshFile> mesh = readMeshFile(text, name);
  return mesh ? "accepted" : mesh.error().message;
}

TEST_CASE("a fault in an OBJ file is named with its line") {
  const auto [lastLine, cause] = GENERATE(table<std::string, std::string>({
      {"v 1 2", "a vertex needs three numbers"},
      {"v 1 2 x", "\"x\" is not a finite number"},
      {"v 1 2 nan", "\"nan\" is not a finite number"},
      {"v 1 2 1e999", "\"1e999\" is not a finite number"},
      {"v 1 2 1e30", "the coordinate 1e+30 is past the limit"},
      {"v 1,5 2 3", "\"1,5\" is not a finite number; write decimals with a point"},
      {"V 1 2 3", "\"V\" is not an OBJ statement"},
      {"f 0 1 2", "there is no vertex 0"},
      {"f 1 2 \\\n4", "there is no vertex 4; the file has 3"},
      {"f 1 2 -4", "\"-4\" counts back past the first vertex"},
      {"f 1 2 3.5", "\"3.5\" is not a vertex number"},
      {"f 1 2 99999999999", "\"99999999999\" is not a vertex number"},
  }));
  CHECK_THAT(errorOf("v 0 0 0\r\nv 1 \\\n0 0\n\nv 0 1 0\n" + lastLine),
             Catch::StartsWith("a.obj: line 6: " + cause));
}

TEST_CASE("what is no OBJ mesh is refused with the reason") {
  CHECK(errorOf("") == "a.obj: the file has no faces");
  CHECK_THAT(errorOf("\xFF\xFEv\0 \0"s), Catch::Contains("UTF-16"));
  CHECK_THAT(errorOf("solid", "part.FBX"), Catch::Contains(".fbx files are not supported"));
  CHECK_THAT(errorOf(std::string(limits::kFileBytes + 1, ' ')), Catch::Contains("limit of 64 MB"));

  std::string crowd;
  for (int i = 0; i <= limits::kVertices; ++i) crowd += "v 0 0 0\n";
  CHECK_THAT(errorOf(crowd), Catch::Contains("line 1000001: more vertices than the limit"));
}

}  // namespace
}  // namespace pleat
