// Sewing patterns: read, cut and sewn.
#include <catch2/catch.hpp>
#include <numbers>

#include "base/trig.hpp"
#include "geometry/topology.hpp"
#include "model/rest_shape.hpp"
#include "runtime/runner.hpp"
#include "scene/pattern_pieces.hpp"
#include "support/files.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

/// Two rectangles, 40 cm wide and 30 cm apart, with their sides stitched. The back is 20 cm tall and the
/// front 24.
Json tubePattern() {
  return Json::parse(R"({"pattern": {"panels": {
      "back": {"translation": [0, 0, -15], "vertices": [[-20, 0], [20, 0], [20, 20], [-20, 20]],
               "edges": [{"endpoints": [0, 1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 3]}, {"endpoints": [3, 0]}]},
      "front": {"translation": [0, 0, 15], "vertices": [[-20, 0], [20, 0], [20, 24], [-20, 24]],
                "edges": [{"endpoints": [0, 1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 3]}, {"endpoints": [3, 0]}]}},
    "stitches": [[{"panel": "front", "edge": 1}, {"panel": "back", "edge": 1}],
                 [{"panel": "front", "edge": 3}, {"panel": "back", "edge": 3}]]}})");
}

Result<Runner> sewnRoundPost(const Json& pattern, double radius,
                             const std::vector<std::string>& overrides = {}) {
  const Json post = {{"type", "cylinder"}, {"radius", radius}, {"length", 2}};
  const Json garment = {{"type", "cloth"}, {"pattern", "tube.json"}, {"cell", 0.04}};
  return Runner::load(Json{{"version", 1}, {"bodies", {garment}}, {"obstacles", {post}}}.dump(),
                      {.readFile = [=](const std::string&) -> Result<std::string> { return pattern.dump(); },
                       .overrides = overrides});
}

double smallestAngle(const Mesh& mesh) {
  double least = 180;
  for (const Triangle& face : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3d a = mesh.positions[face[(k + 1) % 3]] - mesh.positions[face[k]];
      const Vec3d b = mesh.positions[face[(k + 2) % 3]] - mesh.positions[face[k]];
      least = std::min(least, atan2Degrees(norm(cross(a, b)), dot(a, b)));
    }
  }
  return least;
}

double totalArea(const Mesh& mesh) {
  double sum = 0;
  for (const auto [a, b, c] : mesh.triangles)
    sum += areaOf({mesh.positions[a], mesh.positions[b], mesh.positions[c]});
  return sum;
}

/// Vertices less edges plus faces: 0 for a tube, and one less for each further opening.
long long eulerNumberOf(const Body& body) {
  return body.particleCount - std::ssize(distinctEdges(body.triangles)) + std::ssize(body.triangles);
}

TEST_CASE("each kind of curved edge encloses its true area, in good triangles") {
  // The edge is 40 cm long and runs along x, under the panel.
  const auto [curvature, added] = GENERATE(table<std::string, double>({
      {"[0.5, -0.3]", 0.4 * 0.06 * 2 / 3},
      {R"({"type": "quadratic", "params": [[0.5, 0.2]]})", -0.4 * 0.04 * 2 / 3},
      {R"({"type": "cubic", "params": [[0, -0.25], [1, -0.25]]})", 0.6 * 0.4 * 0.1},
      {R"({"type": "circle", "params": [20, 0, 1]})", std::numbers::pi * 0.04 / 2},
      {R"({"type": "circle", "params": [28.2842712, true, true]})", 0.08 * std::numbers::pi * 3 / 4 + 0.04},
      {R"({"type": "circle", "params": [40, 0, 0]})",
       -0.08 * (std::numbers::pi / 3 - std::numbers::sqrt3 / 2)},
  }));
  CAPTURE(curvature);
  Json pattern = tubePattern();
  pattern["pattern"]["panels"]["front"]["edges"][0]["curvature"] = Json::parse(curvature);
  const PatternPieces pieces = cutPattern(readPattern(pattern.dump()), 0.01);
  // Chords of length h cut h² / 12 from an outline for each radian that it turns, here in reading and in
  // meshing.
  CHECK(totalArea(pieces.mesh) ==
        Approx(0.4 * 0.44 + added).margin(2 * 1.5 * std::numbers::pi * 1.1e-4 / 12));
  CHECK(smallestAngle(pieces.mesh) > 20);
}

