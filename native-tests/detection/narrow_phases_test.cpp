#include <catch2/catch.hpp>
#include <cmath>

#include "support/collisions.hpp"
#include "support/files.hpp"

namespace pleat::test {
namespace {

using enum Features;

std::optional<Impact> ask(std::string_view method, const Query& query, const OptionValues& options = {}) {
  return makeMethod<NarrowPhaseRole>(method, options)->test(query);
}

Query moving(Features features, const FourPoints& start, const FourPoints& velocities, double dt = 0.04) {
  Query query{features, start, start};
  for (int i = 0; i < 4; ++i) query.end[i] += velocities[i] * dt;
  return query;
}

FourPoints upwards(double a, double b, double c, double d) {
  return {{{0, a, 0}, {0, b, 0}, {0, c, 0}, {0, d, 0}}};
}

auto near(double value) { return Approx(value).margin(1e-5).epsilon(0); }

// The examples of Raghupathi 2006, chapter 4, with their misprints corrected.
constexpr FourPoints kPointAndTriangle{{{.1, -.0076, -.1}, {-.2, -.05, -.2}, {.2, 0, .2}, {.2, 0, -.2}}};
constexpr FourPoints kCrossedEdges{{{0, 1, 0}, {1, 1, 0}, {.5, 1.06, -.3}, {.5, 1.06, .5}}};
constexpr FourPoints kCoplanarEdges{{{.5, 1, 0}, {1.5, 1, 0}, {0, 1, .014}, {1, 1, -.036}}};
constexpr FourPoints kCollinearEdges{{{.5, 1, 0}, {1.5, 1, 0}, {1.5184, 1, 0}, {2.5184, 1, 0}}};
Query coplanar(double speed) {
  return moving(EdgeEdge, kCoplanarEdges, {{{}, {}, {0, 0, speed}, {0, 0, speed}}});
}
Query collinear() { return moving(EdgeEdge, kCollinearEdges, {{{}, {}, {-.48, 0, 0}, {-.48, 0, 0}}}); }

TEST_CASE("the thesis's proximity examples") {
  const Closest face = closest(VertexFace, kPointAndTriangle);
  CHECK(face.distance == near(.004862));
  CHECK(norm(face.normal - Vec3d{-.124035, .992278, 0}) < 1e-5);
  CHECK(-face.weights[1] == near(.248492));
  CHECK(-face.weights[2] == near(.25));
  CHECK(-face.weights[3] == near(.501508));
  CHECK(ask("discrete", {VertexFace, kPointAndTriangle, kPointAndTriangle, 0.01}));

  const Closest edges = closest(EdgeEdge, kCrossedEdges);
  CHECK(edges.distance == near(.06));
  CHECK(edges.weights[1] == near(.5));
  CHECK(-edges.weights[3] == near(.375));
}

TEST_CASE("the thesis's continuous examples") {
  const std::string method = GENERATE("cubic", "conservative");
  const auto check = [&](const Query& query, double time, double u, double v, const Vec3d& point) {
    CAPTURE(method, time);
    const Impact impact = ask(method, query).value_or(Impact{-1});
    CHECK(impact.time * 0.04 == near(time));
    CHECK((query.features == VertexFace ? -impact.weights[2] : impact.weights[1]) == near(u));
    CHECK(-impact.weights[3] == near(v));
    const FourPoints p = query.at(impact.time);
    CHECK(norm(p[0] * impact.weights[0] + p[1] * std::max(impact.weights[1], 0.0) - point) < 1e-5);
    return impact;
  };
  check(moving(VertexFace, kPointAndTriangle, upwards(-.36, 0, 0, 0)), .013611, .25, .5, {.1, -.0125, -.1});
  check(moving(VertexFace, {{{.03, .248, .15}, {0, .238, .1}, {0, .238, .2}, {.1, .238, .1}}},
               upwards(.418, .82, .67, .77)),
        .032051, .5, .3, {.03, .261397, .15});
  check(moving(EdgeEdge, kCrossedEdges, upwards(0, 0, -2.4, -2.4)), .025, .5, .375, {.5, 1, 0});
  check(moving(EdgeEdge, {{{0, 1.144, 0}, {1, 1.144, 0}, {.5, 1.204, -.3}, {.5, 1.204, .5}}},
               upwards(.4, .4, -1.6, -1.6)),
        .03, .5, .375, {.5, 1.156, 0});
  CHECK_FALSE(ask(method, coplanar(.044)));
  CHECK(norm(check(coplanar(.44), .025, 0, .5, {.5, 1, 0}).normal - Vec3d{.049938, 0, .998752}) < 1e-5);
  CHECK(norm(check(collinear(), .038333, 1, 0, {1.5, 1, 0}).normal - Vec3d{-1, 0, 0}) < 1e-5);

  // The points are first coplanar at 0.211325, outside the triangle.
  const Query twoRoots =
      moving(VertexFace, {{{-2, -2, 1}, {}, {1, 0, 0}, {0, 1, 0}}}, {{{3, 3, -2}, {}, {0, 0, -2}, {}}}, 1);
  const Impact second = check(twoRoots, .788675 * 0.04, .366025, .366025, {.366025, .366025, -.577350});
  CHECK(second.time == near(.788675));
  // The normal is the triangle's at that time, on the side that the point came from.
  CHECK(norm(cross(second.normal, {2 * .788675, 0, 1})) < 1e-5);
  CHECK(dot(second.normal, combine(second.weights, twoRoots.end)) < 0);
}

TEST_CASE("without its fallbacks the cubic loses coplanar and collinear hits") {
  CHECK_FALSE(ask("cubic", coplanar(.44), {{"fallbacks", false}}));
  CHECK_FALSE(ask("cubic", collinear(), {{"fallbacks", false}}));
}

TEST_CASE("a fast particle tunnels through a wall for the discrete test alone") {
  for (const std::string_view method : idsOf("narrowPhase")) {
    int caught = 0;
    for (int i = 0; i < 1000; ++i) {
      const FourPoints start{{{0, 0.2 * (i + 0.5) / 1000, 0}, {-1, 0, -1}, {1, 0, -1}, {0, 0, 1}}};
      Query query = moving(VertexFace, start, upwards(-5, 0, 0, 0));
      query.thickness = 0.005;
      const bool now = ask(method, query).has_value();
      query.end = query.start;  // The step before ended here.
      caught += now || (method == "discrete" && ask(method, query)) ? 1 : 0;
    }
    CHECK(caught == (method == "discrete" ? 50 : 1000));
  }
}

TEST_CASE("swept volumes flag a chase that the continuous tests clear") {
  const Query face =
      moving(VertexFace, {{{0, 0.5, 0}, {-1, 0, -1}, {1, 0, -1}, {0, 0, 1}}}, upwards(0.1, 1, 1, 1), 0.55);
  const Query edges = moving(EdgeEdge, kCrossedEdges, upwards(2, 2, 2, 2));
  for (const Query& query : {face, edges}) {
    CHECK(ask("swept", query));
    CHECK_FALSE(ask("cubic", query));
    CHECK_FALSE(ask("conservative", query));
  }
  Query resting{EdgeEdge, kCrossedEdges, kCrossedEdges, 0.05};
  CHECK_FALSE(ask("swept", resting));
  resting.thickness = 0.07;
  CHECK(ask("swept", resting));
}

TEST_CASE("no public query is missed, and few clear ones raise an alarm") {
  const auto folder = sharedPath("data/ccd");
  if (!folder) return;
  const std::vector<KnownQuery> queries = readPublicQueries(*folder);
  for (const std::string& method : idsClaiming("narrowPhase", Claim::NeverMisses)) {
    Score score;
    for (const auto& [query, touches] : queries) score.add(touches, ask(method, query).has_value());
    REQUIRE(score.contacts == 9809);
    CHECK(score.misses == 0);
    CHECK(score.falseAlarms <= 0.08 * score.clear);
  }
}

TEST_CASE("exact contacts in space, in a plane and on a line are never missed or late") {
  const std::string method = GENERATE(from_range(idsClaiming("narrowPhase", Claim::NeverMisses)));
  const int dimensions = GENERATE(1, 2, 3);
  Dice dice(dimensions);
  int late = 0;
  for (int i = 0; i < 4000; ++i) {
    auto [query, time] = exactContact(dice, i % 2 == 0 ? VertexFace : EdgeEdge, dimensions);
    // Neither a far place nor an extreme size rounds anything.
    const double scale = std::ldexp(1.0, 200 * dice.integer(2));
    const Vec3d offset{i % 3 == 0 ? 1e6 : 0, 0, 0};
    for (FourPoints* points : {&query.start, &query.end}) {
      for (Vec3d& p : *points) p = (p + offset) * scale;
    }
    late += ask(method, query).value_or(Impact{2}).time > time ? 1 : 0;
  }
  CHECK(late == 0);
}

TEST_CASE("on ordinary motion the conservative time is just before the cubic's root") {
  Dice dice(7);
  int hits = 0;
  int wrong = 0;
  for (int i = 0; i < 20000; ++i) {
    Query query{i % 2 == 0 ? VertexFace : EdgeEdge};
    for (int k = 0; k < 4; ++k) query.start[k] = dice.vector();
    for (int k = 0; k < 4; ++k) query.end[k] = dice.vector();
    const double root = ask("cubic", query).value_or(Impact{2}).time;
    const double safe = ask("conservative", query).value_or(Impact{2}).time;
    hits += root <= 1 ? 1 : 0;
    wrong += safe > root || safe < root - 1e-6 ? 1 : 0;
  }
  CHECK(hits > 1000);
  CHECK(wrong == 0);
}

TEST_CASE("a vertex a hair above a triangle takes little work, and gets a safe step above zero") {
  const double height = GENERATE(1e-3, 1e-6, 1e-9);
  const auto conservative = makeMethod<NarrowPhaseRole>("conservative");
  const FourPoints start{{{0.3, height, 0.3}, {}, {1, 0, 0}, {0, 0, 1}}};
  CHECK_FALSE(conservative->test(moving(VertexFace, start, {{{0.1, 0, 0}}}, 1)));
  const double time =
      conservative->test(moving(VertexFace, start, upwards(-0.1, 0, 0, 0), 1)).value_or(Impact{}).time;
  CHECK(time > 0.99 * height / 0.1);
  CHECK(time < height / 0.1);
  CHECK(conservative->operations < 20);
}

TEST_CASE("at its cap the conservative test answers early, and never with a miss") {
  Dice dice(3);
  for (int i = 0; i < 200; ++i) {
    const auto [query, time] = exactContact(dice, EdgeEdge, 3);
    CHECK(ask("conservative", query, {{"maxAdvances", 1.0}}).value_or(Impact{2}).time <= time);
  }
}

}  // namespace
}  // namespace pleat::test
