#pragma once

#include <algorithm>

namespace pleat {

/// Items per chunk. It is fixed, so that how a loop is cut never depends on the machine.
constexpr int kChunkSize = 64;

/// Calls `chunk(from, to)` for consecutive pieces of [begin, end). No piece may read what another writes:
/// they run one after another here, but callers must not rely on that.
template <class Chunk>
void parallelFor(int begin, int end, const Chunk& chunk) {
  for (int from = begin; from < end; from += kChunkSize) chunk(from, std::min(from + kChunkSize, end));
}

}  // namespace pleat
