// Obstacles whose vertices a program gives, and the pins that follow them.
#include <catch2/catch.hpp>
#include <numeric>

#include "geometry/shapes.hpp"
#include "model/rest_shape.hpp"
#include "runtime/runner.hpp"
#include "support/deforming.hpp"
#include "support/scene_text.hpp"

namespace pleat::test {
namespace {

/// Level, facing up, with `count` vertices along each side.
Mesh plate(double size, int count, double height) {
  const Model model = modelOf({sheet(size, size, count, count, height)}, {});
  return {model.positions, model.bodies[0].triangles};
}

/// A body and a deforming obstacle. Every frame must be free of crossings.
class Puppet {
 public:
  Puppet(const Json& body, Mesh mesh, const std::vector<std::string>& overrides = {})
      : mesh_(std::move(mesh)),
        loaded_(Runner::load(
            Json{{"version", 1}, {"bodies", {body}}, {"obstacles", {deformingObstacle(mesh_)}}}.dump(),
            {.overrides = overrides})) {
    if (!loaded_) FAIL(loaded_.error().message);
  }

  /// `move` takes a vertex's start place and the time.
  void runUntil(double end, const std::function<Vec3d(Vec3d, double)>& move,
                const std::function<void()>& after = {}) {
    while (runner().state().frame < std::lround(end * 60)) {
      std::vector<Vec3d> shape = mesh_.positions;
      for (Vec3d& p : shape) p = move(p, (runner().state().frame + 1) / 60.0);
      REQUIRE(!runner().apply(SetVertices{"figure", flatPositions(shape)}));
      unresolved += runner().step().unresolved ? 1 : 0;
      REQUIRE(runner().countCrossings() == 0);
      if (after) after();
    }
  }

  Runner& runner() { return *loaded_; }
  const std::vector<Vec3d>& x() { return runner().state().positions; }
  const DeformedShape& shape() { return runner().state().deformed[0]; }
  double lagOf(int vertex) { return norm(shape().colliding[vertex] - shape().eased[vertex]); }

  int unresolved = 0;

