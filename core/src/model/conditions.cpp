#include "model/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>

#include "model/model.hpp"

namespace pleat {
namespace {

/// From −1 to 1.
double randomAt(int seed, double knot) {
  std::seed_seq mixer{static_cast<std::uint32_t>(seed),
                      static_cast<std::uint32_t>(static_cast<long long>(knot))};
  std::array<std::uint32_t, 1> bits{};
  mixer.generate(bits.begin(), bits.end());
  return bits[0] * 0x1p-31 - 1;
}

}  // namespace

Vec3d Wind::at(double time) const {
  constexpr double kGustsPerSecond = 2;
  const double knot = std::floor(time * kGustsPerSecond);
  const double t = time * kGustsPerSecond - knot;
  const double blend = t * t * (3 - 2 * t);
  return velocity * (1 + gust * (randomAt(seed, knot) * (1 - blend) + randomAt(seed, knot + 1) * blend));
}

const Event* latestEvent(std::span<const Event> events, int frame, double fps) {
  // A time meant to be a whole frame may be rounded past it.
  const auto next = std::ranges::upper_bound(events, (frame + 1e-6) / fps, {}, &Event::time);
  return next == events.begin() ? nullptr : &next[-1];
}

Conditions conditionsAt(const Model& model, int frame) {
  if (const Event* event = latestEvent(model.events, frame, model.fps)) return event->conditions;
  Conditions start{model.gravity, model.friction, {}, model.wind};
  for (const Obstacle& obstacle : model.obstacles) start.obstacleFrictions.push_back(obstacle.friction);
  return start;
}

}  // namespace pleat
