#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/exact/bvh.hpp"
#include "geometry/mesh.hpp"

namespace pleat::exact {

/// Pairs of an edge and a triangle that share no vertex, by how they meet.
struct Tally {
  long long crossing = 0;
  long long touching = 0;
  /// The first pairs of elements that cross: one of this surface, and one of the other, numbered as given.
  std::vector<Edge> elements{};
};

/// Triangles and loose edges in a bounding volume hierarchy.
class Surface {
 public:
  /// The tree keeps the shape that suits `positions`, which are used as in `moveTo`.
  Surface(std::span<const Vec3d> positions, std::span<const Triangle> triangles,
          std::span<const Edge> looseEdges = {});

  /// `positions` must outlive the queries that follow.
  void moveTo(std::span<const Vec3d> positions);

  /// Each one's edges against the other's triangles. `other` may be this surface. `joined` holds sorted pairs
  /// of vertices, in both orders, that count as one.
  [[nodiscard]] Tally meetings(const Surface& other, std::span<const Edge> joined = {}) const;

  /// How many times a closed surface wraps round `point`: 1 inside one that faces outwards, 0 outside.
  [[nodiscard]] int windingNumber(const Vec3d& point) const;

  /// Calls `visit(a, b, c)` with the corners of each element whose box `accepts` takes.
  template <class Accepts, class Visit>
  void forElements(const Accepts& accepts, const Visit& visit) const {
    tree_.forItems(accepts, [&](int item) {
      const auto [a, b, c] = elements_[item].corners;
      visit(positions_[a], positions_[b], positions_[c]);
    });
  }

 private:
  struct Element {
    Triangle corners{};          // A loose edge repeats its second end.
    std::array<bool, 3> owns{};  // The edge after each corner. One element owns each edge, so it counts once.
  };

  void giveEachEdgeAnOwner();
  void tallyEdges(const Element& owner, const Surface& other, const Element& face,
                  std::span<const Edge> joined, Tally& tally) const;

  std::span<const Vec3d> positions_;
  std::vector<Element> elements_;
  Bvh tree_;
};

}  // namespace pleat::exact
