// Finds the vertices whose expected path enters the prism over a face. In smooth layers that is about one
// face per vertex, where a test of distance would find three or four. It may miss: the guard finds the rest.
#pragma once

#include <vector>

#include "realtime/collision/box_tree.hpp"
#include "realtime/collision/surface.hpp"
#include "realtime/collision/tree_walk.hpp"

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
  /// than let `work` pass `limit`.
  bool find(const Points& start, const Points& end, Work& work, Work limit);

  [[nodiscard]] std::span<const Quad> found() const { return found_; }

 private:
  struct Plane {
    Lanes normal;
    Float4 offset;

    [[nodiscard]] Float4 height(const Lanes& p) const { return dot(p, normal) - offset; }
  };
  /// Four prisms, each at the start and at the end of the motion.
  struct Prisms {
    std::array<Plane, 2> face;
    std::array<std::array<Plane, 2>, 3> sides;
    std::array<Float4, 3> overhang;  // m; how far each side stands out from the face.
    Float4 reach;                    // m; half the prism's height.
  };
  /// A vertex, and those faces of a leaf that it may still meet.
  struct Candidate {
    int vertex;
    int leaf;
    unsigned faces;
  };
  using Sifted = ShortList<Candidate, 4 * kChunkSize>;

  void sizePrisms();
  void fitPrisms(int leaf, const std::array<const Points*, 2>& ends, Boxes& boxes);
  bool filterPairs(const Points& start, const Points& end, Work& work, Work limit);
  void keepVerticesInLeafBoxes(std::span<const TreeWalk::NodePair> pairs, Sifted& kept) const;
  void keepVerticesInSlabs(std::span<const Candidate> candidates, const Point* start, const Point* end,
                           Sifted& kept) const;
  void keepVerticesInPrisms(std::span<const Candidate> candidates, const Point* start, const Point* end,
                            Worklist<Candidate>& kept) const;
  void listPairs();

  const Particles& particles_;
  const Surface& surface_;
  std::vector<Edge> groupsOfPart_;  // From, to.
  std::vector<Quad> vertexGroups_;  // The vertex tree's leaves.
  std::vector<int> slotOf_;         // Per particle: its item in the vertex tree.
  BoxTree vertexTree_, faceTree_;
  std::vector<Prisms> prisms_;
  TreeWalk walk_;
  Worklist<Candidate> inPrisms_;
  Worklist<Quad> found_;
};

}  // namespace pleat::realtime
