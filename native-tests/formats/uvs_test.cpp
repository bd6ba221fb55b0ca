// Texture coordinates, from a file to the frames and the animated glTF.
#include <set>

#include "io/exports/animation.hpp"
#include "io/exports/frame_obj.hpp"
#include "runtime/runner.hpp"
#include "samples.hpp"

namespace pleat {
namespace {

/// Every corner's position and texture coordinates, in no order.
std::multiset<std::array<double, 5>> mappedCorners(const MeshFile& file) {
  REQUIRE(file.uvMap.triangles.size() == file.triangles.size());
  std::multiset<std::array<double, 5>> corners;
  for (size_t face = 0; face < file.triangles.size(); ++face) {
    for (int k = 0; k < 3; ++k) {
      const auto [x, y, z] = file.positions[file.triangles[face][k]];
      const auto [u, v] = file.uvMap.uvs[file.uvMap.triangles[face][k]];
      corners.insert({x, y, z, u, v});
    }
  }
  return corners;
}

TEST_CASE("OBJ and PLY give texture coordinates by vertex or by corner") {
  const std::string obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0\nvt 1 0.25 0\nvt 0 1\n";
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
  const std::string face = "element face 1\nproperty list uchar int vertex_indices\n";
  const auto [name, text] = GENERATE_COPY(table<std::string, std::string>({
      {"a.obj", obj + "f 1/1 2/2 3/3"},
      {"a.obj", obj + "vn 0 0 1\nf 2/-2/1 3/-1/1 1/-3/1"},
      {"a.ply", ply + "property float s\nproperty float t\n" + face +
                    "end_header\n0 0 0 0.5 0\n1 0 0 1 0.25\n0 1 0 0 1\n3 0 1 2\n"},
      {"a.ply", ply + face +
                    "property list uchar float texcoord\nend_header\n0 0 0\n1 0 0\n0 1 0\n"
                    "3 1 2 0 6 1 0.25 0 1 0.5 0\n"},
  }));
  CAPTURE(text);
  CHECK(mappedCorners(meshOf(text, name)) ==
        std::multiset<std::array<double, 5>>{{0, 0, 0, 0.5, 0}, {1, 0, 0, 1, 0.25}, {0, 1, 0, 0, 1}});
}

TEST_CASE("faulty texture coordinates are left out with a note, and the shape is kept") {
  const std::string faces = GENERATE("vt 0 0\nf 1/1 2/1 3/2", "vt nan 0\nf 1/1 2/1 3/1");
  const MeshFile file = meshOf("v 0 0 0\nv 1 0 0\nv 0 1 0\n" + faces, "a.obj");
  CHECK(file.triangles.size() == 1);
  CHECK(file.uvMap.uvs.empty());
  CHECK_THAT(file.notes.at(0), Catch::StartsWith("left out its texture coordinates"));
}

TEST_CASE("a frame and a glTF file keep every corner's texture coordinates, through seams and repairs") {
  const std::string type = GENERATE("cloth", "soft", "rigid");
  CAPTURE(type);
  // A pyramid with a seam at every edge of its base, and one side that is wound backwards.
  const std::string clean =
      "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nv 1 4 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 0.5 0.25\nvt 0.25 "
      "0.75\n"
      "f 1/1 2/2 3/3 4/4\nf 1/6 5/5 2/6\nf 2/1 3/2 5/5\nf 3/6 5/5 4/1\nf 4/3 5/5 1/2\n";
  std::string input = replaced(clean, "f 1/6", "f 1/1 1/1 2/2\nf 1/6");  // And a face without area.
  Result<Runner> runner =
      Runner::load(R"({"version": 1, "bodies": [{"mesh": "a.obj", "type": ")" + type + R"("}]})",
                   {.readFile = [&](const std::string&) { return input; }});
  REQUIRE(static_cast<bool>(runner));
  const auto expected = mappedCorners(meshOf(clean, "a.obj"));

  CHECK(mappedCorners(meshOf(frameAsObj(runner->model(), runner->uvMaps(), runner->positions()), "a.obj")) ==
        expected);

  const Animation animation(runner->model(), runner->uvMaps(), runner->state());
  const GlbFile glb = animation.asGlb();
  std::string bytes;
  for (const std::string_view part : glb.parts()) bytes += part;
  CHECK(mappedCorners(meshOf(bytes, "a.glb")) == expected);
}

}  // namespace
}  // namespace pleat
