#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <set>
#include <utility>

#include "support/collisions.hpp"
#include "textbook/broad_phases/grid.hpp"
#include "textbook/broad_phases/hierarchy.hpp"
#include "textbook/broad_phases/pair_tracker.hpp"

namespace pleat::test {
namespace {

using namespace std::string_literals;
using Variant = std::pair<std::string, OptionValues>;

/// Every complete method, with its defaults and with each choice of each parameter.
std::vector<Variant> completeVariants() {
  std::vector<Variant> variants{{"spatial-hash", {{"cellSize", 1e-4}}},
                                {"sorted-cells", {{"cellSize", 5.0}}},
                                {"octree", {{"maxDepth", 1.0}}}};
  for (const std::string& id : idsClaiming("broadPhase", Claim::Complete)) {
    variants.push_back({id, {}});
    for (const Parameter& parameter : findMethod(id)->parameters) {
      for (size_t i = 1; i < parameter.choices.size(); ++i) {
        variants.push_back({id, {{std::string(parameter.name), std::string(parameter.choices[i])}}});
      }
    }
  }
  return variants;
}

/// Sheets, a cable, points, tetrahedra and one huge still triangle, all in one place.
CollisionMesh jumble(Dice& dice) {
  CollisionMesh mesh;
  addSheet(mesh, 8, 0.1, {}, 0.004);
  addSheet(mesh, 5, 0.13, {0.05, 0.03, 0}, 0.002, {.selfCollision = false});
  addTube(mesh, 20, {0, 0.05, 0}, {0.8, -0.05, 0.7}, 0.01);
  for (int i = 0; i < 24; ++i) {
    const Vec3d centre = Vec3d{0.3, 0, 0.3} + dice.vector() * 0.1;
    Vectors corners(i % 2 == 0 ? 1 : 4);
    for (Vec3d& corner : corners) corner = centre + dice.vector() * 0.1;
    const int v = mesh.addGroup({}, corners, 0.02);
    mesh.primitives.push_back(i % 2 == 0 ? Primitive{1, {v}} : Primitive{4, {v, v + 1, v + 2, v + 3}});
  }
  addSheet(mesh, 1, 100, {-50, -0.02, -50}, 0, {.obstacle = true, .still = true});
  return mesh;
}

TEST_CASE("every complete broad phase finds exactly what brute force finds") {
  const std::string narrow(GENERATE(from_range(idsOf("narrowPhase"))));
  Dice dice(static_cast<unsigned>(narrow.size()));
  const CollisionMesh mesh = jumble(dice);
  Detector reference = makeDetector(mesh, "brute-force", {}, narrow);
  const std::vector<Variant> variants = completeVariants();
  std::vector<Detector> detectors;
  detectors.reserve(variants.size());
  for (const auto& [id, options] : variants) detectors.push_back(makeDetector(mesh, id, options, narrow));

  std::set<Intersection::Kind> kinds;
  size_t impactCount = 0;
  Vectors x0 = mesh.rest;
  for (const double size : {0.001, 0.01, 0.002, 0.05, 0.001}) {
    Vectors x1 = x0;
    for (size_t i = 0; i + 4 < x1.size(); ++i) x1[i] += dice.vector() * size;
    const std::vector<Contact> near = reference.proximities(x0);
    const std::vector<Contact> impacts = reference.impacts(x0, x1);
    const std::vector<Intersection> through = reference.intersections(x1);
    REQUIRE(!near.empty());
    impactCount += impacts.size();
    for (const Intersection& found : through) kinds.insert(found.kind);
    for (size_t i = 0; i < variants.size(); ++i) {
      CAPTURE(narrow, size, i, variants[i].first);
      CHECK((detectors[i].proximities(x0) == near));
      CHECK((detectors[i].impacts(x0, x1) == impacts));
      CHECK((detectors[i].intersections(x1) == through));
      CHECK(detectors[i].broadCounts().tests > 0);
    }
    x0 = x1;
  }
  CHECK(impactCount > 20);
  CHECK(kinds.size() == 3);
}

TEST_CASE("the detector tests each pair of features that a plain loop would") {
  CollisionMesh mesh;
  addSheet(mesh, 4, 0.1, {}, 0.01);
  Dice dice(5);
  Vectors x = mesh.rest;
  for (Vec3d& p : x) p = dice.vector() * 0.1;
  std::set<Edge> edges;
  size_t expected = 0;
  const auto count = [&](Features features, const std::array<int, 4>& v) {
    if (std::set(v.begin(), v.end()).size() == 4 && closest(features, pointsOf(v, x)).distance < 0.02)
      ++expected;
  };
  for (const auto& [corners, v] : mesh.primitives) {
    for (int k = 0; k < corners; ++k)
      edges.insert({std::min(v[k], v[(k + 1) % 3]), std::max(v[k], v[(k + 1) % 3])});
    for (int i = 0; i < std::ssize(x); ++i) count(Features::VertexFace, {i, v[0], v[1], v[2]});
  }
  for (const Edge& a : edges) {
    for (auto b = edges.upper_bound(a); b != edges.end(); ++b)
      count(Features::EdgeEdge, {a[0], a[1], (*b)[0], (*b)[1]});
  }
  REQUIRE(expected > 100);
  CHECK(makeDetector(mesh, "bvh").proximities(x).size() == expected);
}

TEST_CASE("an expected motion spares the broad phase, and changes no answer") {
  CollisionMesh mesh;
  addSheet(mesh, 6, 0.03, {}, 0.004);
  addSheet(mesh, 6, 0.03, {0.01, 0.012, 0.02}, 0.004);
  addTube(mesh, 8, {0, 0.006, 0}, {0.2, 0.006, 0.2}, 0.002);
  Dice dice(3);
  const auto jittered = [&](Vectors x, double size) {
    for (Vec3d& p : x) p += dice.vector() * size;
    return x;
  };
  const std::string_view narrow = GENERATE(from_range(idsOf("narrowPhase")));
  Detector plain = makeDetector(mesh, "bvh", {}, narrow);
  Detector expecting = makeDetector(mesh, "bvh", {}, narrow);
  const Vectors x0 = jittered(mesh.rest, 0.004);
  const Vectors x1 = jittered(x0, 0.008);
  expecting.expect(x0, x1, 1.5);
  for (const double stray : {0.0, 0.0009, 0.01}) {
    CAPTURE(narrow, stray);
    const long long tests = expecting.broadCounts().tests;
    const Vectors end = jittered(x1, stray);
    for (const double keep : {0.0, 0.5, 1.0}) {
      REQUIRE_FALSE(plain.impacts(x0, end, keep).empty());
      CHECK((expecting.impacts(x0, end, keep) == plain.impacts(x0, end, keep)));
    }
    CHECK((expecting.proximities(end) == plain.proximities(end)));
    CHECK((expecting.broadCounts().tests == tests) == (stray < 0.001));
  }
}

TEST_CASE("contacts come in the order of their features, planes among them") {
  CollisionMesh mesh;
  addSheet(mesh, 6, 0.03, {}, 0.004);
  addSheet(mesh, 6, 0.03, {0.01, 0.005, 0.02}, 0.004);
  const std::array<Vec3d, 3> floor{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}};
  const int first = mesh.addGroup({.obstacle = true}, floor, 0);
  mesh.planes.push_back({first, first + 1, first + 2});
  const std::vector<Contact> contacts = makeDetector(mesh, "bvh").proximities(mesh.rest);
  REQUIRE(std::ranges::any_of(contacts, &Contact::onPlane));
  REQUIRE(contacts.back().features == Features::EdgeEdge);
  CHECK(std::ranges::adjacent_find(contacts, std::ranges::greater_equal{}, &Contact::key) == contacts.end());
}

TEST_CASE("the lecture's grid of six triangles has three candidate pairs") {
  const std::vector<std::vector<int>> cellsOf{{0, 4, 5},     {2, 3, 7}, {4, 8},
                                              {5, 6, 9, 10}, {12, 13},  {10, 14, 15}};
  const std::string id = GENERATE("spatial-hash", "sorted-cells");
  std::vector<CellEntry> entries;
  for (int t = 0; t < 6; ++t) {
    for (const int cell : cellsOf[t]) entries.push_back({{0, {cell % 4, cell / 4, 0}}, t});
  }
  const CollisionMesh nothing;
  const auto method = makeMethod<BroadPhaseRole>(id, {}, nothing);
  const std::vector<int> ends = dynamic_cast<GridPhase&>(*method).gather(entries);
  std::multiset<Pair> pairs;
  int begin = 0;
  for (const int end : ends) {
    visitCellmates(std::span(entries).subspan(begin, end - begin),
                   [&](int a, int b) { pairs.emplace(a, b); });
    begin = end;
  }
  CHECK(entries.size() == 17);
  CHECK(pairs == std::multiset<Pair>{{0, 2}, {0, 3}, {3, 5}});
  if (id == "sorted-cells") CHECK(ends.size() == 14);  // Of 16 cells, two are empty.
}

TEST_CASE("a Morton code interleaves bits, x lowest") {
  CHECK(mortonCode(std::array{3, 5}) == 39);
  CHECK(mortonCode(std::array{1, 2, 4}) == 0b100'010'001);
}

TEMPLATE_TEST_CASE("a hierarchy's parents enclose their children, and each pair comes once", "", AlignedBox,
                   Dop12) {
  Dice dice(1);
  const CollisionMesh mesh = jumble(dice);
  const auto method =
      makeMethod<BroadPhaseRole>(TestType::kCount == 6 ? "bvh-kdop" : "bvh", {{"refit", "lazy"s}}, mesh);
  const auto& tree = dynamic_cast<const Hierarchy<TestType>&>(*method);
  Vectors x = mesh.rest;
  for (int step = 0; step < 3; ++step) {
    for (Vec3d& p : x) p += dice.vector() * 0.03;
    const std::vector<Pair> pairs = method->findPairs({mesh, x, x});
    std::set<Pair> distinct;
    for (const auto& [a, b] : pairs) distinct.insert(std::minmax(a, b));
    CHECK(distinct.size() == pairs.size());
    for (size_t i = 0; i < tree.nodes().size(); ++i) {
      const TreeNode& node = tree.nodes()[i];
      const TestType& volume = tree.volumes()[i];
      CHECK((node.isLeaf() ||
             (volume.encloses(tree.volumes()[node.left]) && volume.encloses(tree.volumes()[node.right]))));
    }
  }
}

TEST_CASE("the 12-DOP has a dodecahedron's six axes, and parts slanted segments whose boxes overlap") {
  const auto axis = [](int i) {
    return Vec3d{DodecahedronAxes::project({1, 0, 0}, i), DodecahedronAxes::project({0, 1, 0}, i),
                 DodecahedronAxes::project({0, 0, 1}, i)};
  };
  for (int k = 0; k < 36; ++k)
    CHECK(std::abs(dot(axis(k / 6), axis(k % 6))) == Approx(k / 6 == k % 6 ? 1 : 1 / std::sqrt(5.0)));
  CollisionMesh mesh;
  addTube(mesh, 1, {0, 0, 0}, {1, 1, 0}, 0);
  addTube(mesh, 1, {0.5, -0.5, 0}, {1.5, 0.5, 0}, 0);
  CHECK(makeMethod<BroadPhaseRole>("bvh", {}, mesh)->findPairs({mesh, mesh.rest, mesh.rest}).size() == 1);
  CHECK(makeMethod<BroadPhaseRole>("bvh-kdop", {}, mesh)->findPairs({mesh, mesh.rest, mesh.rest}).empty());
}

TEST_CASE("a lazy refit updates fewer nodes in slow motion") {
  CollisionMesh mesh;
  addSheet(mesh, 10, 0.1, {}, 0.002);
  const auto refits = [&](const std::string& refit) {
    Detector detector = makeDetector(mesh, "bvh", {{"refit", refit}});
    for (int step = 0; step < 50; ++step) detector.proximities(addScaled(mesh.rest, mesh.rest, 0.002 * step));
    return detector.broadCounts().updates;
  };
  CHECK(refits("lazy") * 5 < refits("full"));
}

TEST_CASE("culling skips a flat sheet, and still finds folds, spirals and crushed triangles") {
  const OptionValues culling{{"culling", std::string(GENERATE("curvature", "normal-cone"))}};
  CollisionMesh mesh;
  addSheet(mesh, 20, 0.05, {}, 0.002);
  Detector flat = makeDetector(mesh, "bvh", culling);
  CHECK(flat.proximities(mesh.rest).empty());
  CHECK(makeMethod<BroadPhaseRole>("bvh", culling, mesh)->findPairs({mesh, mesh.rest, mesh.rest}).empty());
  CHECK(flat.narrowTests() == 0);

  const auto fold = [](const Vec3d& p) { return Vec3d{0.5 - std::abs(p.x - 0.5), 0.003 * p.x, p.z}; };
  // Every normal points up, so only the outline shows that the ends overlap.
  const auto spiral = [](const Vec3d& p) {
    return Vec3d{(1 + p.z) * std::cos(7 * p.x), 0.002 * p.x, (1 + p.z) * std::sin(7 * p.x)};
  };
  const auto crush = [](const Vec3d& p) { return Vec3d{0.05 * p.x, 0, p.z}; };
  for (const auto shape : {+fold, +spiral, +crush}) {
    Vectors x = mesh.rest;
    std::ranges::transform(x, x.begin(), shape);
    const std::vector<Contact> expected = makeDetector(mesh, "brute-force").proximities(x);
    REQUIRE_FALSE(expected.empty());
    CHECK((flat.proximities(x) == expected));
  }
}

TEST_CASE("the octree finds a box crossed in mid-step, and skips those beside the path") {
  CollisionMesh mesh;
  addSheet(mesh, 32, 1.0 / 32, {}, 0, {.obstacle = true, .still = true});
  const int point = mesh.addGroup({}, std::array{Vec3d{0, 1, 0.01}}, 0);
  mesh.primitives.push_back({1, {point}});
  Vectors x1 = mesh.rest;
  x1[point] = {1.02, -1, 1};
  Detector octree = makeDetector(mesh, "octree");
  const long long built = octree.broadCounts().updates;
  CHECK(octree.impacts(mesh.rest, x1).size() == 1);
  CHECK(octree.narrowTests() <= 4);  // The box round the path covers all 2,048 triangles.
  CHECK(octree.broadCounts().updates == built + 1);
}

TEST_CASE("tests and storage grow nearly in step with the triangles, also beside a huge one") {
  const std::string id = GENERATE("spatial-hash", "sorted-cells", "bvh", "bvh-kdop", "octree");
  CAPTURE(id);
  const auto counts = [&](int cells) {
    CollisionMesh mesh;
    addSheet(mesh, cells, 0.01, {}, 0.001);
    addSheet(mesh, 1, 1000, {-500, 0, -500}, 0);
    Detector detector = makeDetector(mesh, id);
    detector.intersections(mesh.rest);
    return detector.broadCounts();
  };
  const BroadPhaseCounts small = counts(22);
  const BroadPhaseCounts large = counts(70);  // Ten times the triangles.
  CHECK(large.tests < 16 * small.tests);
  CHECK(large.stored < 16 * small.stored);
}

TEST_CASE("a tracked pair walks to where two tubes cross, in at most nine tests an update") {
  CollisionMesh mesh;
  addTube(mesh, 50, {-1.02, 0, 0}, {0.98, 0, 0}, 0.02);
  addTube(mesh, 50, {0, 0.03, -1.02}, {0, 0.03, 0.98}, 0.02);
  PairTracker tracker(mesh);
  Pair pair{15, 50 + 18};
  for (int update = 0; update < 10; ++update) {
    CHECK(pair != Pair{25, 75});
    pair = tracker.descend(pair, mesh.rest).pair;
    CHECK(std::exchange(tracker.tests, 0) == 9);
  }
  CHECK(pair == Pair{25, 75});
  CHECK(tracker.descend(pair, mesh.rest).pair == pair);
}

TEST_CASE("against a membrane an update takes 13 tests, and one pair finds the whole patch") {
  CollisionMesh mesh;
  addTube(mesh, 12, {0.2, 0.015, 0.33}, {0.8, 0.015, 0.61}, 0.02);
  addSheet(mesh, 20, 0.05, {}, 0.001);
  PairTracker tracker(mesh);
  long long most = 0;
  for (int segment = 12; segment < std::ssize(tracker.segments()); ++segment) {
    tracker.descend({5, segment}, mesh.rest);
    most = std::max(most, std::exchange(tracker.tests, 0));
  }
  CHECK(most == 13);

  Detector detector = makeDetector(mesh, "closest-pairs", {{"maxPairs", 1.0}});
  CHECK(detector.proximities(mesh.rest).empty());  // It has not guessed yet.
  for (int step = 0; step < 30; ++step) detector.beginStep(mesh.rest);
  const std::vector<Contact> expected = makeDetector(mesh, "brute-force").proximities(mesh.rest);
  REQUIRE(expected.size() > 30);
  CHECK(detector.proximities(mesh.rest).size() == expected.size());
}

TEST_CASE("closest pairs miss contacts, fewer with more samples, and never claim to be complete") {
  const Score few = trackCoils(1, 1);
  const Score many = trackCoils(100, 1);
  REQUIRE(few.contacts > 500);
  CHECK(few.misses > few.contacts / 10);
  CHECK(many.misses < few.misses / 5);
  CHECK(findMethod("closest-pairs")->claims.empty());
}

}  // namespace
}  // namespace pleat::test