TEST_CASE(
    "a pattern starts as flat panels, and is one piece of cloth round the obstacle in the first frame") {
  Result<Runner> runner = sewnRoundPost(tubePattern(), 0.1);
  REQUIRE(runner);
  CHECK(runner->warnings().empty());
  const Model& model = runner->model();
  const Body& body = model.bodies[0];
  for (size_t k = 2; k < runner->positions().size(); k += 3)
    REQUIRE(std::abs(runner->positions()[k]) == 0.15);
  CHECK(eulerNumberOf(body) == 0);
  CHECK(body.particleOfVertex.size() - body.particleCount ==
        2 * 7);  // The mean of 20 and 24 cm is six cells.

  double flatArea = 0;
  for (int t = 0; t < std::ssize(body.triangles); ++t) {
    const auto [a, b, c] = body.triangles[t];
    const std::vector<Vec3d>& x = model.positions;
    const Vec3d normal = cross(x[b] - x[a], x[c] - x[a]);
    CHECK(normal.x * x[a].x + normal.z * x[a].z > 0);
    const auto uv = [&](int k) {
      return Vec3d{body.uvs[body.faces[t][k]][0], body.uvs[body.faces[t][k]][1], 0};
    };
    CHECK(cross(uv(1) - uv(0), uv(2) - uv(0)).z / 2 == Approx(areaOf(restShapeOf(model, body, t))));
    flatArea += areaOf(restShapeOf(model, body, t));
  }
  CHECK(flatArea == Approx(0.4 * 0.44));
  runner->step();
  CHECK(runner->countCrossings() == 0);
}

TEST_CASE("a panel that would start through the figure starts further out") {
  Json pattern = tubePattern();
  pattern["pattern"]["panels"]["front"]["translation"][2] = 8;
  Result<Runner> runner = sewnRoundPost(pattern, 0.1);
  REQUIRE(runner);
  CHECK(runner->warnings().empty());
  CHECK(eulerNumberOf(runner->model().bodies[0]) == 0);
}

TEST_CASE(
    "a shoulder seam that starts too low still closes over the shoulder, and the fabric can be changed") {
  Json pattern = tubePattern();
  pattern["pattern"]["stitches"] =
      Json::parse(R"([[{"panel": "front", "edge": 2}, {"panel": "back", "edge": 2}]])");
  // The seam's ends start at 20 and 24 cm, so that the way between them is under the middle of a level bar.
  Result<Runner> runner =
      sewnRoundPost(pattern, 0.03, {"obstacles.0.rotation=[0,0,90]", "obstacles.0.position=[0,0.23,0]"});
  REQUIRE(runner);
  CHECK(runner->warnings().empty());
  REQUIRE(!runner->set("bodies.0.material.preset", "wool"));
  for (int frame = 0; frame < 30; ++frame) runner->step();
  CHECK(std::ranges::max(runner->state().positions, {}, &Vec3d::y).y > 0.25);
}

TEST_CASE("a seam that cannot close is left open with a warning, and without a crossing") {
  Result<Runner> runner =
      sewnRoundPost(tubePattern(), 0.1, {R"(obstacles.0={"type": "box", "size": [4, 4, 0.1]})"});
  REQUIRE(runner);
  REQUIRE(runner->warnings().size() == 2);
  CHECK_THAT(runner->warnings()[0],
             Catch::Contains("left a gap of 10") && Catch::Contains(R"(panel "front", edge 1)"));
  runner->step();
  CHECK(runner->countCrossings() == 0);
}

TEST_CASE("a dart closes a flat panel into a cone") {
  const Json pattern = Json::parse(R"({"pattern": {"panels": {"a": {"translation": [100, 0, 0],
      "vertices": [[0, 0], [24, 0], [24, 24], [14, 24], [12, 12], [10, 24], [0, 24]],
      "edges": [{"endpoints": [0, 1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 3]}, {"endpoints": [3, 4]},
                {"endpoints": [4, 5]}, {"endpoints": [5, 6]}, {"endpoints": [6, 0]}]}},
    "stitches": [[{"panel": "a", "edge": 3}, {"panel": "a", "edge": 4}]]}})");
  Result<Runner> runner = sewnRoundPost(pattern, 0.1);
  REQUIRE(runner);
  const Body& body = runner->model().bodies[0];
  CHECK(runner->warnings().empty());
  CHECK(body.particleOfVertex.size() - body.particleCount == 3);
  CHECK(eulerNumberOf(body) == 1);
}

