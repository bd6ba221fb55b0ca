// A hierarchy of 12-sided polytopes (Volino and Magnenat-Thalmann 2000, section 4.3).
// Six intervals, along the normals of a dodecahedron, fit a slanted triangle more tightly than a box does.
// Each test and refit costs twice as much, and a sheet that lies along the axes is bounded worse.
#include "textbook/broad_phases/hierarchy.hpp"

namespace pleat {

Method bvhKdopMethod() {
  return {.id = "bvh-kdop",
          .source = "Volino and Magnenat-Thalmann 2000, section 4.3",
          .summary = "A refitted tree of dodecahedral 12-DOPs, tested against itself.",
          .role = BroadPhaseRole{construct<BroadPhase, Hierarchy<Dop12>, CollisionMesh>},
          .parameters = hierarchyParameters(),
          .claims = {Claim::Complete}};
}

}  // namespace pleat
