#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/parallel.hpp"
#include "realtime/points.hpp"

namespace pleat::realtime {

/// A list for filters whose verdicts no branch predictor can guess: an item is always written, and only the
/// count depends on the verdict. It keeps its memory when cleared.
template <class T>
class Worklist {
 public:
  /// Must cover every `pushIf` up to the next call, whatever their verdicts.
  void makeRoom(int more) {
    if (size_ + more > static_cast<int>(items_.size())) grow(size_ + more);
  }
  void pushIf(bool keep, const T& item) {
    items_[size_] = item;
    size_ += keep ? 1 : 0;
  }
  void push(const T& item) {
    makeRoom(1);
    pushIf(true, item);
  }
  void clear() { size_ = 0; }

  /// Appends what `add(list, from, to)` pushes for the pieces of [0, count), in their order.
  template <class Add>
  void appendInParallel(int count, int grain, const Add& add) {
    const int shares = sharesFor(count, grain);
    pieces_.resize(std::max<std::size_t>(pieces_.size(), shares - 1));
    forEachShare(shares, count, [&](int share, int from, int to) {
      // Each thread fills a list on its own stack, lest two write to one cache line.
      Worklist& home = share == 0 ? *this : pieces_[share - 1];
      Worklist list;
      list.items_.swap(home.items_);
      list.size_ = share == 0 ? size_ : 0;
      add(list, from, to);
      list.items_.swap(home.items_);
      home.size_ = list.size_;
    });
    for (int k = 0; k + 1 < shares; ++k) {
      makeRoom(pieces_[k].size());
      std::ranges::copy(pieces_[k], items_.data() + size_);
      size_ += pieces_[k].size_;
    }
  }

  /// Becomes those of `items` that `pick(four)` picks. It is given four items, and returns a bit for each.
  template <class Pick>
  void pickInFours(Worklist& items, int grain, const Pick& pick) {
    clear();
    items.padToFour();
    appendInParallel((items.size() + 3) / 4, grain / 4, [&](Worklist& picked, int from, int to) {
      for (int k = 4 * from; k < 4 * to; k += 4) {
        forEachBit(pick(&items[k]), [&](int lane) {
          if (k + lane < items.size()) picked.push(items[k + lane]);
        });
      }
    });
  }

  [[nodiscard]] int size() const { return static_cast<int>(size_); }
  const T& operator[](int k) const { return items_[k]; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + size_; }
  [[nodiscard]] std::span<const T> piece(int from, int to) const { return {begin() + from, begin() + to}; }

 private:
  /// Repeats the last item past the end, so that the list can be read four at a time.
  void padToFour() {
    makeRoom(4);
    for (int k = size_; k % 4 != 0; ++k) items_[k] = items_[size_ - 1];
  }

  void grow(long long needed) {
    items_.reserve(needed + needed / 4);
    items_.resize(items_.capacity());
  }

  std::vector<T> items_;
  std::vector<Worklist> pieces_;  // What the other threads fill.
  long long size_ = 0;            // Not an int, or the compiler must assume that storing an item changes it.
};

}  // namespace pleat::realtime
