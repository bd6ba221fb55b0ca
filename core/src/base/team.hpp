// Threads that take shares of one loop after another. Use them through parallel.hpp.
#pragma once

#include <memory>

namespace pleat {

class Team {
 public:
  static constexpr int kMostThreads = 16;

  /// One share of a loop.
  struct Job {
    void (*run)(const void* loop, int share) = nullptr;
    const void* loop = nullptr;
  };

  /// While it lives, the helpers are awake and take shares of this thread's loops. Otherwise they sleep.
  class Shift {
   public:
    explicit Shift(Team& team);
    Shift(const Shift&) = delete;
    Shift& operator=(const Shift&) = delete;
    ~Shift();

   private:
    Team& team_;
  };

  /// `threads` includes the caller. It gets fewer where the platform will not start that many.
  explicit Team(int threads);
  Team(Team&& other) noexcept;
  Team& operator=(Team&& other) noexcept;
  ~Team();

  [[nodiscard]] int size() const;

  /// How many shares a loop on this thread may have now. It is one outside a shift, and within a share.
  static int freeThreads();

  /// Runs shares 0 to `shares` - 1, at most `freeThreads()`, and returns when all are done.
  static void forkJoin(int shares, Job job);

 private:
  class Crew;
  static thread_local Crew* onShift_;

  std::unique_ptr<Crew> crew_;
};

}  // namespace pleat
