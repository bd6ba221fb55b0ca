// An ordered parallel query: a search made of tasks whose cost cannot be foreseen. Threads run ahead through
// them by work stealing, and yet the findings, the work and the verdict are those of one thread going in
// order.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "base/parallel.hpp"
#include "realtime/support/work.hpp"
#include "realtime/support/worklist.hpp"

namespace pleat::realtime {

/// The work that one task may do. It should end soon after that is overdrawn.
class WorkBudget {
 public:
  WorkBudget() = default;
  explicit WorkBudget(Work allowance) : allowance_(allowance) {}

  void add(Work work) { spent_ += work; }
  [[nodiscard]] bool isOverdrawn() const { return spent_ > allowance_; }
  [[nodiscard]] Work spent() const { return spent_; }

 private:
  Work allowance_ = 0;
  Work spent_ = 0;
};

template <class T>
class OrderedQuery {
 public:
  /// Calls `task(k, findings, budget)` for k from 0 to `count` - 1, some perhaps twice. Returns false, with
  /// nothing found, rather than let `workDone` pass `limit` by much.
  template <class Task>
  bool run(int count, const Task& task, Work limit) {
    const Call call = [](const void* self, int k, Worklist<T>& findings, WorkBudget& budget) {
      (*static_cast<const Task*>(self))(k, findings, budget);
    };
    records_.assign(count, {});
    found_.clear();
    runAhead(call, &task, limit - workDone);
    return join(call, &task, limit);
  }

  [[nodiscard]] const Worklist<T>& found() const { return found_; }

 private:
  using Call = void (*)(const void* task, int k, Worklist<T>& findings, WorkBudget& budget);

  static constexpr int kGrain = 3;  // Tasks.
  static constexpr int kNobody = -1;

  struct Record {
    WorkBudget budget;
    int share = kNobody;  // That ran it ahead,
    int from = 0;         // and where in that share's findings its own lie.
    int to = 0;
  };
  struct alignas(128) Queue {
    std::atomic<int> next;
    int end;
  };

  void runAhead(Call call, const void* task, Work allowance) {
    const int shares = sharesFor(countOf(records_), kGrain);
    if (shares == 1) return;
    findings_.resize(std::max(countOf(findings_), shares));
    std::array<Queue, ThreadPool::kMaxThreads> queues;
    for (int share = 0; share < shares; ++share) {
      queues[share].next = share * countOf(records_) / shares;
      queues[share].end = (share + 1) * countOf(records_) / shares;
    }
    std::atomic<Work> spent = 0;
    forEachShare(shares, shares, [&](int share, int /*from*/, int /*to*/) {
      // On its own stack, lest two threads write to one cache line.
      Worklist<T> findings = std::move(findings_[share]);
      findings.clear();
      findings.makeRoom(found_.room());  // Any share may come to find it all.
      for (int turn = 0; turn < shares; ++turn) {
        Queue& queue = queues[(share + turn) % shares];
        for (int k = queue.next++; k < queue.end && spent <= allowance; k = queue.next++) {
          WorkBudget budget(allowance);
          const int from = findings.size();
          call(task, k, findings, budget);
          records_[k] = {budget, share, from, findings.size()};
          spent += budget.spent();
        }
      }
      findings_[share] = std::move(findings);
    });
  }

  bool join(Call call, const void* task, Work limit) {
    for (int k = 0; k < countOf(records_); ++k) {
      Record& record = records_[k];
      if (record.share != kNobody && workDone + record.budget.spent() <= limit) {
        found_.append(findings_[record.share].piece(record.from, record.to));
      } else {
        record.budget = WorkBudget(limit - workDone);
        call(task, k, found_, record.budget);
      }
      workDone += record.budget.spent();
      if (workDone > limit) {
        found_.clear();
        return false;
      }
    }
    return true;
  }

  std::vector<Record> records_;        // Per task.
  std::vector<Worklist<T>> findings_;  // Per share.
  Worklist<T> found_;
};

}  // namespace pleat::realtime
