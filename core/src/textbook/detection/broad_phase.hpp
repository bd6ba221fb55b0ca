// The role of a broad phase: which pairs of primitives are worth a closer look.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "base/archive.hpp"
#include "textbook/detection/collision_mesh.hpp"
#include "textbook/detection/dop.hpp"

namespace pleat {

/// The mesh moving in straight lines from x0 to x1. For one instant, both are the same.
struct Sweep {
  /// m. Added to every radius, so that rounding in a bound never decides whether a contact is found.
  static constexpr double kPadding = 1e-6;

  const CollisionMesh& mesh;
  const Vectors& x0;
  const Vectors& x1;
  double reach = 1;  // Multiplies the radii.

  [[nodiscard]] double radius(int vertex) const { return reach * mesh.radii[vertex] + kPadding; }

  /// Holds these vertices, with their radii, throughout the motion.
  template <class Volume = AlignedBox>
  [[nodiscard]] Volume bound(std::span<const int> vertices) const {
    Volume volume;
    for (const int vertex : vertices) {
      volume.include(x0[vertex], radius(vertex));
      volume.include(x1[vertex], radius(vertex));
    }
    return volume;
  }

  /// One per primitive.
  template <class Volume = AlignedBox>
  [[nodiscard]] std::vector<Volume> boundAll() const {
    std::vector<Volume> volumes;
    volumes.reserve(mesh.primitives.size());
    for (const Primitive& primitive : mesh.primitives) {
      volumes.push_back(bound<Volume>(primitive.corners()));
    }
    return volumes;
  }
};

using Pair = std::pair<int, int>;

struct BroadPhaseCounts {
  long long tests = 0;    // Comparisons of two bounds, or distances measured.
  long long updates = 0;  // Bounds refitted, cells entered or pairs tracked.
  long long stored = 0;   // Nodes, cell entries or tracked pairs held at the last query.
};

/// A cell or a node, for drawing.
struct Region {
  AlignedBox bounds;
  int level = 0;
};

class BroadPhase {
 public:
  virtual ~BroadPhase() = default;

  /// Called once before each step's queries, for a method that follows the motion.
  virtual void beginStep(const Vectors& /*x*/) {}

  /// Pairs of different primitives that may collide, each once and in any order. Neighbours are included.
  virtual std::vector<Pair> findPairs(const Sweep& sweep) = 0;

  /// How it would divide up this motion.
  virtual std::vector<Region> regions(const Sweep& /*sweep*/) { return {}; }

  /// For a method that remembers something from step to step; see Solver::archive.
  virtual void archive(Archive& /*archive*/) {}

  BroadPhaseCounts counts;
};

}  // namespace pleat
