#pragma once

#include <array>
#include <memory>

#include "base/parallel.hpp"

namespace pleat::realtime {

/// Room for one value per item of a chunk. It is not cleared first, which would cost as much as filling it.
template <class T>
class Scratch {
 public:
  explicit Scratch(int from) : from_(from) {}

  void set(int item, const T& value) { std::construct_at(&slots_[item - from_].value, value); }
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
