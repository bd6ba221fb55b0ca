#include "support/collisions.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "support/files.hpp"

namespace pleat::test {
namespace {

void readQueries(const std::filesystem::path& file, Features features, std::vector<KnownQuery>& queries) {
  // Simulations keep their answers in a list of `true` and `false`, and the others in a seventh column.
  const std::filesystem::path answerFile = std::filesystem::path(file).replace_extension(".json");
  std::istringstream answers(std::filesystem::exists(answerFile) ? readBytes(answerFile) : "");
  std::string text = readBytes(file);
  std::ranges::replace(text, ',', ' ');
  std::istringstream lines(text);
  KnownQuery known{{features}};
  int row = 0;
  for (std::string line; std::getline(lines, line); row = (row + 1) % 8) {
    std::istringstream numbers(line);
    for (int axis = 0; axis < 3; ++axis) {
      double numerator = 0;
      double denominator = 0;
      numbers >> numerator >> denominator;
      (row < 4 ? known.query.start : known.query.end)[row % 4][axis] = numerator / denominator;
    }
    if (row < 7) continue;
    if (std::string answer; std::getline(answers, answer, ',')) {
      known.touches = answer.find("true") != std::string::npos;
    } else {
      numbers >> known.touches;
    }
    queries.push_back(known);
  }
}

}  // namespace

void addSheet(CollisionMesh& mesh, int cells, double cellSize, const Vec3d& corner, double radius,
              const Group& group) {
  const int side = cells + 1;
  Vectors points;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) points.push_back(corner + Vec3d{i * cellSize, 0, j * cellSize});
  }
  const int first = mesh.addGroup(group, points, radius);
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int a = first + cell % cells + cell / cells * side;
    mesh.primitives.push_back({3, {a, a + side + 1, a + 1}});
    mesh.primitives.push_back({3, {a, a + side, a + side + 1}});
  }
}

void addTube(CollisionMesh& mesh, int segments, const Vec3d& from, const Vec3d& to, double radius) {
  Vectors points;
  for (int i = 0; i <= segments; ++i) points.push_back(from + (to - from) * i / segments);
  const int first = mesh.addGroup({}, points, radius);
  for (int i = first; i < first + segments; ++i) mesh.primitives.push_back({2, {i, i + 1}});
}

Detector makeDetector(const CollisionMesh& mesh, std::string_view broadPhase, const OptionValues& options,
                      std::string_view narrowPhase) {
  return {mesh, makeMethod<BroadPhaseRole>(broadPhase, options, mesh),
          makeMethod<NarrowPhaseRole>(narrowPhase)};
}

std::vector<KnownQuery> readPublicQueries(const std::filesystem::path& folder) {
  std::vector<KnownQuery> queries;
  for (const auto& [name, features] :
       {std::pair{"vertex-face", Features::VertexFace}, {"edge-edge", Features::EdgeEdge}}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder / name)) {
      if (entry.path().extension() == ".csv") readQueries(entry.path(), features, queries);
    }
  }
  return queries;
}

ExactContact exactContact(Dice& dice, Features features, int dimensions) {
  const std::array<Vec3d, 3> axes{{{1, 2, -1}, {-3, 1, 1}, {1, 0, 5}}};
  const auto vector = [&] {
    Vec3d sum;
    for (int i = 0; i < dimensions; ++i) sum += axes[i] * (dice.integer(64) / 64.0);
    return sum;
  };
  // Quarters, so that many contacts are exactly on a border or at an end of the step.
  const auto share = [&] { return (dice.integer(2) + 2) / 4.0; };
  FourPoints p{vector(), vector(), vector(), vector()};
  const double u = share();
  const double v = share();
  if (features == Features::VertexFace) {
    p[0] = p[1] + (p[2] - p[1]) * u + (p[3] - p[1]) * (v * (1 - u));
  } else {
    const Vec3d shift = p[2] + (p[3] - p[2]) * v - p[0] - (p[1] - p[0]) * u;
    p[0] += shift;
    p[1] += shift;
  }
  ExactContact contact{{features}, (dice.integer(8) + 8) / 16.0};
  for (int i = 0; i < 4; ++i) {
    const Vec3d motion = vector();
    contact.query.start[i] = p[i] - motion * contact.time;
    contact.query.end[i] = p[i] + motion * (1 - contact.time);
  }
  return contact;
}

void Score::add(bool touches, bool reported) {
  ++(touches ? contacts : clear);
  misses += touches && !reported ? 1 : 0;
  falseAlarms += !touches && reported ? 1 : 0;
}

Score trackCoils(int samples, int seed) {
  constexpr int kSegments = 400;
  CollisionMesh mesh;
  for (int coil = 0; coil < 2; ++coil) {
    addTube(mesh, kSegments, {}, {}, 0.01);
    for (int i = 0; i <= kSegments; ++i) {
      const double turn = 0.15 * i;
      mesh.rest[coil * (kSegments + 1) + i] = {0.2 * std::cos(turn) + 0.2 * coil, 0.02 * turn,
                                               0.2 * std::sin(turn)};
    }
  }
  Detector all = makeDetector(mesh, "bvh");
  Detector tracker = makeDetector(mesh, "closest-pairs", {{"samples", 1.0 * samples}, {"seed", 1.0 * seed}});
  Vectors x = mesh.rest;
  Score score;
  for (int step = 0; step < 60; ++step) {
    for (int i = 0; i <= kSegments; ++i) x[i].y += 0.004;
    tracker.beginStep(x);
    const std::vector<Contact> found = tracker.proximities(x);
    for (const Contact& contact : all.proximities(x)) score.add(true, std::ranges::count(found, contact) > 0);
  }
  return score;
}

}  // namespace pleat::test
