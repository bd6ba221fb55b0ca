#include "base/trace.hpp"

#include <utility>

namespace pleat::trace {
namespace {

constexpr std::size_t kMaxEvents = 20'000;

}  // namespace

Recording::Recording(std::size_t maxPositions) : maxPositions_(maxPositions) { recording = this; }

Recording::~Recording() { recording = nullptr; }

void Recording::take(std::string_view stage, bool isIteration, std::span<const Vec3d> x,
                     std::optional<double> residual) {
  TraceEvent event = std::exchange(next, {});
  const std::size_t allowance = isIteration ? 1 : 2;
  if (events.size() >= allowance * kMaxEvents) {
    full = true;
    return;
  }
  event.stage = stage;
  event.residual = residual;
  if (isIteration)
    event.iteration = !events.empty() && events.back().stage == stage ? events.back().iteration + 1 : 1;

  // A touch takes the room of about three positions.
  const std::size_t size = x.size() + event.forces.size() + 3 * (event.contacts.size() + event.active.size());
  if (held_ + size <= allowance * maxPositions_) {
    event.positions.assign(x.begin(), x.end());
    held_ += size;
  } else {
    event = {.stage = stage,
             .iteration = event.iteration,
             .residual = residual,
             .numbers = std::move(event.numbers)};
    full = true;
  }
  events.push_back(std::move(event));
}

}  // namespace pleat::trace
