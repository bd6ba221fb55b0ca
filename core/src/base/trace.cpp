#include "base/trace.hpp"

#include <utility>

namespace pleat::trace {
namespace {

constexpr std::size_t kMostShots = 20'000;

}  // namespace

Recording::Recording(std::size_t mostPositions) : mostPositions_(mostPositions) { recording = this; }

Recording::~Recording() { recording = nullptr; }

void Recording::take(std::string_view stage, bool isIteration, std::span<const Vec3d> x,
                     std::optional<double> residual) {
  Shot shot = std::exchange(next, {});
  const std::size_t allowance = isIteration ? 1 : 2;
  if (shots.size() >= allowance * kMostShots) {
    full = true;
    return;
  }
  shot.stage = stage;
  shot.residual = residual;
  if (isIteration)
    shot.iteration = !shots.empty() && shots.back().stage == stage ? shots.back().iteration + 1 : 1;

  // A touch takes the room of about three positions.
  const std::size_t size = x.size() + shot.forces.size() + 3 * (shot.contacts.size() + shot.active.size());
  if (held_ + size <= allowance * mostPositions_) {
    shot.positions.assign(x.begin(), x.end());
    held_ += size;
  } else {
    shot = {.stage = stage,
            .iteration = shot.iteration,
            .residual = residual,
            .numbers = std::move(shot.numbers)};
    full = true;
  }
  shots.push_back(std::move(shot));
}

}  // namespace pleat::trace
