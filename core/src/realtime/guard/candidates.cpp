#include "realtime/guard/candidates.hpp"

#include <algorithm>
#include <atomic>

namespace pleat::realtime {
namespace {

constexpr int kGrain = 128;  // Fans.

// Which of a node's sixteen pairs of children to visit when it meets itself: j ≥ i, and j > i.
constexpr unsigned kOnOrAboveDiagonal = 0x8CEF;
constexpr unsigned kAboveDiagonal = 0x08CE;

/// The pairs of elements that have a particle in common.
unsigned adjacentPairs(const Surface::Leaf& a, const Surface::Leaf& b) {
  unsigned pairs = 0;
  for (int i = 0; i < 4; ++i) {
    const auto& [first, second, third] = a.cornerIds;
    pairs |= (b.touching(first[i]) | b.touching(second[i]) | b.touching(third[i])).bits() << (4 * i);
  }
  return pairs;
}

}  // namespace

Candidates::Candidates(const Particles& particles, const Surface& surface, std::span<const float> reach,
                       Neighbours neighbours)
    : particles_(particles),
      surface_(surface),
      neighbours_(neighbours),
      reach_(surface.leaves.size()),
      tree_(countOf(surface.leaves), BoxTree::heightFor(countOf(surface.leaves))),
      flatFans_(surface) {
  for (int e = 0; e < countOf(surface.elements); ++e) {
    const bool present = surface.leaves[e / 4].present[e % 4] > 0;
    reach_[e / 4].set(e % 4, present ? reach[surface.elements[e][0]] : kAbsent);
  }
}

void Candidates::markParticle(int i) {
  for (const int element : surface_.fan(i)) tree_.mark(element);
}

void Candidates::markPart(int part) {
  tree_.markLeaves(surface_.leavesOfPart[part][0], surface_.leavesOfPart[part][1]);
}

void Candidates::outdatePart(int part) {
  tree_.outdateLeaves(surface_.leavesOfPart[part][0], surface_.leavesOfPart[part][1]);
}

void Candidates::fitLeaf(int leaf, const std::array<const Points*, 2>& ends, Boxes& boxes) {
  const std::array corners{surface_.leaves[leaf].gatherCorners(*ends[0]),
                           surface_.leaves[leaf].gatherCorners(*ends[1])};
  for (int end = 0; end < 2; ++end) boxes.fit(end, corners[end], {reach_[leaf], reach_[leaf], reach_[leaf]});
  if (neighbours_ == Neighbours::Listed) flatFans_.fit(leaf, corners[0], corners[1]);
}

inline unsigned Candidates::childPairs(int level, int a, int b) const {
  if (a << (2 * level) >= surface_.firstObstacleLeaf) return 0;  // Obstacles may cross one another.
  unsigned pairs = markedPairs(tree_.marks(level, a), tree_.marks(level, b));
  if (pairs == 0) return 0;
  pairs &= meetingPairs(tree_.boxes(level, a), tree_.boxes(level, b));
  if (a == b) pairs &= level > 0 ? kOnOrAboveDiagonal : kAboveDiagonal;
  if (level > 0 || pairs == 0) return pairs;

  const Surface::Leaf& leafA = surface_.leaves[a];
  const Surface::Leaf& leafB = surface_.leaves[b];
  if (leafA.part != leafB.part) return pairs;
  // Adjacent elements always meet. They are looked at fan by fan instead.
  return particles_.parts[leafA.part].collidesWithItself ? pairs & ~adjacentPairs(leafA, leafB) : 0;
}

// Of four pairs of elements, those that neither normal nor the line of centres separates at both ends.
unsigned Candidates::unseparated(const TreeWalk::NodePair* pairs, const Points& start,
                                 const Points& end) const {
  std::array<const Triangle*, 4> a{};
  std::array<const Triangle*, 4> b{};
  std::array<float, 4> reach{};
  for (int lane = 0; lane < 4; ++lane) {
    const auto [i, j] = pairs[lane];
    a[lane] = &surface_.elements[i];
    b[lane] = &surface_.elements[j];
    reach[lane] = reach_[i >> 2][i & 3] + reach_[j >> 2][j & 3];
  }
  struct Corners {
    Lanes a1, a2, b0, b1, b2;  // Relative to the first corner of a.

    [[nodiscard]] Float4 gapAlong(const Lanes& axis) const {
      return min(min(dot(b0, axis), dot(b1, axis)), dot(b2, axis)) -
             max(max(dot(a1, axis), dot(a2, axis)), 0.0F);
    }
  };
  const auto cornersAt = [&](const Point* x) {
    const auto corner = [&](const std::array<const Triangle*, 4>& of, int k) {
      return toLanes(x[(*of[0])[k]] - x[(*a[0])[0]], x[(*of[1])[k]] - x[(*a[1])[0]],
                     x[(*of[2])[k]] - x[(*a[2])[0]], x[(*of[3])[k]] - x[(*a[3])[0]]);
    };
    return Corners{corner(a, 1), corner(a, 2), corner(b, 0), corner(b, 1), corner(b, 2)};
  };
  const Corners p = cornersAt(start.data());
  const Corners q = cornersAt(end.data());
  const Lanes centres = p.b0 + p.b1 + p.b2 - p.a1 - p.a2;
  const auto separatedBy = [&](const Lanes& direction) {
    const Lanes axis = normalized(direction) * select(dot(direction, centres) < 0.0F, -1.0F, 1.0F);
    return (min(p.gapAlong(axis), q.gapAlong(axis)) > Float4(reach[0], reach[1], reach[2], reach[3])).bits();
  };
  // Most pairs lie side by side in one sheet, or else face to face in two.
  const bool oneSheet = surface_.leaves[pairs[0][0] >> 2].part == surface_.leaves[pairs[0][1] >> 2].part;
  const Lanes normal = cross(p.a1, p.a2);
  unsigned separated = separatedBy(oneSheet ? centres : normal);
  if (separated != kAllLanes) separated |= separatedBy(oneSheet ? normal : centres);
  if (separated != kAllLanes) separated |= separatedBy(cross(p.b1 - p.b0, p.b2 - p.b0));
  return separated ^ kAllLanes;
}

Work Candidates::addCloseElements(std::span<const TreeWalk::NodePair> leaves, const Points& start,
                                  const Points& end, Worklist<TreeWalk::NodePair>& close) const {
  ShortList<TreeWalk::NodePair, 16 * kChunkSize + 3> meeting;
  for (const auto [a, b] : leaves) {
    forEachBit(childPairs(0, a, b),
               [&, a = a, b = b](int bit) { meeting.pushIf(true, TreeWalk::childPair(a, b, bit)); });
  }
  const std::span<const TreeWalk::NodePair> pairs = meeting.items();
  const int count = countOf(pairs);
  for (int k = count; k % 4 != 0; ++k) meeting.pushIf(true, pairs.back());
  for (int k = 0; k < count; k += 4) {
    forEachBit(unseparated(&pairs[k], start, end), [&](int lane) {
      if (k + lane < count) close.push(pairs[k + lane]);
    });
  }
  return countOf(leaves) * cost::kNodePair + count * cost::kElementPair;
}

// No distance is proved within a flat fan, so smooth fans are looked at however little they have moved.
bool Candidates::isFanInDoubt(int particle) const {
  if (!particles_.parts[particles_.partOf[particle]].collidesWithItself) return false;
  return std::ranges::any_of(surface_.fan(particle), [&](int e) {
    return surface_.smoothFan[particle] != 0 ? tree_.isRefitted(e >> 2)
                                             : (tree_.marks(0, e >> 2) >> (e & 3) & 1) != 0;
  });
}

void Candidates::addFoldedFans(const Points& start, const Points& end, Work& work, Work limit) {
  std::atomic<Work> fans = 0;
  foldedFans_.clear();
  foldedFans_.appendInParallel(particles_.firstObstacle, kGrain,
                               [&](Worklist<int>& folded, int from, int to) {
                                 int tested = 0;
                                 for (int i = from; i < to; ++i) {
                                   if (!isFanInDoubt(i)) continue;
                                   ++tested;
                                   if (!flatFans_.staysFlat(i, start, end)) folded.push(i);
                                 }
                                 fans += tested;
                               });
  work += fans * cost::kFan;
  for (const int i : foldedFans_) {
    const std::span<const int> fan = surface_.fan(i);
    for (int a = 0; a < countOf(fan) && work + pendingWork() <= limit; ++a) {
      for (int b = a + 1; b < countOf(fan); ++b) addFeatures(fan[a], fan[b]);
    }
  }
}

void Candidates::addFeatures(int a, int b) {
  vertexFace_.makeRoom(6);
  for (const auto& [from, to] : {Edge{a, b}, Edge{b, a}}) {
    const Triangle& face = surface_.elements[to];
    // An edge meets a vertex by that vertex's own edges, unless it has none.
    if (!isFace(face) && (!isPoint(surface_.elements[from]) || (isPoint(face) && from > to))) continue;
    const Surface::Owned& owned = surface_.owned[from];
    for (int k = 0; k < owned.vertexCount; ++k) {
      const int v = owned.vertices[k];
      vertexFace_.pushIf(v != face[0] && v != face[1] && v != face[2], {v, face[0], face[1], face[2]});
    }
  }
  edgeEdge_.makeRoom(9);
  const Surface::Owned& ofA = surface_.owned[a];
  const Surface::Owned& ofB = surface_.owned[b];
  for (int i = 0; i < ofA.edgeCount; ++i) {
    for (int j = 0; j < ofB.edgeCount; ++j) {
      const Edge& p = ofA.edges[i];
      const Edge& q = ofB.edges[j];
      edgeEdge_.pushIf(p[0] != q[0] && p[0] != q[1] && p[1] != q[0] && p[1] != q[1],
                       p[0] < q[0] ? Quad{p[0], p[1], q[0], q[1]} : Quad{q[0], q[1], p[0], p[1]});
    }
  }
}

bool Candidates::find(const Points& start, const Points& end, Work& work, Work limit) {
  vertexFace_.clear();
  edgeEdge_.clear();
  tree_.refit([&](int leaf, Boxes& boxes) { fitLeaf(leaf, {&start, &end}, boxes); }, work);
  const auto children = [&](int level, int a, int b) { return childPairs(level, a, b); };
  const auto sift = [&](std::span<const TreeWalk::NodePair> leaves, Worklist<TreeWalk::NodePair>& close) {
    return addCloseElements(leaves, start, end, close);
  };
  if (!walk_.descend(tree_.height(), children, work, limit) || !walk_.sift(close_, sift, work, limit))
    return false;
  for (const auto [a, b] : close_) {
    addFeatures(a, b);
    if (work + pendingWork() > limit) return false;
  }
  if (neighbours_ == Neighbours::Listed) addFoldedFans(start, end, work, limit);
  if (work + pendingWork() > limit) return false;
  work += pendingWork();
  return true;
}

int Candidates::crowdedPart() {
  const Worklist<TreeWalk::NodePair>& pairs = walk_.pairs();
  if (pairs.size() == 0) return 0;
  const int node = pairs[pairs.size() / 2][0];
  return surface_.leaves[node << (2 * walk_.level())].part;
}

}  // namespace pleat::realtime
