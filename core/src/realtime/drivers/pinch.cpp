#include "realtime/drivers/pinch.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace pleat::realtime {
namespace {

constexpr float kBearableSqueeze = 0.3F;  // Of a gap.
constexpr float kFacing = -0.3F;          // The cosine between two pushes that oppose each other.

/// Union-find over particles.
class Clumps {
 public:
  explicit Clumps(int count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  int find(int i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }
  void join(int a, int b) { parent_[find(a)] = find(b); }

 private:
  std::vector<int> parent_;
};

/// An obstacle pressing on a clump.
struct Press {
  int clump;
  Stop stop;
  float squeeze;
};

std::optional<Press> pressOf(const Touch& touch, std::span<const float> squeeze, const Points& x,
                             const Particles& particles, Clumps& clumps) {
  const auto [own, other] = std::ranges::minmax(touch.particles);
  if (!particles.isObstacle(other)) return std::nullopt;
  float worst = 0;
  for (const int i : touch.particles) worst = std::max(worst, particles.isObstacle(i) ? 0 : squeeze[i]);
  const Point normal = particles.isObstacle(touch.particles[0]) ? -touch.normal : touch.normal;
  const float allowance = (kBearableSqueeze - worst) * touch.gap / 2;
  return Press{clumps.find(own), {particles.obstacleOf(other), x[own], normal, allowance}, worst};
}

}  // namespace

std::vector<Stop> findPinches(std::span<const Touch> touches, std::span<const float> squeeze, const Points& x,
                              const Particles& particles, const Obstacles& obstacles) {
  Clumps clumps(particles.firstObstacle);
  for (const Touch& touch : touches) {
    const int own = std::ranges::min(touch.particles);
    for (const int i : touch.particles) {
      if (!particles.isObstacle(i)) clumps.join(i, own);
    }
  }
  std::vector<Press> presses;
  for (const Touch& touch : touches) {
    if (const auto press = pressOf(touch, squeeze, x, particles, clumps)) presses.push_back(*press);
  }

  // The summed push of each obstacle on each clump.
  std::ranges::stable_sort(presses, {}, [](const Press& p) { return Edge{p.clump, p.stop.obstacle}; });
  std::vector<Press> totals;
  for (const Press& press : presses) {
    if (totals.empty() || totals.back().clump != press.clump ||
        totals.back().stop.obstacle != press.stop.obstacle) {
      totals.push_back(press);
    } else {
      totals.back().stop.normal += press.stop.normal;
    }
  }

  std::vector<Stop> stops;
  for (const Press& press : presses) {
    const int k = press.stop.obstacle;
    if (!obstacles.isMoving(k) || (press.squeeze < kBearableSqueeze && !obstacles.isLagging(k))) continue;
    const auto faces = [&](const Press& total) {
      return total.stop.obstacle != k &&
             dot3(total.stop.normal, press.stop.normal) < kFacing * length(total.stop.normal);
    };
    if (std::ranges::any_of(std::ranges::equal_range(totals, press.clump, {}, &Press::clump), faces)) {
      stops.push_back(press.stop);
    }
  }
  return stops;
}

}  // namespace pleat::realtime
