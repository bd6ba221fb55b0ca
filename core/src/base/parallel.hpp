// Fork and join. How a loop is shared out depends on the machine, so no share may read what another writes,
// and no result may depend on where the cuts fall.
#pragma once

#include <algorithm>

#include "base/thread_pool.hpp"

namespace pleat {

/// Into how many shares to cut `count` items, if a share of fewer than `grain` is not worth a thread.
inline int sharesFor(int count, int grain) {
  return count < 2 * grain ? 1 : std::min(count / grain, ThreadPool::freeThreads());
}

/// Calls `work(share, from, to)` for `shares` equal, consecutive pieces of [0, count). A thread keeps its
/// place in that order, and with it what its cache holds.
template <class Work>
void forEachShare(int shares, int count, const Work& work) {
  const auto loop = [shares, count, &work](int share) {
    const auto cut = [&](long long k) { return static_cast<int>(k * count / shares); };
    work(share, cut(share), cut(share + 1));
  };
  // Called through a pointer even when alone, so that each loop is compiled once.
  const ThreadPool::Job job{[](const void* self, int share) { (*static_cast<decltype(&loop)>(self))(share); },
                            &loop};
  ThreadPool::forkJoin(shares, job);
}

/// Calls `work(from, to)` for pieces that together are [0, count).
template <class Work>
void parallelFor(int count, int grain, const Work& work) {
  forEachShare(sharesFor(count, grain), count, [&](int /*share*/, int from, int to) { work(from, to); });
}

}  // namespace pleat
