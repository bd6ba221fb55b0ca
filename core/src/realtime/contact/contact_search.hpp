// Finds the vertices whose expected path enters the prism over a face. In smooth layers that is about one
// face per vertex, where a test of distance would find three or four. It may miss: the CCD pass finds the
// rest.
#pragma once

#include <vector>

#include "realtime/broad_phase/bvh.hpp"
#include "realtime/broad_phase/bvh_traversal.hpp"
#include "realtime/broad_phase/surface.hpp"

namespace pleat::realtime {

class ContactSearch {
 public:
  ContactSearch(const Particles& particles, const Surface& surface);

  /// Call before `find` for each part that has moved, or is about to.
  void outdatePart(int part);
  /// Only pairs with a marked particle are listed.
  void markPart(int part);
  void markParticle(int i);

  /// Lists vertex-face pairs for the straight motion from `start` to `end`. Returns false, with none, rather
  /// than let `workDone` pass `limit`.
  bool find(const Points& start, const Points& end, Work limit);

  [[nodiscard]] std::span<const Quad> found() const { return query_.found(); }

  void archive(auto& archive) { archive(vertexTree_, faceTree_); }

 private:
  /// The sizes of a leaf's four prisms.
  struct Padding {
    std::array<Float4, 3> overhang;  // m; how far each side stands out from the face.
    Float4 reach;                    // m; half the prism's height.
  };
  using Ends = std::array<const Point*, 2>;
  using Vertices = ShortList<int, 4 * kMaxOthers>;

  void sizePrisms();
  void fitPrisms(int leaf, const Ends& ends, Boxes& boxes) const;
  void fitVertices(int group, const Ends& ends, Boxes& boxes) const;
  [[nodiscard]] unsigned childPairs(int level, int faces, int vertices) const;
  void listVerticesInBox(int leaf, std::span<const int> groups, Vertices& inBox) const;
  void listPairs(int leaf, std::span<const int> vertices, const Ends& ends, Worklist<Quad>& found,
                 WorkBudget& budget) const;

  const Particles& particles_;
  const Surface& surface_;
  std::vector<Edge> groupsOfPart_;  // From, to.
  std::vector<Quad> vertexGroups_;  // The vertex tree's leaves.
  std::vector<int> slotOf_;         // Per particle: its item in the vertex tree.
  Bvh vertexTree_, faceTree_;
  std::vector<Padding> padding_;  // Per leaf.
  OrderedQuery<Quad> query_;
};

}  // namespace pleat::realtime
