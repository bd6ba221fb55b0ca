// Walks a pair of segments downhill in distance (Raghupathi 2006, section 3.2.4.1).
#pragma once

#include <vector>

#include "textbook/detection/broad_phase.hpp"

namespace pleat {

/// The edges of a mesh, as the segments that pairs are made of. A lone point is a segment without length.
class PairTracker {
 public:
  struct Segment {
    Edge ends{};
    bool membrane = false;          // It borders a triangle.
    std::vector<int> primitives{};  // That it belongs to.
    std::vector<int> neighbours{};  // The segments that share an end.
  };

  /// Segments are numbered as the primitives first name them.
  explicit PairTracker(const CollisionMesh& mesh);

  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }

  /// Whether the two share an end or a neighbour. Such segments are near by construction, not by collision.
  [[nodiscard]] bool areNeighbours(const Pair& pair) const;

  double distance(const Pair& pair, const Vectors& x);

  struct Descent {
    Pair pair;
    double distance = 0;
  };

  /// One update. Two cables try all nine combinations of each segment or its neighbours. A membrane has too
  /// many for that, so first one segment moves and then the other: 13 tests for a cable and a regular mesh.
  Descent descend(const Pair& pair, const Vectors& x);

  /// Distances measured so far.
  long long tests = 0;

 private:
  std::vector<Segment> segments_;
};

}  // namespace pleat
