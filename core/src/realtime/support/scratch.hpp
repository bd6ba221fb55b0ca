// Scratch memory on the stack, for kernels that are split into several short loops.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <memory>

namespace pleat::realtime {

/// Kernels work on this many items at a time, so that what they hand from loop to loop stays in the cache.
constexpr int kChunkSize = 64;

template <class Chunk>
void forEachChunk(int begin, int end, const Chunk& chunk) {
  for (int from = begin; from < end; from += kChunkSize) chunk(from, std::min(from + kChunkSize, end));
}

/// Room for one value per item of a chunk. It is not cleared first, which would cost as much as filling it.
template <class T>
class Scratch {
 public:
  explicit Scratch(int from) : from_(from) {}

  void set(int item, const T& value) {
    assert(item >= from_ && item < from_ + kChunkSize);
    std::construct_at(&slots_[item - from_].value, value);
  }
  const T& operator[](int item) const { return slots_[item - from_].value; }

 private:
  union Slot {
    Slot() {}
    T value;
  };

  int from_;
  std::array<Slot, kChunkSize> slots_;
};

}  // namespace pleat::realtime
