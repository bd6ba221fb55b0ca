#include "realtime/contact/pinch.hpp"

#include <algorithm>
#include <optional>

#include "base/disjoint_sets.hpp"

namespace pleat::realtime {
namespace {

constexpr float kBearablePenetration = 0.3F;  // Of a gap.
constexpr float kFacing = -0.3F;              // The cosine between two pushes that oppose each other.

/// An obstacle pressing on a clump.
struct Press {
  int clump;
  Stop stop;
  float penetrationRatio;
};

std::optional<Press> pressOf(const ClosedContact& contact, std::span<const float> penetrationRatio,
                             const Points& x, const Particles& particles, DisjointSets& clumps) {
  const auto [own, other] = std::ranges::minmax(contact.particles);
  if (!particles.isObstacle(other)) return std::nullopt;
  float worst = 0;
  for (const int i : contact.particles)
    worst = std::max(worst, particles.isObstacle(i) ? 0 : penetrationRatio[i]);
  const Point normal = particles.isObstacle(contact.particles[0]) ? -contact.normal : contact.normal;
  const float allowance = (kBearablePenetration - worst) * contact.gap / 2;
  return Press{clumps.find(own), {particles.obstacleOf(other), x[own], normal, allowance}, worst};
}

}  // namespace

std::vector<Stop> findPinches(std::span<const ClosedContact> contacts,
                              std::span<const float> penetrationRatio, const Points& x,
                              const Particles& particles, const Obstacles& obstacles) {
  DisjointSets clumps(particles.firstObstacle);
  for (const ClosedContact& contact : contacts) {
    const int own = std::ranges::min(contact.particles);
    for (const int i : contact.particles) {
      if (!particles.isObstacle(i)) clumps.unite(i, own);
    }
  }
  std::vector<Press> presses;
  for (const ClosedContact& contact : contacts) {
    if (const auto press = pressOf(contact, penetrationRatio, x, particles, clumps))
      presses.push_back(*press);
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
    if (!obstacles.isMoving(k) || (press.penetrationRatio < kBearablePenetration && !obstacles.isLagging(k)))
      continue;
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
