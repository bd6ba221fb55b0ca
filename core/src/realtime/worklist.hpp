#pragma once

#include <vector>

namespace pleat::realtime {

/// A list for filters whose verdicts no branch predictor can guess: an item is always written, and only the
/// count depends on the verdict. It keeps its memory when cleared.
template <class T>
class Worklist {
 public:
  /// Must cover every `pushIf` up to the next call, whatever their verdicts.
  void makeRoom(int more) {
    if (size_ + more > static_cast<int>(items_.size())) items_.resize(2 * (size_ + more));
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

  /// Repeats the last item past the end, so that the list can be read four at a time.
  void padToFour() {
    makeRoom(4);
    for (int k = size_; k % 4 != 0; ++k) items_[k] = items_[size_ - 1];
  }

  [[nodiscard]] int size() const { return static_cast<int>(size_); }
  const T& operator[](int k) const { return items_[k]; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return items_.data() + size_; }

 private:
  std::vector<T> items_;
  long long size_ = 0;  // Not an int, or the compiler must assume that storing an item changes it.
};

}  // namespace pleat::realtime
