// Meshes and queries for the tests and benchmarks of collision detection.
#pragma once

#include <filesystem>
#include <random>
#include <string_view>
#include <vector>

#include "support/textbook.hpp"
#include "textbook/detection/detector.hpp"

namespace pleat::test {

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}
  /// From −1 to 1.
  double number() { return static_cast<double>(random_()) * 0x1p-31 - 1; }
  Vec3d vector() { return {number(), number(), number()}; }
  /// From −most to most.
  int integer(int most) { return static_cast<int>(random_() % (2 * most + 1)) - most; }

 private:
  std::mt19937 random_;
};

/// A flat square in the xz plane, from `corner`, in which inner vertices have six neighbours.
void addSheet(CollisionMesh& mesh, int cells, double cellSize, const Vec3d& corner, double radius,
              const Group& group = {});

/// A straight cable.
void addTube(CollisionMesh& mesh, int segments, const Vec3d& from, const Vec3d& to, double radius);

Detector makeDetector(const CollisionMesh& mesh, std::string_view broadPhase,
                      const OptionValues& options = {}, std::string_view narrowPhase = "conservative");

struct KnownQuery {
  Query query;
  bool touches = false;
};

/// The queries of Wang et al. 2021 and Belgrod et al. 2023, from the folder that holds `vertex-face` and
/// `edge-edge`.
std::vector<KnownQuery> readPublicQueries(const std::filesystem::path& folder);

struct ExactContact {
  Query query;
  double time = 0;  // At which the features touch, exactly. They may also touch earlier.
};

/// Built from small binary fractions, so that nothing is rounded. All motion keeps to a tilted line, plane or
/// space, for `dimensions` of 1, 2 or 3.
ExactContact exactContact(Dice& dice, Features features, int dimensions);

struct Score {
  int contacts = 0, misses = 0, clear = 0, falseAlarms = 0;

  void add(bool touches, bool reported);
};

/// Two coiled cables sink through each other. Scores `closest-pairs` against a complete method, step by step.
Score trackCoils(int samples, int seed);

}  // namespace pleat::test
