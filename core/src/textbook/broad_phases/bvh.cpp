// A hierarchy of axis-aligned boxes (Wang 2021, GAMES103 lecture 9; Raghupathi 2006, section 2.3.3).
// Two boxes that do not overlap rule out every pair below them. Neighbours in a sheet always overlap, so most
// of its work on smooth cloth finds nothing, which `culling` avoids. The code is in hierarchy.hpp.
#include "textbook/broad_phases/hierarchy.hpp"

namespace pleat {

Method bvhMethod() {
  return {.id = "bvh",
          .source = "Wang 2021, GAMES103 lecture 9; Raghupathi 2006, section 2.3.3",
          .summary = "A refitted tree of boxes, tested against itself.",
          .role = BroadPhaseRole{construct<BroadPhase, Hierarchy<AlignedBox>, CollisionMesh>},
          .parameters = hierarchyParameters(),
          .claims = {Claim::Complete}};
}

}  // namespace pleat
