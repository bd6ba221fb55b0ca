#include "base/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/throttle.hpp"

namespace pleat {

using Clock = std::chrono::steady_clock;

/// A share lasts microseconds, far less than waking a thread does, so both sides poll. After this many polls
/// they let others have the core.
constexpr int kEagerPolls = 20'000;

/// One thread, and the desk on which it is offered work. It has cache lines to itself.
class alignas(128) PoolThread {
 public:
  explicit PoolThread(int share) : share_(share), thread_([this] { live(); }) {}
  PoolThread(const PoolThread&) = delete;
  PoolThread& operator=(const PoolThread&) = delete;
  ~PoolThread() {
    order(Duty::Leave);
    thread_.join();
  }

  void wake() { order(Duty::Poll); }
  void rest() { duty_.store(Duty::Sleep, std::memory_order_relaxed); }

  void offer(ThreadPool::Job job) {
    job_ = job;
    desk_.store(Desk::Offered, std::memory_order_release);
  }

  /// Returns once the share is done. If the helper has not begun it, the caller does it instead, so a helper
  /// that has no core holds nobody up.
  void collect(Throttle::Record& record) {
    ++record.offered;
    if (claim()) {
      ++record.takenBack;
      work();
    }
    for (int polls = 0; polls < kEagerPolls; ++polls) {
      if (isDone()) return;
    }
    const Clock::time_point start = Clock::now();
    while (!isDone()) std::this_thread::yield();
    record.stalled += Clock::now() - start;
  }

  std::exception_ptr takeFailure() { return failure_ ? std::exchange(failure_, nullptr) : nullptr; }

 private:
  enum class Duty : std::uint8_t { Sleep, Poll, Leave };
  enum class Desk : std::uint8_t { Empty, Offered, Claimed };

  void order(Duty duty) {
    const std::scoped_lock lock(mutex_);
    duty_ = duty;
    bell_.notify_one();
  }

  [[nodiscard]] bool isDone() const { return desk_.load(std::memory_order_acquire) == Desk::Empty; }

  bool claim() {
    Desk expected = Desk::Offered;
    return desk_.load(std::memory_order_relaxed) == expected &&
           desk_.compare_exchange_strong(expected, Desk::Claimed, std::memory_order_acquire);
  }

  void work() {
    try {
      job_.run(job_.loop, share_);
    } catch (...) {
      failure_ = std::current_exception();
    }
    desk_.store(Desk::Empty, std::memory_order_release);
  }

  void live() {
    while (duty_ != Duty::Leave) {
      for (int polls = 0; polls < kEagerPolls; ++polls) {
        if (!claim()) continue;
        work();
        polls = 0;
      }
      std::this_thread::yield();
      if (duty_ != Duty::Sleep) continue;
      std::unique_lock lock(mutex_);
      bell_.wait(lock, [&] { return duty_ != Duty::Sleep; });
    }
  }

  std::atomic<Desk> desk_ = Desk::Empty;
  std::atomic<Duty> duty_ = Duty::Sleep;
  int share_;
  ThreadPool::Job job_;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable bell_;
  std::thread thread_;  // Last, since it starts at once.
};

std::vector<std::unique_ptr<PoolThread>> hire(int count) {
  std::vector<std::unique_ptr<PoolThread>> helpers;
  try {
    for (int share = 1; share <= count; ++share) helpers.push_back(std::make_unique<PoolThread>(share));
  } catch (const std::system_error&) {
    return helpers;  // WebAssembly without shared memory starts none.
  }
  return helpers;
}

class ThreadPool::Workers {
 public:
  explicit Workers(int threads)
      : helpers_(hire(threads - 1)),
        throttle_(size(), static_cast<int>(std::thread::hardware_concurrency())) {}

  [[nodiscard]] int size() const { return static_cast<int>(helpers_.size()) + 1; }
  [[nodiscard]] int working() const { return throttle_.threads(); }

  void beginShift() {
    record_ = {};
    began_ = Clock::now();
    for (int k = 0; k + 1 < working(); ++k) helpers_[k]->wake();
  }

  void endShift() {
    for (const std::unique_ptr<PoolThread>& helper : helpers_) helper->rest();
    record_.length = Clock::now() - began_;
    throttle_.review(record_);
  }

  // Every share is waited for before anything is thrown, since they all use the caller's stack.
  std::exception_ptr run(int shares, Job job) {
    for (int k = 0; k + 1 < shares; ++k) helpers_[k]->offer(job);
    std::exception_ptr failure;
    try {
      job.run(job.loop, 0);
    } catch (...) {
      failure = std::current_exception();
    }
    for (int k = 0; k + 1 < shares; ++k) {
      helpers_[k]->collect(record_);
      if (const std::exception_ptr thrown = helpers_[k]->takeFailure()) failure = thrown;
    }
    return failure;
  }

 private:
  std::vector<std::unique_ptr<PoolThread>> helpers_;
  Throttle throttle_;
  alignas(128) Throttle::Record record_;
  Clock::time_point began_;
};

thread_local ThreadPool::Workers* ThreadPool::active_ = nullptr;

ThreadPool::ThreadPool(int threads) : workers_(std::make_unique<Workers>(std::min(threads, kMaxThreads))) {}
ThreadPool::ThreadPool(ThreadPool&& other) noexcept = default;
ThreadPool& ThreadPool::operator=(ThreadPool&& other) noexcept = default;
ThreadPool::~ThreadPool() = default;

int ThreadPool::size() const { return workers_->size(); }

ThreadPool::Scope::Scope(ThreadPool& pool) : pool_(pool) {
  active_ = pool.workers_.get();
  active_->beginShift();
}

ThreadPool::Scope::~Scope() {
  pool_.workers_->endShift();
  active_ = nullptr;
}

int ThreadPool::freeThreads() { return active_ != nullptr ? active_->working() : 1; }

void ThreadPool::forkJoin(int shares, Job job) {
  if (shares == 1) {
    job.run(job.loop, 0);
    return;
  }
  Workers* workers = std::exchange(active_, nullptr);
  const std::exception_ptr failure = workers->run(shares, job);
  active_ = workers;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pleat
