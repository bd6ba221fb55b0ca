// How many of a pool's threads to use. A thread without a core of its own only slows the others, and only
// trying shows whether it has one. Results never depend on the number.
#pragma once

#include <algorithm>
#include <chrono>

namespace pleat {

class Throttle {
 public:
  /// How one scope went.
  struct Record {
    std::chrono::duration<double> length{};
    std::chrono::duration<double> stalled{};  // Waiting long for helpers that had begun a share.
    int offered = 0;                          // Shares,
    int takenBack = 0;                        // and those that no helper began in time.
  };

  Throttle(int threads, int cores) : threads_(threads), most_(std::clamp(cores, 1, threads)) {}

  [[nodiscard]] int threads() const { return threads_; }

  void review(const Record& record) {
    const bool crowded = record.stalled > record.length / 3 || 2 * record.takenBack > record.offered;
    if (threads_ > most_) {
      threads_ = most_;
    } else if (crowded) {
      if (++strikes_ < kStrikes) return;
      threads_ = (threads_ + 1) / 2;
      patience_ = std::min(2 * patience_, kMaxPatience);
      strikes_ = calm_ = 0;
    } else {
      strikes_ = 0;
      if (++calm_ < patience_) return;
      calm_ = 0;
      if (threads_ == most_) patience_ = std::max(patience_ / 2, 1);
      threads_ = std::min(threads_ + 1, most_);
    }
  }

 private:
  static constexpr int kStrikes = 2;       // Crowded scopes in a row. One may be chance.
  static constexpr int kMaxPatience = 64;  // Scopes.

  int threads_;
  int most_;
  int strikes_ = 0;
  int calm_ = 0;      // Scopes since the last change.
  int patience_ = 1;  // Calm scopes before one more thread is tried.
};

}  // namespace pleat
