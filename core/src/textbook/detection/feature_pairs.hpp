// From the pairs of primitives that a broad phase finds to the pairs of features that a narrow phase tests.
#pragma once

#include <span>
#include <vector>

#include "geometry/closest.hpp"
#include "textbook/detection/broad_phase.hpp"

namespace pleat {

/// A vertex and a face, or two edges.
struct FeaturePair {
  Features features = Features::VertexFace;
  std::array<int, 4> vertices{};
};

/// Each vertex and edge belongs to one of the primitives that share it, so that it is tested once.
class FeatureOwners {
 public:
  /// `mesh` must outlive it.
  explicit FeatureOwners(const CollisionMesh& mesh);

  [[nodiscard]] std::span<const int> vertices(int primitive) const {
    return std::span(owned_[primitive].vertices).first(owned_[primitive].vertexCount);
  }
  /// A point has one without length.
  [[nodiscard]] std::span<const Edge> edges(int primitive) const {
    return std::span(owned_[primitive].edges).first(owned_[primitive].edgeCount);
  }

  /// Whether two features share a vertex, or a join.
  [[nodiscard]] bool meet(std::span<const int> a, std::span<const int> b) const;

  /// Those that do not meet, and whose boxes overlap. `boxes` has one for each vertex.
  [[nodiscard]] std::vector<FeaturePair> pairsWithin(std::span<const Pair> primitives,
                                                     std::span<const AlignedBox> boxes) const;

 private:
  struct Owned {
    int vertexCount = 0;
    int edgeCount = 0;
    std::array<int, 4> vertices{};
    std::array<Edge, 3> edges{};
  };

  const CollisionMesh& mesh_;
  std::vector<Owned> owned_;
};

}  // namespace pleat
