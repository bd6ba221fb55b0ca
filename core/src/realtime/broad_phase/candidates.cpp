#include "realtime/broad_phase/candidates.hpp"

#include <algorithm>
#include <utility>

#include "realtime/broad_phase/bvh_traversal.hpp"

namespace pleat::realtime {
namespace {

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

Candidates::Candidates(const Particles& particles, const Surface& surface, std::vector<float> reach,
                       Neighbours neighbours)
    : particles_(particles),
      surface_(surface),
      neighbours_(neighbours),
      reach_(std::move(reach)),
      tree_(countOf(surface.leaves), Bvh::heightFor(countOf(surface.leaves))),
      normalCones_(surface) {
  reach_[particles.spare[0]] = kAbsent;  // Padding meets nothing.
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
  const std::array corners{surface_.cornersOf(leaf, ends[0]->data()),
                           surface_.cornersOf(leaf, ends[1]->data())};
  const auto reachOf = [&](int lane) { return reach_[surface_.elements[4 * leaf + lane][0]]; };
  const Float4 reach(reachOf(0), reachOf(1), reachOf(2), reachOf(3));
  for (int end = 0; end < 2; ++end) boxes.fit(end, corners[end], {reach, reach, reach});
  if (neighbours_ == Neighbours::Listed) normalCones_.fit(leaf, corners[0], corners[1]);
}

inline unsigned Candidates::childPairs(int level, int a, int b) const {
  if (a << (2 * level) >= surface_.firstObstacleLeaf) return 0;  // Obstacles may cross one another.
  unsigned pairs = markedPairs(tree_.marks(level, a), tree_.marks(level, b));
  if (pairs == 0) return 0;
  pairs &= meetingPairs(tree_.boxes(level, a), tree_.boxes(level, b));
  if (a == b) pairs &= level > 0 ? kOnOrAboveDiagonal : kAboveDiagonal;
  return pairs;
}

void Candidates::cullLeaves(int a, std::span<const int> others, SeparatingAxisCull& cull,
                            WorkBudget& budget) const {
  struct Meeting {
    int leaf;
    unsigned pairs;
  };
  ShortList<Meeting, kMaxOthers> meetings;
  for (const int b : others) {
    const unsigned pairs = childPairs(0, a, b);
    meetings.pushIf(pairs != 0, {b, pairs});
  }
  const Surface::Leaf& own = surface_.leaves[a];
  for (auto [b, pairs] : meetings.items()) {
    // Adjacent elements always meet. They are looked at fan by fan instead.
    if (const Surface::Leaf& other = surface_.leaves[b]; other.part == own.part)
      pairs &= particles_.parts[own.part].collidesWithItself ? ~adjacentPairs(own, other) : 0;
    cull.addElements(a, b, pairs);
  }
  budget.add(countOf(others) * cost::kNodePair);
}

// No distance is proved within a fan that the normal cone clears, so smooth fans are looked at however little
// they have moved.
bool Candidates::isFanInDoubt(int particle) const {
  if (!particles_.parts[particles_.partOf[particle]].collidesWithItself) return false;
  return std::ranges::any_of(surface_.fan(particle), [&](int e) {
    return surface_.smoothFan[particle] != 0 ? tree_.isRefitted(e >> 2)
                                             : (tree_.marks(0, e >> 2) >> (e & 3) & 1) != 0;
  });
}

void Candidates::cullFans(int from, int to, const Points& start, const Points& end, SeparatingAxisCull& cull,
                          WorkBudget& budget) const {
  for (int i = from; i < to; ++i) {
    if (!isFanInDoubt(i)) continue;
    budget.add(cost::kFan);
    if (normalCones_.staysFlat(i, start, end)) continue;
    const std::span<const int> fan = surface_.fan(i);
    for (int a = 0; a < countOf(fan) && !budget.isOverdrawn(); ++a) {
      for (int b = a + 1; b < countOf(fan); ++b) cull.addFeatures(fan[a], fan[b]);
    }
  }
}

bool Candidates::find(const Points& start, const Points& end, Work limit) {
  tree_.refit([&](int leaf, Boxes& boxes) { fitLeaf(leaf, {&start, &end}, boxes); });
  // Each task has a branch and the fans of as large a fraction of the particles, which are often the same
  // cloth.
  const int branches = branchesFor(surface_.firstObstacleLeaf);
  const auto task = [&](int branch, Worklist<Pair>& kept, WorkBudget& budget) {
    SeparatingAxisCull cull(surface_, reach_, start, end, kept, budget);
    const auto children = [this](int level, int a, int b) { return childPairs(level, a, b); };
    const auto visit = [&](int a, std::span<const int> others) { cullLeaves(a, others, cull, budget); };
    BvhTraversal(branch, children, visit, budget).fromRoots(tree_.height());
    const auto cut = [&](long long k) { return static_cast<int>(k * particles_.firstObstacle / branches); };
    if (neighbours_ == Neighbours::Listed) cullFans(cut(branch), cut(branch + 1), start, end, cull, budget);
    cull.finish();
  };
  return query_.run(branches, task, limit);
}

}  // namespace pleat::realtime
