// All the clusters of a zone collide at once, each as one ball (Huh, Metaxas and Badler 2001, section 3.4).
#pragma once

#include <vector>

#include "textbook/responses/huh/collision_clusters.hpp"

namespace pleat {

struct SimultaneousImpact {
  std::vector<double> impulses;  // N·s for each pair of the zone; zero for those that are parting.
  bool cyclic = false;
  bool solved =
      true;  // False if the zone was too large, or its linear programme failed; `v` is then unchanged.
};

/// Section 3.1: gives every particle of a cluster the cluster's velocity. One that is pinned, or has no mass
/// of its own, cannot follow, so a cluster with any such keeps its inner motion.
void bundleClusters(const ClusterZone& zone, const Mobility& mobility, Vectors& v);

/// Gives every particle of a cluster the cluster's change of velocity.
SimultaneousImpact collideClusters(const ClusterZone& zone, const Mobility& mobility, double restitution,
                                   Vectors& v);

}  // namespace pleat
