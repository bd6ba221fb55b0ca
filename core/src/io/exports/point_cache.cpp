#include "io/exports/point_cache.hpp"

#include "io/formats/binary.hpp"

namespace pleat {

std::string pointCacheHeader(size_t vertices, int samples, int every) {
  std::string bytes = "POINTCACHE2";
  bytes += '\0';
  appendUint32(bytes, 1);  // The version.
  appendUint32(bytes, vertices);
  appendFloat32(bytes, 0);  // The first frame.
  appendFloat32(bytes, every);
  appendUint32(bytes, samples);
  return bytes;
}

std::string pointCacheSample(std::span<const double> positions) {
  std::string bytes;
  for (const double coordinate : positions) appendFloat32(bytes, coordinate);
  return bytes;
}

}  // namespace pleat
