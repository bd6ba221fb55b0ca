// PC2, the point cache that Blender's Mesh Cache modifier reads: a header, and then the frames.
#pragma once

#include <span>
#include <string>

namespace pleat {

/// `every` is the frames from one sample to the next. The header's length does not depend on the numbers.
std::string pointCacheHeader(size_t vertices, int samples, int every);

/// `positions` is xyz for every vertex.
std::string pointCacheSample(std::span<const double> positions);

}  // namespace pleat