 private:
  Mesh mesh_;
  Result<Runner> loaded_;
};

TEST_CASE("friction carries cloth along with the skin, in both solvers") {
  const std::string response = GENERATE("realtime", "bridson");
  const double friction = GENERATE(0.0, 0.6);
  CAPTURE(response, friction);
  Puppet puppet(sheet(0.1, 0.1, 3, 3, 0.002), plate(1, 4, 0),
                {setting("solver.response", response), setting("contact.friction", friction)});
  // It gains 1 m/s each second, which takes a friction of 0.1.
  puppet.runUntil(0.5, [](Vec3d p, double t) { return p + Vec3d{t * t / 2, 0, 0}; });
  CHECK(puppet.x()[4].x == Approx(friction > 0 ? 0.125 : 0).margin(0.01));
  CHECK(puppet.x()[4].y > 0);
}

TEST_CASE("a bulge that rises at 6 m/s throws cloth, and does not pass through it") {
  Puppet puppet(sheet(0.3, 0.3, 11, 11, 0.01), plate(0.8, 9, 0));
  puppet.runUntil(0.1, [](Vec3d p, double t) { return p + Vec3d{0, 6 * t * (1 - 3 * dot(p, p)), 0}; });
  CHECK(puppet.x()[60].y > 0.59);
  CHECK(puppet.unresolved == 0);
}

/// Two plates of 49 vertices, 5 cm apart. The middle of the upper one dips 3 cm through the lower, and
/// returns.
Mesh jaws() {
  Mesh mesh = plate(0.6, 7, 0);
  const Mesh upper = plate(0.6, 7, 0.05);
  mesh.positions.insert(mesh.positions.end(), upper.positions.begin(), upper.positions.end());
  for (const auto [a, b, c] : upper.triangles) mesh.triangles.push_back({49 + a, 49 + c, 49 + b});
  return mesh;
}

Vec3d bite(Vec3d p, double t) {
  const double depth = 0.08 * std::clamp(std::min(t, 0.7 - t) / 0.2, 0.0, 1.0);
  return p.y > 0 && p.x * p.x + p.z * p.z < 0.03 ? p - Vec3d{0, depth, 0} : p;
}

TEST_CASE(
    "a figure that passes through itself gives way only there, and lets the cloth out on its own side") {
  Puppet puppet(sheet(0.4, 0.4, 13, 13, 0.002), jaws());
  puppet.runUntil(0.4, bite);
  CHECK(puppet.lagOf(24) + puppet.lagOf(49 + 24) == Approx(0.034).margin(0.003));  // With the thickness.
  CHECK(puppet.lagOf(0) + puppet.lagOf(49) < 1e-6);
  CHECK_THAT(puppet.runner().warnings(),
             Catch::VectorContains(std::string("obstacle figure gave way where it left no room")));
  puppet.runUntil(1.3, bite);
  CHECK(puppet.lagOf(24) + puppet.lagOf(49 + 24) < 1e-4);
  for (const Vec3d& p : puppet.x()) REQUIRE((p.y > 0 && p.y < 0.05));
  CHECK(puppet.unresolved == 0);
}

TEST_CASE("a run that is saved within a pinch goes on with the same bits") {
  Puppet puppet(sheet(0.4, 0.4, 9, 9, 0.002, followingPin({0, 8}, {0, 0.01})), jaws());
  puppet.runUntil(0.18, bite);
  REQUIRE(puppet.lagOf(24) + puppet.lagOf(49 + 24) > 0.01);
  const std::string saved = puppet.runner().save();
  puppet.runUntil(0.3, bite);
  const std::vector<Vec3d> first = puppet.x();
  REQUIRE(!puppet.runner().restore(saved));
  puppet.runUntil(0.3, bite);
  CHECK(puppet.x() == first);
}

TEST_CASE("a jump in the animation is spread over time, so cloth is not flung or left behind") {
  Puppet puppet(sheet(0.2, 0.2, 5, 5, 0.002), plate(1, 3, 0));
  double highest = 0;
  puppet.runUntil(
      1.2, [](Vec3d p, double) { return p + Vec3d{0, 0.5, 0}; },
      [&] { highest = std::max(highest, puppet.x()[12].y); });
  CHECK(highest < 1.05);  // At 3 m/s it flies 0.46 m further; at 30 m/s it would fly 46 m.
  CHECK(puppet.x()[12].y == Approx(0.502).margin(0.002));
}

TEST_CASE("a figure that jumps onto its head turns there, and does not shrink through itself") {
  Puppet puppet(sheet(0.1, 0.1, 2, 2, -5), boxMesh({0.4, 1, 0.2}));
  const Transform flip = Transform::fromDegrees({170, 0, 0});
  const auto diagonal = [&] { return norm(puppet.shape().eased[0] - puppet.shape().eased[7]); };
  const auto flipped = [&](Vec3d p, double) { return flip.apply(p); };
  const double whole = diagonal();
  puppet.runUntil(0.2, flipped, [&] { CHECK(diagonal() == Approx(whole).epsilon(0.06)); });
  REQUIRE(!puppet.shape().lag.empty());
  puppet.runUntil(0.7, flipped);
  CHECK(puppet.shape().lag.empty());
}

TEST_CASE("a pin follows the skin with its offset, in both solvers") {
  const std::string response = GENERATE("realtime", "bridson");
  Puppet puppet(sheet(0.1, 0.1, 3, 3, -0.1, followingPin({0})), plate(1, 3, 0),
                {setting("solver.response", response)});
  const auto tilt = [](double t) { return Transform::fromDegrees({0, 0, 100 * t}, {t, 0, 0}); };
  puppet.runUntil(0.3, [&](Vec3d p, double t) { return tilt(t).apply(p); });
  CHECK(norm(puppet.x()[0] - tilt(0.3).apply({-0.05, -0.1, -0.05})) < 1e-6);
}

TEST_CASE("pins on a skin that parts give way before the cloth tears, and then return to their places") {
  Puppet puppet(sheet(0.2, 0.2, 9, 9, -0.1, followingPin({0, 1, 2, 3, 4, 5, 6, 7, 8})), plate(1, 21, 0));
  const std::vector<Vec3d> start = puppet.x();
  // Its two halves go 0.2 m apart, and back.
  const auto part = [](Vec3d p, double t) {
    return p + Vec3d{(p.x > 0.01 ? 0.1 : -0.1) * std::clamp(std::min(t, 1 - t) / 0.4, 0.0, 1.0), 0, 0};
  };
  puppet.runUntil(0.5, part);
  CHECK(norm(puppet.x()[8] - puppet.x()[0]) < 1.2 * 0.2);
  CHECK_THAT(puppet.runner().warnings().at(0), Catch::EndsWith("a crossing or a tear"));
  puppet.runUntil(1.5, part);
  for (int i = 0; i < 9; ++i) CHECK(norm(puppet.x()[i] - start[i]) < 1e-6);
}

TEST_CASE("two neighbours on a skin that parts do not tear the edge between them, however deep the cells") {
  std::vector<int> row(21);
  std::iota(row.begin(), row.end(), 0);
  Puppet puppet(sheet(0.2, 0.2, 21, 5, -0.1, followingPin(row)), plate(1, 201, 0));
  // This would stretch that edge by 150%, and the edges to free vertices by under a tenth.
  puppet.runUntil(0.5, [](Vec3d p, double t) {
    return p + Vec3d{p.x > 0.002 ? 0.015 * std::min(t / 0.3, 1.0) : 0, 0, 0};
  });
  for (int i = 0; i < 20; ++i) CHECK(norm(puppet.x()[i + 1] - puppet.x()[i]) < 1.3 * 0.01);
}

TEST_CASE("pins that have come loose from a skin stretch their cloth by 6%, whatever its cells") {
  const auto [across, down] = GENERATE(table<int, int>({{21, 5}, {9, 9}, {5, 21}}));
  CAPTURE(across, down);
  std::vector<int> top(across);
  std::vector<int> hem(across);
  std::iota(top.begin(), top.end(), 0);
  std::iota(hem.begin(), hem.end(), across * (down - 1));
  Json cloth = sheet(0.2, 0.2, across, down, -0.1, followingPin(top));
  cloth["pins"].push_back({{"vertices", hem}});
  cloth["material"] = {{"stretch", 300}, {"poisson", 0}};
  Puppet puppet(cloth, plate(1, 3, 0));
  puppet.runUntil(1.5, [](Vec3d p, double t) { return p - Vec3d{0, 0, 0.1 * std::min(t / 0.5, 1.0)}; });
  double length = 0;
  for (int i = 0; i < across; ++i) length += norm(puppet.x()[top[i]] - puppet.x()[hem[i]]) / across;
  CHECK(length / 0.2 - 1 == Approx(0.06).margin(0.01));
}

TEST_CASE("a vertex is free within its maxDistance, and held at it") {
  Puppet puppet(sheet(0.1, 0.1, 2, 2, -0.1, followingPin({0, 1, 2, 3}, 0.2)), plate(1, 3, 0));
  const auto still = [](Vec3d p, double) { return p; };
  puppet.runUntil(0.1, still);
  CHECK(puppet.x()[0].y == Approx(-0.1 - 9.81 * 0.01 / 2).margin(5e-4));
  puppet.runUntil(0.5, still);
  CHECK(puppet.x()[0].y == Approx(-0.3).margin(5e-4));
  puppet.runUntil(1, [](Vec3d p, double t) { return p + Vec3d{0, t - 0.5, 0}; });
  CHECK(puppet.x()[0].y == Approx(0.2).margin(2e-3));
}

TEST_CASE("a cape that has been pulled over its figure comes back once it is let go, and not before") {
  int smooth = 0;
  for (const double aside : {0.0, 0.01, 0.02, 0.03}) {
    CAPTURE(aside);
    Puppet puppet(CapeOnSlab::cape(), CapeOnSlab::slab());
    const auto still = [](Vec3d p, double) { return p; };
    const auto hem = [&] { return puppet.x()[CapeOnSlab::kHem]; };
    double time = 0;
    for (const Vector3& target :
         {Vector3{0, 0.5, -0.7}, {aside, 1.1, 0}, {0, 0.6, 0.5}, {0, 0.1, 0.12}, {0, 0.1, 0.12}}) {
      REQUIRE(!puppet.runner().grab(0, CapeOnSlab::kHem, target));
      puppet.runUntil(time += 0.4, still);
    }
    REQUIRE(!puppet.runner().apply(ReleaseGrab{}));
    puppet.runUntil(time + 0.3, still);
    CAPTURE(hem().y, hem().z);
    REQUIRE((hem().z > 0.1 && hem().y < 0.4));  // It hangs down the front.
    puppet.runUntil(time + 0.6, still);
    const std::string saved = puppet.runner().save();
    puppet.runUntil(time + 2, still);
    CHECK((hem().z < -0.1 && hem().y < 0));
    smooth += norm(hem() - Vec3d{0, -0.13, -0.11}) < 0.05 ? 1 : 0;
    const Vec3d first = hem();
    REQUIRE(!puppet.runner().restore(saved));
    puppet.runUntil(time + 2, still);
    CHECK(hem() == first);
  }
  CHECK(smooth >= 3);  // It always comes back, but now and then with a twist.
}

TEST_CASE("a pin follows a rigid obstacle too") {
  const Json ball = Json::parse(R"({"type": "sphere", "name": "figure", "radius": 0.1, "position": [0, 1, 0],
      "keyframes": [{"time": 0.5, "translation": [0.2, 0, 0], "rotation": [0, 90, 0]}]})");
  Trial trial(modelOf({sheet(0.2, 0.2, 3, 3, 0.5, followingPin({0}))}, {ball}));
  trial.runUntil(0.5);
  CHECK(norm(trial.x()[0] - Vec3d{0.1, 0.5, 0.1}) < 1e-6);
}

TEST_CASE("cloth that starts a little inside a figure is worked free, and keeps its rest shape") {
  Mesh mound = plate(1, 21, 0);
  for (Vec3d& p : mound.positions) p.y = -dot(p, p);
  const Scene scene = sceneFrom(Json{
      {"version", 1}, {"bodies", {sheet(0.4, 0.4, 13, 13, -0.01)}}, {"obstacles", {deformingObstacle(mound)}}}
                                    .dump());
  REQUIRE(scene.warnings.size() == 1);
  CHECK_THAT(scene.warnings[0], Catch::Contains("to work it free of figure"));
  CHECK(scene.model.positions[84].y > 0.001);
  for (const Vec3d& corner : restShapeOf(scene.model, scene.model.bodies[0], 150)) CHECK(corner.y == -0.01);
}

TEST_CASE("so is cloth that starts a little inside a closed mesh") {
  Json solid = deformingObstacle(boxMesh({0.5, 0.5, 0.5}));
  solid.erase("deforms");
  solid["rotation"] = {0, 0, 45};
  const Scene scene = sceneFrom(
      Json{{"version", 1}, {"bodies", {sheet(0.2, 0.2, 7, 7, 0.348)}}, {"obstacles", {solid}}}.dump());
  REQUIRE(scene.warnings.size() == 1);
  CHECK_THAT(scene.warnings[0], Catch::Contains("to work it free of figure"));
}

/// A sheet 0.4 m wide, and a ridge of cloth that stands `depth` metres through it.
Scene ridgeThroughSheet(double depth, const std::vector<std::string>& overrides = {}) {
  Mesh ridge = plate(0.3, 21, 0);
  for (Vec3d& p : ridge.positions) p.y = depth - 0.6 * std::abs(p.x) - 4 * p.z * p.z;
  const Json mound = {
      {"type", "cloth"}, {"position", {0.003, 0, 0.007}}, {"mesh", deformingObstacle(ridge)["mesh"]}};
  return sceneFrom(Json{{"version", 1}, {"bodies", {sheet(0.4, 0.4, 25, 25, 0), mound}}}.dump(), overrides);
}

TEST_CASE("cloth that starts a little through cloth is worked free, and keeps its rest shape") {
  const Scene scene = ridgeThroughSheet(0.01);
  REQUIRE(scene.warnings.size() == 2);
  CHECK_THAT(scene.warnings[0], Catch::Contains("to work it free of the cloth that it started through"));
  const Body& flat = scene.model.bodies[0];
  CHECK(scene.model.positions[312].y > 0);
  for (int t = 0; t < std::ssize(flat.triangles); ++t) {
    for (const Vec3d& corner : restShapeOf(scene.model, flat, t)) REQUIRE(corner.y == 0);
  }
  Trial trial(scene.model);
  trial.runUntil(0.1);
  CHECK(trial.clean());
}

TEST_CASE("cloth stays as it was given if it is far through, or if the scene asks for no untangling") {
  for (const Scene& scene : {ridgeThroughSheet(0.04), ridgeThroughSheet(0.01, {"solver.untangle=none"})}) {
    REQUIRE(scene.warnings.size() == 1);
    CHECK_THAT(scene.warnings[0], Catch::Contains("starts through body-1"));
    CHECK(scene.model.positions[312].y == 0);
  }
}

TEST_CASE("vertices and pins that cannot be followed are refused") {
  Puppet puppet(sheet(0.1, 0.1, 2, 2, 1), plate(1, 2, 0));
  const auto refusal = [&](const SetVertices& command) {
    return puppet.runner().apply(command).value_or(Error{}).message;
  };
  CHECK_THAT(refusal({"figure", {0, 0, 0}}), Catch::Contains("needs 12 numbers, not 3"));
  CHECK_THAT(refusal({"figure", std::vector<double>(12, NAN)}), Catch::Contains("must be finite"));
  CHECK_THAT(refusal({"other", {}}), Catch::Contains("no obstacle has this name"));

  const Json body = sheet(0.1, 0.1, 2, 2, 1, followingPin({0, 1}, 0.1));
  const auto load = [&](const std::string& change) {
    return modelOf({body}, {deformingObstacle(plate(1, 2, 0))}, {change});
  };
  CHECK_THROWS_WITH(load("bodies.0.pins.0.follow=figrue"), Catch::Contains(R"(did you mean "figure")"));
  CHECK_THROWS_WITH(load("bodies.0.pins.0.maxDistance=[1]"),
                    Catch::Contains("one for each of the pin's vertices"));
  CHECK_THROWS_WITH(load("bodies.0.pins.0.line=[1,0,0]"), Catch::Contains(R"(has both "line" and "follow")"));
  CHECK_THROWS_WITH(load("solver.response=bridson"),
                    Catch::Contains("maxDistance: needs the real-time solver"));
}

}  // namespace
}  // namespace pleat::test
