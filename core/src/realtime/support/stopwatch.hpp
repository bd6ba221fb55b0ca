// Wall time per stage, for benchmarks. Nothing in the solver depends on it.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

#include "model/solver.hpp"

namespace pleat::realtime {

enum class Stage : std::uint8_t { Search, Elasticity, Contacts, Ccd };

class Stopwatch {
 public:
  /// Books the time since the last lap to `stage`.
  void lap(Stage stage) {
    const Clock::time_point now = Clock::now();
    times_[static_cast<int>(stage)].ms +=
        std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
  }

  [[nodiscard]] const std::array<StageTime, 4>& times() const { return times_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::array<StageTime, 4> times_{{{"search"}, {"elasticity"}, {"contacts"}, {"guard"}}};
  Clock::time_point last_ = Clock::now();
};

}  // namespace pleat::realtime