TEST_CASE("a fault in a pattern is named by its panel and its edge") {
  const auto [pointer, value, message] = GENERATE(table<std::string, std::string, std::string>({
      {"/stitches/0/1/edge", "9",
       R"(pattern.stitches.0.1: there is no panel "back", edge 9; it has 4 edges)"},
      {"/stitches/0/1/panel", R"("bakc")", R"(did you mean "back")"},
      {"/stitches/1/1/edge", "1", R"(panel "back", edge 1 is stitched twice)"},
      {"/panels/front/edges/1/endpoints/1", "3",
       "pattern.panels.front.edges.1: ends at vertex 3, but the next"},
      {"/panels/front/edges/1/endpoints/1", "7", "pattern.panels.front.edges.1.endpoints.1: must be"},
      {"/panels/front/vertices/1", "[-20, 0]", "pattern.panels.front.edges.0: has no length"},
      {"/panels/front/edges/0/curvature", "[0.5, 2]", R"(panel "front", edge 0: crosses edge 2)"},
      {"/panels/front/edges/2/curvature", R"({"type": "circle", "params": [5, 0, 0]})",
       "front.edges.2.curvature.params.0: the radius must be at least 20"},
      {"/panels/front/vertices/2", "[20000, 20000]", R"(panel "front": needs too many vertices)"},
  }));
  Json pattern = tubePattern();
  pattern["pattern"][Json::json_pointer(pointer)] = Json::parse(value);
  const Result<Runner> runner = sewnRoundPost(pattern, 0.1);
  REQUIRE(!runner);
  CHECK_THAT(runner.error().message,
             Catch::Contains("bodies.0.pattern: tube.json: ") && Catch::Contains(message));
}

TEST_CASE("published patterns are cut into good triangles") {
  const std::optional<std::filesystem::path> folder = sharedPath("data/patterns");
  if (!folder) return;
  for (const std::string file :
       {"generator/skirt_2_panels", "generator/tee", "generator/pants_straight_sides",
        "generator/dress_sleeveless", "garmentcode/shirt_mean_specification",
        "garmentcode/dress_pencil_specification"}) {
    CAPTURE(file);
    CHECK(smallestAngle(cutPattern(readPattern(readBytes(*folder / (file + ".json"))), 0.02).mesh) > 15);
  }
}

TEST_CASE("published patterns are sewn shut round two figures, and stay on them") {
  const auto [file, openings] =
      GENERATE(table<std::string, int>({{"garmentcode/shirt_mean_specification", 4},
                                        {"garmentcode/dress_pencil_specification", 4},
                                        {"generator/skirt_2_panels", 2},
                                        {"generator/tee", 4},
                                        {"generator/pants_straight_sides", 3},
                                        {"generator/dress_sleeveless", 4}}));
  // How far the figure's feet are below its origin, and how much taller it is than the generator's body at
  // the shoulders.
  const auto [figure, feet, taller] = GENERATE(table<std::string, double, double>(
      {{"patterns/generator/f_smpl_template.obj", 1.15, 0}, {"characters/Mannequin.glb", 0, 0.07}}));
  CAPTURE(file, figure);
  const std::optional<std::filesystem::path> folder = sharedPath("data");
  if (!folder) return;
  // A woollen waistband of 81 cm slides down over the Mannequin, whose waist is 73 cm round and hips 89 cm.
  const bool hangsFromWaist = openings < 4;
  const Json garment = {
      {"type", "cloth"},
      {"scale", hangsFromWaist && taller > 0 ? 0.9 : 1},
      {"pattern", "patterns/" + file + ".json"},
      {"cell", isFull() ? 0.02 : 0.03},
      {"position", {0, (file.starts_with("generator") ? 1.15 : 0) + (hangsFromWaist ? 0 : taller), 0}},
      {"material", {{"preset", "wool"}}}};
  const Json body = {{"type", "mesh"}, {"mesh", figure}, {"position", {0, feet, 0}}};
  const Scene scene =
      sceneFrom(Json{{"version", 1}, {"bodies", {garment}}, {"obstacles", {body}}}.dump(), {}, *folder);
  for (const std::string& warning : scene.warnings) CHECK_THAT(warning, !Catch::StartsWith("body-0"));
  CHECK(eulerNumberOf(scene.model.bodies[0]) == 2 - openings);
  if (!isFull()) return;
  Trial trial(scene.model);
  const auto top = [&] { return std::ranges::max(trial.x(), {}, &Vec3d::y).y; };
  const double height = top();
  trial.runUntil(2);
  CHECK(trial.clean());
  CHECK(top() > height - 0.1);
}

}  // namespace
}  // namespace pleat::test
