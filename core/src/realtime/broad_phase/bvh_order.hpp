// Builds the order of a BVH, once, from the rest shape: top down, cutting across the longest side as in a k-d
// tree.
#pragma once

#include <vector>

#include "realtime/support/particles.hpp"

namespace pleat::realtime {

/// Orders elements of `part` so that each aligned run of 4, 16, 64... of them is compact at rest, which is
/// what a Bvh needs of its items.
void sortForTree(const Particles& particles, const Part& part, std::vector<Triangle>& elements);

/// The length to which a list of `used` items is padded before a part of `added` items joins it, so that the
/// part's runs line up with the tree's nodes, and no leaf holds two parts.
int alignedStart(int used, int added);

}  // namespace pleat::realtime
