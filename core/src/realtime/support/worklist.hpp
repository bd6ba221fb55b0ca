// Lists for filters whose verdicts no branch predictor can guess: an item is always written, and only the
// count depends on the verdict.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <span>
#include <vector>

#include "realtime/support/points.hpp"

namespace pleat::realtime {

/// It keeps its memory when cleared.
template <class T>
class Worklist {
 public:
  /// Must cover every `pushIf` up to the next call, whatever their verdicts.
  void makeRoom(int more) {
    if (size_ + more > room()) grow(size_ + more);
  }
  void pushIf(bool keep, const T& item) {
    assert(size_ < room());
    items_[size_] = item;
    size_ += keep ? 1 : 0;
  }
  void push(const T& item) {
    makeRoom(1);
    pushIf(true, item);
  }
  void append(std::span<const T> items) {
    makeRoom(countOf(items));
    std::ranges::copy(items, items_.data() + size_);
    size_ += countOf(items);
  }
  void clear() { size_ = 0; }

  [[nodiscard]] int size() const { return static_cast<int>(size_); }
  [[nodiscard]] int room() const { return countOf(items_); }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + size_; }
  [[nodiscard]] std::span<const T> piece(int from, int to) const { return {begin() + from, begin() + to}; }

 private:
  void grow(long long needed) {
    items_.reserve(needed + needed / 4);
    items_.resize(items_.capacity());
  }

  std::vector<T> items_;
  long long size_ = 0;  // Not an int, or the compiler must assume that storing an item changes it.
};

/// For each set of lanes, their numbers.
inline constexpr std::array<Quad, 16> kLanesOf = [] {
  std::array<Quad, 16> table{};
  for (unsigned lanes = 0; lanes < 16; ++lanes) {
    int count = 0;
    for (unsigned left = lanes; left != 0; left &= left - 1) table[lanes][count++] = std::countr_zero(left);
  }
  return table;
}();

/// On the stack, for what one filter hands to the next.
template <class T, int Capacity>
class ShortList {
 public:
  void pushIf(bool keep, const T& item) {
    items_[size_] = item;
    size_ += keep ? 1 : 0;
  }
  /// Pushes `itemOf(lane)` for each of the four `lanes` that is set.
  template <class ItemOf>
  void pushLanes(unsigned lanes, const ItemOf& itemOf) {
    assert(size() <= Capacity);
    const Quad numbers = kLanesOf[lanes];
    for (int k = 0; k < 4; ++k) items_[size_ + k] = itemOf(numbers[k]);
    size_ += 0x4332'3221'3221'2110ULL >> (4 * lanes) & 7;  // Its bits, counted; SSE4.1 cannot do that.
  }

  /// Empties the list. `pick(four)` is given four items and returns a bit for each; `take(item)` is given
  /// those whose bit is set.
  template <class Pick, class Take>
  void drainInFours(const Pick& pick, const Take& take) {
    const int count = size();
    assert(count <= Capacity);
    for (int k = count; k % 4 != 0; ++k) items_[k] = items_[count - 1];
    for (int k = 0; k < count; k += 4) {
      const unsigned present = count - k < 4 ? (1U << (count - k)) - 1 : kAllLanes;
      forEachBit(pick(&items_[k]) & present, [&](int lane) { take(items_[k + lane]); });
    }
    size_ = 0;
  }

  [[nodiscard]] int size() const { return static_cast<int>(size_); }
  [[nodiscard]] std::span<const T> items() const { return std::span(items_).first(size_); }

 private:
  std::array<T, Capacity + 4> items_;
  unsigned long long size_ = 0;
};

}  // namespace pleat::realtime
