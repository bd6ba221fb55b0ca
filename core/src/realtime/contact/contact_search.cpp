#include "realtime/contact/contact_search.hpp"

#include "realtime/broad_phase/bvh_order.hpp"
#include "realtime/contact/prisms.hpp"
#include "realtime/support/constants.hpp"

namespace pleat::realtime {
namespace {

/// The vertices of all parts in tree order, four to a group. Round obstacles are PrimitiveContacts, and left
/// out.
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
                  Bvh::heightFor(std::max(countOf(vertexGroups_), countOf(surface.leaves)))),
      faceTree_(countOf(surface.leaves), vertexTree_.height(), Bvh::Items::Forgotten),
      padding_(surface.leaves.size()) {
  for (int slot = 0; slot < 4 * countOf(vertexGroups_); ++slot)
    slotOf_[vertexGroups_[slot / 4][slot % 4]] = slot;
  sizePrisms();
}

// Neighbouring prisms overlap a little, so that no vertex falls between two. They leave a wedge open along a
// border or a crease, so there they stand out far enough to cover it.
void ContactSearch::sizePrisms() {
  float largestRadius = 0;
  for (const Quad& group : vertexGroups_) {
    for (const int i : group) largestRadius = std::max(largestRadius, particles_.radius[i]);
  }
  for (int e = 0; e < countOf(surface_.elements); ++e) {
    const Triangle& element = surface_.elements[e];
    Padding& prisms = padding_[e / 4];
    if (!isFace(element) || !particles_.parts[particles_.partOf[element[0]]].hasPrisms) {
      prisms.reach.set(e % 4, kAbsent);
      continue;
    }
    const float reach = kContactReach * (particles_.radius[element[0]] + largestRadius);
    const float widest = std::min(reach, particles_.parts[particles_.partOf[element[0]]].meanEdge / 3);
    prisms.reach.set(e % 4, reach);
    for (int side = 0; side < 3; ++side) {
      const int other = surface_.across(e, side);
      const double openness = other < 0 ? 1
                                        : norm(cross(unitNormal(particles_, element),
                                                     unitNormal(particles_, surface_.elements[other])));
      prisms.overhang[side].set(
          e % 4, std::min(widest, reach * std::max(kContactReach - 1, static_cast<float>(openness))));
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

void ContactSearch::fitPrisms(int leaf, const Ends& ends, Boxes& boxes) const {
  const Padding& padding = padding_[leaf];
  const Float4 overhang = max(max(padding.overhang[0], padding.overhang[1]), padding.overhang[2]);
  for (int end = 0; end < 2; ++end) {
    const std::array<Lanes, 3> p = surface_.cornersOf(leaf, ends[end]);
    const Lanes normal = normalOf(p);
    const auto margin = [&](Float4 part) { return (abs(part) + 1e-6F) * padding.reach + overhang; };
    boxes.fit(end, p, {margin(normal.x), margin(normal.y), margin(normal.z)});
  }
}

void ContactSearch::fitVertices(int group, const Ends& ends, Boxes& boxes) const {
  const Quad& q = vertexGroups_[group];
  const auto marginOf = [&](int i) { return i == particles_.spare[0] ? kAbsent : 0; };
  const Float4 margin(marginOf(q[0]), marginOf(q[1]), marginOf(q[2]), marginOf(q[3]));
  for (int end = 0; end < 2; ++end) {
    const Lanes p = gather(ends[end], q);
    boxes.fit(end, {p, p, p}, {margin, margin, margin});
  }
}

inline unsigned ContactSearch::childPairs(int level, int faces, int vertices) const {
  if (faces << (2 * level) >= surface_.firstObstacleLeaf &&
      vertices << (2 * level) >= groupsOfPart_[particles_.bodyCount - 1][1]) {
    return 0;  // Obstacles may cross one another.
  }
  return markedPairs(faceTree_.marks(level, faces), vertexTree_.marks(level, vertices)) &
         meetingPairs(faceTree_.boxes(level, faces), vertexTree_.boxes(level, vertices));
}

void ContactSearch::listVerticesInBox(int leaf, std::span<const int> groups, Vertices& inBox) const {
  const Boxes& siblings = faceTree_.boxes(1, leaf >> 2);
  const unsigned marked = faceTree_.marks(0, leaf) != 0 ? kAllLanes : 0;
  for (const int group : groups) {
    const unsigned inside = vertexTree_.boxes(0, group).meeting(siblings, leaf & 3);
    inBox.pushLanes(inside & (marked | vertexTree_.marks(0, group)),
                    [&](int lane) { return vertexGroups_[group][lane]; });
  }
}

void ContactSearch::listPairs(int leaf, std::span<const int> vertices, const Ends& ends,
                              Worklist<Quad>& found, WorkBudget& budget) const {
  const Surface::Leaf& faces = surface_.leaves[leaf];
  Prisms prisms(surface_.cornersOf(leaf, ends[0]), surface_.cornersOf(leaf, ends[1]), padding_[leaf].reach);
  struct Candidate {
    int vertex;
    unsigned faces;
  };
  ShortList<Candidate, 4 * kMaxOthers> inSlabs;
  for (const int vertex : vertices) {
    const unsigned inSlab = prisms.slabsMet(ends[0][vertex], ends[1][vertex]);
    // A vertex is always in the slabs of its own leaves, and all but never in their prisms.
    const bool own = faces.touching(static_cast<float>(vertex)).any();
    inSlabs.pushIf((own ? 0 : inSlab) != 0, {vertex, inSlab});
  }
  budget.add((countOf(vertices) + 2 * inSlabs.size()) * cost::kPrismTest);
  if (inSlabs.size() == 0) return;

  prisms.addSides(padding_[leaf].overhang);
  ShortList<Candidate, 4 * kMaxOthers> inPrisms;
  for (const auto [vertex, inSlab] : inSlabs.items()) {
    const unsigned entered = inSlab & prisms.prismsMet(ends[0][vertex], ends[1][vertex]);
    inPrisms.pushIf(entered != 0, {vertex, entered});
  }
  found.makeRoom(4 * inPrisms.size());
  for (const auto [vertex, entered] : inPrisms.items()) {
    if (faces.part == particles_.partOf[vertex]
            ? !particles_.parts[faces.part].collidesWithItself
            : faces.part >= particles_.bodyCount && particles_.isObstacle(vertex)) {
      continue;
    }
    for (int lane = 0; lane < 4; ++lane) {
      const Triangle& face = surface_.elements[4 * leaf + lane];
      found.pushIf((entered >> lane & 1) != 0, {vertex, face[0], face[1], face[2]});
    }
  }
}

bool ContactSearch::find(const Points& start, const Points& end, Work limit) {
  const Ends ends{start.data(), end.data()};
  faceTree_.refit([&](int leaf, Boxes& boxes) { fitPrisms(leaf, ends, boxes); });
  vertexTree_.refit([&](int group, Boxes& boxes) { fitVertices(group, ends, boxes); });

  const auto task = [&](int branch, Worklist<Quad>& found, WorkBudget& budget) {
    const auto children = [this](int level, int a, int b) { return childPairs(level, a, b); };
    const auto visit = [&](int leaf, std::span<const int> groups) {
      Vertices inBox;
      listVerticesInBox(leaf, groups, inBox);
      budget.add(countOf(groups) * cost::kPrismTest);
      if (inBox.size() > 0) listPairs(leaf, inBox.items(), ends, found, budget);
    };
    BvhTraversal(branch, children, visit, budget).fromRoots(faceTree_.height());
  };
  const bool complete = query_.run(branchesFor(countOf(surface_.leaves)), task, limit);
  faceTree_.clearMarks();
  vertexTree_.clearMarks();
  return complete;
}

}  // namespace pleat::realtime
