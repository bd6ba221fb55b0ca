// Prints the tables of docs/integrators.md and docs/detection.md.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <limits>

#include "support/collisions.hpp"
#include "support/files.hpp"

namespace pleat::test {
namespace {

/// Processor time of the quickest of several runs, which is the one least disturbed by other programs.
template <class Work>
double bestMs(int runs, const Work& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

template <class... Cells>
void row(const Cells&... cells) {
  ((std::cout << "| " << cells << ' '), ...) << "|\n" << std::flush;
}

void chains() {
  row("Particles", "implicit-banded, ms a step", "implicit-euler, ms a step");
  for (const int count : {100, 1000, 10000}) {
    const auto time = [&](const std::string& id, int runs) {
      Runner runner =
          start(chainScene(count, 0.007, 1.38e6, 1),
                {"solver.integrator=" + id, "fps=40", "gravity=[10,0,0]",
                 R"(solver.options.implicit-euler={"maxIterations": 100000, "warmStart": false})"});
      return bestMs(runs, [&] { advance(runner, 1); });
    };
    row(count, time("implicit-banded", 30), time("implicit-euler", 2));
  }
}

/// Two rippled sheets that cut through each other, each moving by a fifth of a cell.
void broadPhase(std::string_view id, int cells, bool huge) {
  CollisionMesh mesh;
  addSheet(mesh, cells, 0.01, {}, 0.001);
  addSheet(mesh, cells, 0.01, {0.003, 0, 0.004}, 0.001);
  for (size_t i = 0; i < mesh.rest.size(); ++i) {
    Vec3d& p = mesh.rest[i];
    p.y = 0.03 * std::sin(20 * (mesh.groupOfVertex[i] == 0 ? p.x : p.z));
  }
  if (huge) {
    const int v =
        mesh.addGroup({}, std::array<Vec3d, 3>{{{-500, 0, -500}, {500, 0, -500}, {0, 0, 500}}}, 0.001);
    mesh.primitives.push_back({3, {v, v + 1, v + 2}});
  }
  const Vectors x1 = addScaled(mesh.rest, Vectors(mesh.rest.size(), {0, 1, 0}), 0.002);
  const auto method = makeMethod<BroadPhaseRole>(id, {}, mesh);
  const int runs = id == "brute-force" && cells > 100 ? 1 : 5;
  const double ms = bestMs(runs, [&] {
    method->beginStep(mesh.rest);
    method->findPairs({mesh, mesh.rest, x1});
  });
  const double triangles = mesh.size();
  row(id, mesh.size(), ms, static_cast<double>(method->counts.tests) / runs / triangles,
      static_cast<double>(method->counts.stored) / triangles);
}

void broadPhases() {
  row("Broad phase", "Triangles", "ms a query", "Tests a triangle", "Stored a triangle");
  for (const std::string& id : idsClaiming("broadPhase", Claim::Complete)) {
    for (const int cells : {16, 50, 158}) broadPhase(id, cells, false);
    if (id != "brute-force") broadPhase(id, 158, true);
  }
}

void tracking() {
  row("Samples a step", "Contacts", "Missed, %");
  for (const int samples : {1, 3, 10, 30, 100, 300}) {
    Score sum;
    for (int seed = 1; seed <= 10; ++seed) {
      const Score score = trackCoils(samples, seed);
      sum.contacts += score.contacts;
      sum.misses += score.misses;
    }
    row(samples, sum.contacts, 100.0 * sum.misses / sum.contacts);
  }
}

void scoreNarrowPhases(std::string_view name, const std::vector<KnownQuery>& queries) {
  for (const std::string_view id : idsOf("narrowPhase")) {
    const auto method = makeMethod<NarrowPhaseRole>(id);
    Score score;
    const double ms = bestMs(5, [&] {
      score = {};
      for (const auto& [query, touches] : queries) score.add(touches, method->test(query).has_value());
    });
    row(name, id, score.contacts, score.misses, score.clear, score.falseAlarms,
        1000 * ms / static_cast<double>(queries.size()));
  }
}

void narrowPhases() {
  row("Queries", "Narrow phase", "Contacts", "Missed", "Clear", "False alarms", "µs a query");
  if (const auto folder = sharedPath("data/ccd")) scoreNarrowPhases("public", readPublicQueries(*folder));
  for (const auto& [name, dimensions] : {std::pair{"spatial", 3}, {"coplanar", 2}, {"collinear", 1}}) {
    Dice dice(dimensions);
    std::vector<KnownQuery> queries(10000);
    for (size_t i = 0; i < queries.size(); ++i) {
      queries[i] = {
          exactContact(dice, i % 2 == 0 ? Features::VertexFace : Features::EdgeEdge, dimensions).query, true};
    }
    scoreNarrowPhases(name, queries);
  }
}

}  // namespace
}  // namespace pleat::test

int main() try {
  using namespace pleat::test;
  std::cout << std::fixed << std::setprecision(2);
  for (const auto table : {chains, narrowPhases, tracking, broadPhases}) {
    table();
    std::cout << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
