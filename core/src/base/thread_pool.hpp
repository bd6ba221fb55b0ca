// Threads that take shares of one loop after another. Use them through parallel.hpp.
#pragma once

#include <memory>

namespace pleat {

class ThreadPool {
 public:
  static constexpr int kMaxThreads = 16;

  /// One share of a loop.
  struct Job {
    void (*run)(const void* loop, int share) = nullptr;
    const void* loop = nullptr;
  };

  /// While it lives, the helpers are awake and take shares of this thread's loops. Otherwise they sleep.
  class Scope {
   public:
    explicit Scope(ThreadPool& pool);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    ThreadPool& pool_;
  };

  /// `threads` includes the caller. It gets fewer where the platform will not start that many.
  explicit ThreadPool(int threads);
  ThreadPool(ThreadPool&& other) noexcept;
  ThreadPool& operator=(ThreadPool&& other) noexcept;
  ~ThreadPool();

  [[nodiscard]] int size() const;

  /// How many shares a loop on this thread may have now. It is one outside a scope, and within a share.
  static int freeThreads();

  /// Runs shares 0 to `shares` - 1, at most `freeThreads()`, and returns when all are done.
  static void forkJoin(int shares, Job job);

 private:
  class Workers;
  static thread_local Workers* active_;

  std::unique_ptr<Workers> workers_;
};

}  // namespace pleat
