#include "realtime/collision/contact_search.hpp"

#include "realtime/collision/tree_order.hpp"

namespace pleat::realtime {
namespace {

constexpr float kReach = 1.1F;     // Of the gap, for motion that was not foreseen.
constexpr float kOverlap = 0.06F;  // Of the reach; neighbouring prisms overlap by this much.

/// The vertices of all parts in tree order, four to a group. Round obstacles are Solids, and left out.
std::vector<Quad> groupVertices(const Particles& particles, const Surface& surface,
                                std::vector<Edge>& ofPart) {
  const int spare = particles.spare[0];
  std::vector<Quad> groups;
  for (const Part& part : particles.parts) {
    std::vector<Triangle> points;
    for (int i = part.first; i < part.first + part.count; ++i) {
      if (part.hasPrisms && !surface.fan(i).empty() && particles.core[i] == 0) points.push_back({i, i, i});
    }
    sortForTree(particles, part, points);
    const int first = alignedStart(4 * countOf(groups), countOf(points)) / 4;
    groups.resize(first + (countOf(points) + 3) / 4, {spare, spare, spare, spare});
    for (int k = 0; k < countOf(points); ++k) groups[first + k / 4][k % 4] = points[k][0];
    ofPart.push_back({first, countOf(groups)});
  }
  if (groups.empty()) groups.push_back({spare, spare, spare, spare});
  return groups;
}

Vec3d unitNormal(const Particles& particles, const Triangle& face) {
  const auto corner = [&](int k) { return toVec3d(particles.rest[face[k]]); };
  const Vec3d normal = cross(corner(1) - corner(0), corner(2) - corner(0));
  return normal / (norm(normal) + kTiny);
}

}  // namespace

ContactSearch::ContactSearch(const Particles& particles, const Surface& surface)
    : particles_(particles),
      surface_(surface),
      vertexGroups_(groupVertices(particles, surface, groupsOfPart_)),
      slotOf_(particles.rest.size()),
      vertexTree_(countOf(vertexGroups_),
                  BoxTree::heightFor(std::max(countOf(vertexGroups_), countOf(surface.leaves)))),
      faceTree_(countOf(surface.leaves), vertexTree_.height()),
      prisms_(surface.leaves.size()) {
  for (int slot = 0; slot < 4 * countOf(vertexGroups_); ++slot)
    slotOf_[vertexGroups_[slot / 4][slot % 4]] = slot;
  sizePrisms();
}

// Prisms leave a wedge open along a border or a crease, so there they stand out far enough to cover it.
void ContactSearch::sizePrisms() {
  float largestRadius = 0;
  for (const Quad& group : vertexGroups_) {
    for (const int i : group) largestRadius = std::max(largestRadius, particles_.radius[i]);
  }
  for (int e = 0; e < countOf(surface_.elements); ++e) {
    const Triangle& element = surface_.elements[e];
    Prisms& prisms = prisms_[e / 4];
    if (!isFace(element) || !particles_.parts[particles_.partOf[element[0]]].hasPrisms) {
      prisms.reach.set(e % 4, kAbsent);
      continue;
    }
    const float reach = kReach * (particles_.radius[element[0]] + largestRadius);
    const float widest = std::min(reach, particles_.parts[particles_.partOf[element[0]]].meanEdge / 3);
    prisms.reach.set(e % 4, reach);
    for (int side = 0; side < 3; ++side) {
      const int other = surface_.across(e, side);
      const double openness = other < 0 ? 1
                                        : norm(cross(unitNormal(particles_, element),
                                                     unitNormal(particles_, surface_.elements[other])));
      prisms.overhang[side].set(e % 4,
                                std::min(widest, reach * std::max(kOverlap, static_cast<float>(openness))));
    }
  }
}

void ContactSearch::markPart(int part) {
  vertexTree_.markLeaves(groupsOfPart_[part][0], groupsOfPart_[part][1]);
  faceTree_.markLeaves(surface_.leavesOfPart[part][0], surface_.leavesOfPart[part][1]);
}

void ContactSearch::outdatePart(int part) {
  vertexTree_.outdateLeaves(groupsOfPart_[part][0], groupsOfPart_[part][1]);
  faceTree_.outdateLeaves(surface_.leavesOfPart[part][0], surface_.leavesOfPart[part][1]);
}

void ContactSearch::markParticle(int i) {
  if (particles_.collides[i] == 0 || !particles_.parts[particles_.partOf[i]].hasPrisms) return;
  vertexTree_.mark(slotOf_[i]);
  for (const int element : surface_.fan(i)) faceTree_.mark(element);
}

void ContactSearch::fitPrisms(int leaf, const std::array<const Points*, 2>& ends, Boxes& boxes) {
  Prisms& prisms = prisms_[leaf];
  const Float4 overhang = max(max(prisms.overhang[0], prisms.overhang[1]), prisms.overhang[2]);
  for (int end = 0; end < 2; ++end) {
    const std::array<Lanes, 3> p = surface_.leaves[leaf].gatherCorners(*ends[end]);
    const Lanes normal = normalized(cross(p[1] - p[0], p[2] - p[0]));
    prisms.face[end] = {normal, dot(normal, p[0])};
    for (int k = 0; k < 3; ++k) {
      const Lanes outwards = normalized(cross(p[(k + 1) % 3] - p[k], normal));
      prisms.sides[k][end] = {outwards, dot(outwards, p[k]) + prisms.overhang[k]};
    }
    const auto margin = [&](Float4 part) { return (abs(part) + 1e-6F) * prisms.reach + overhang; };
    boxes.fit(end, p, {margin(normal.x), margin(normal.y), margin(normal.z)});
  }
}

bool ContactSearch::find(const Points& start, const Points& end, Work& work, Work limit) {
  const std::array<const Points*, 2> ends{&start, &end};
  faceTree_.refit([&](int leaf, Boxes& boxes) { fitPrisms(leaf, ends, boxes); }, work);
  vertexTree_.refit(
      [&](int group, Boxes& boxes) {
        const Quad& q = vertexGroups_[group];
        const auto marginOf = [&](int i) { return i == particles_.spare[0] ? kAbsent : 0; };
        const Float4 margin(marginOf(q[0]), marginOf(q[1]), marginOf(q[2]), marginOf(q[3]));
        for (int k = 0; k < 2; ++k) {
          const Lanes p = gather(ends[k]->data(), q);
          boxes.fit(k, {p, p, p}, {margin, margin, margin});
        }
      },
      work);

  found_.clear();
  const bool complete = filterPairs(start, end, work, limit);
  if (complete) listPairs();
  faceTree_.clearMarks();
  vertexTree_.clearMarks();
  return complete;
}

bool ContactSearch::filterPairs(const Points& start, const Points& end, Work& work, Work limit) {
  const int firstObstacleGroup = groupsOfPart_[particles_.bodyCount - 1][1];
  const auto childPairs = [&](int level, int a, int b) {
    const bool bothObstacles =
        a << (2 * level) >= firstObstacleGroup && b << (2 * level) >= surface_.firstObstacleLeaf;
    const unsigned marked = markedPairs(vertexTree_.marks(level, a), faceTree_.marks(level, b));
    return bothObstacles ? 0 : marked & meetingPairs(vertexTree_.boxes(level, a), faceTree_.boxes(level, b));
  };
  const auto sift = [&](std::span<const TreeWalk::NodePair> pairs, Worklist<Candidate>& inPrisms) {
    Sifted inBoxes;
    Sifted inSlabs;
    keepVerticesInLeafBoxes(pairs, inBoxes);
    keepVerticesInSlabs(inBoxes.items(), start.data(), end.data(), inSlabs);
    keepVerticesInPrisms(inSlabs.items(), start.data(), end.data(), inPrisms);
    return (countOf(pairs) + countOf(inBoxes.items()) + 2 * countOf(inSlabs.items())) * cost::kPrismTest;
  };
  return walk_.descend(faceTree_.height(), childPairs, work, limit) &&
         walk_.sift(inPrisms_, sift, work, limit);
}

void ContactSearch::keepVerticesInLeafBoxes(std::span<const TreeWalk::NodePair> pairs, Sifted& kept) const {
  for (const auto [group, leaf] : pairs) {
    const unsigned inside = vertexTree_.boxes(0, group).meeting(faceTree_.boxes(1, leaf >> 2), leaf & 3);
    for (int lane = 0; lane < 4; ++lane) {
      kept.pushIf((inside >> lane & 1) != 0, {vertexGroups_[group][lane], leaf, kAllLanes});
    }
  }
}

void ContactSearch::keepVerticesInSlabs(std::span<const Candidate> candidates, const Point* start,
                                        const Point* end, Sifted& kept) const {
  for (const auto [vertex, leaf, all] : candidates) {
    const Prisms& prisms = prisms_[leaf];
    const Float4 from = prisms.face[0].height(inEveryLane(start[vertex]));
    const Float4 to = prisms.face[1].height(inEveryLane(end[vertex]));
    const unsigned inSlab = (max(min(from, to), -max(from, to)) < prisms.reach).bits();
    // A vertex is always in the slabs of its own leaves, and all but never in their prisms.
    const bool own = surface_.leaves[leaf].touching(static_cast<float>(vertex)).any();
    kept.pushIf((own ? 0 : inSlab) != 0, {vertex, leaf, inSlab});
  }
}

// Clips each path to the five planes, taking its height above each to change linearly.
void ContactSearch::keepVerticesInPrisms(std::span<const Candidate> candidates, const Point* start,
                                         const Point* end, Worklist<Candidate>& kept) const {
  constexpr float kNotZero = 1e-12F;
  kept.makeRoom(countOf(candidates));
  for (const auto [vertex, leaf, inSlab] : candidates) {
    const Prisms& prisms = prisms_[leaf];
    const Lanes from = inEveryLane(start[vertex]);
    const Lanes to = inEveryLane(end[vertex]);
    const Float4 height = prisms.face[0].height(from);
    const Float4 perHeight = 1.0F / (prisms.face[1].height(to) - height + kNotZero);
    const Float4 atTop = (prisms.reach - height) * perHeight;
    const Float4 atBottom = (-prisms.reach - height) * perHeight;
    Float4 enters = max(min(atTop, atBottom), 0.0F);
    Float4 leaves = min(max(atTop, atBottom), 1.0F);
    for (const std::array<Plane, 2>& side : prisms.sides) {
      const Float4 outside = side[0].height(from);
      const Float4 approach = outside - side[1].height(to) + kNotZero;
      const Float4 atSide = outside / approach;
      const Mask4 entering = approach > 0.0F;
      enters = max(enters, select(entering, atSide, 0.0F));
      leaves = min(leaves, select(entering, 1.0F, atSide));
    }
    const unsigned faces = inSlab & (enters <= leaves).bits();
    kept.pushIf(faces != 0, {vertex, leaf, faces});
  }
}

void ContactSearch::listPairs() {
  for (const auto [vertex, leaf, faces] : inPrisms_) {
    const int part = surface_.leaves[leaf].part;
    if (part == particles_.partOf[vertex] ? !particles_.parts[part].collidesWithItself
                                          : part >= particles_.bodyCount && particles_.isObstacle(vertex)) {
      continue;
    }
    found_.makeRoom(4);
    for (int lane = 0; lane < 4; ++lane) {
      const Triangle& face = surface_.elements[4 * leaf + lane];
      found_.pushIf((faces >> lane & 1) != 0, {vertex, face[0], face[1], face[2]});
    }
  }
}

}  // namespace pleat::realtime
